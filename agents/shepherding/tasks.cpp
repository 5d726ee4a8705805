#include "agents/shepherding/tasks.h"

#include "agents/flocking/coverage.h"
#include "agents/roadmap/line_tests.h"
#include "agents/shepherding/animals.h"
#include "agents/shepherding/shepherds.h"
#include "agents/simulation/queries.h"

namespace chase::agents {
namespace {

// A region that has an inside, with a free place near its middle.
struct Area {
  Area(Simulation& simulation, GroupId flock, const Setting& setting) : region(setting) {
    if (!region.is_area() || region.points().empty()) {
      setting.fail(concat(setting.key(), " must be a box, a disc or a polygon"));
    }
    const Vec2 point = bounds_of(region.points()).middle();
    const float body = simulation.group(flock).plan.radius;
    const std::optional<Place> place = simulation.world().locate(point, region.z());
    middle = place && region.contains(point) && simulation.world().fits(*place, body)
                 ? *place
                 : region.place(simulation.roadmap_of(flock), 0, 1, body, simulation.random());
  }

  std::size_t count(const Simulation& simulation, std::span<const AgentId> animals) const {
    const Agents& agents = simulation.agents();
    const World& world = simulation.world();
    return std::ranges::count_if(animals, [&](AgentId id) {
      const Vec2 at = agents.position[id];
      return region.contains(at) &&
             (!world.has_storeys() || world.locate(at, region.z()) == agents.place(id));
    });
  }

  Region region;
  Place middle;
};

// Straight if that is open, else by the roadmap. Infinite if there is no way.
float way_between(const Roadmap& roadmap, Place from, Place to) {
  if (roadmap.world().clear(from, to, 0)) return distance(from.at, to.at);
  NodeId node = roadmap.attach(from, 0);
  const NodeId last = roadmap.attach(to, 0);
  if (node == kNoNode || last == kNoNode || !roadmap.connected(node, last)) return kInfinity;
  float way = distance(from.at, roadmap.place(node).at) + distance(roadmap.place(last).at, to.at);
  while (const std::optional<Arc> arc = roadmap.oracle().first_move(node, last)) {
    way += distance(roadmap.place(node).at, roadmap.place(arc->head).at);
    node = arc->head;
  }
  return way;
}

std::vector<Subtask> fetch_strays(std::span<const Herd> herds) {
  std::vector<Subtask> subtasks;
  for (const Herd& stray : herds.subspan(1)) subtasks.push_back({&stray, herds.front().anchor});
  return subtasks;
}

// A task that is done when a count of animals has come to all of them.
class Finite : public Task {
 public:
  Status status() const final { return finished_ ? Status::done : Status::busy; }

  void report(Report& report) const final {
    report.set("success", finished_ ? 1 : 0);
    if (finished_) report.set("finish_time", *finished_);
    report.set("gathered", share_);
  }

 protected:
  void tally(const Simulation& simulation, std::size_t count, std::size_t all) {
    share_ = all > 0 ? static_cast<double>(count) / static_cast<double>(all) : 1;
    if (count == all && !finished_) finished_ = simulation.time();
  }

 private:
  double share_ = 0;
  std::optional<float> finished_;
};

class Herding final : public Finite {
 public:
  Herding(Simulation& simulation, GroupId flock, const Arguments& arguments)
      : flock_(flock), home_(simulation, flock, *arguments.given("goal")) {}

  std::vector<Subtask> subtasks(const Simulation& simulation,
                                std::span<const Herd> herds) override {
    std::vector<Subtask> subtasks;
    const Herd& main = herds.front();
    const auto is_home = [&](const Herd& herd) {
      return home_.count(simulation, herd.members) == herd.members.size();
    };
    if (!is_home(main)) subtasks.push_back({&main, home_.middle, true});
    if (herds.size() == 1) return subtasks;
    const Roadmap& roadmap = simulation.roadmap_of(flock_);
    const float main_left = way_between(roadmap, main.anchor, home_.middle);
    for (const Herd& stray : herds.subspan(1)) {
      if (is_home(stray)) continue;
      const float left = way_between(roadmap, stray.anchor, home_.middle);
      // Those that are through a gate are not driven back to the rest.
      if (left < main_left && !is_home(main) &&
          !simulation.world().clear(stray.anchor, main.anchor, 0))
        continue;
      const bool rejoins = way_between(roadmap, stray.anchor, main.anchor) < left;
      subtasks.push_back({&stray, rejoins ? main.anchor : home_.middle});
    }
    return subtasks;
  }

  void after_step(const Simulation& simulation, std::span<const Herd> /*herds*/) override {
    const std::vector<AgentId> animals = present_members(simulation, flock_);
    tally(simulation, home_.count(simulation, animals), animals.size());
  }

  std::size_t cut_off(const Simulation& simulation) const override {
    return std::ranges::count_if(present_members(simulation, flock_), [&](AgentId id) {
      return home_.count(simulation, std::span(&id, 1)) == 0 &&
             !has_way(simulation, flock_, simulation.agents().place(id), home_.middle);
    });
  }

  void draw(const Simulation& /*simulation*/, Sketch& sketch) const override {
    if (!sketch.first()) return;
    sketch.shape(Trace::Shape::Kind::goal, home_.region.points(), home_.region.z(), flock_);
  }

 private:
  GroupId flock_;
  Area home_;
};

class Collecting final : public Finite {
 public:
  Collecting(Simulation& /*simulation*/, GroupId /*flock*/, const Arguments& /*arguments*/) {}

  std::vector<Subtask> subtasks(const Simulation& /*simulation*/,
                                std::span<const Herd> herds) override {
    return fetch_strays(herds);
  }

  void after_step(const Simulation& simulation, std::span<const Herd> herds) override {
    std::size_t all = 0;
    for (const Herd& herd : herds) all += herd.members.size();
    tally(simulation, herds.empty() ? 0 : herds.front().members.size(), all);
  }
};

// Drives the flock to one roadmap node after another that it has not seen.
class Touring final : public Task {
 public:
  Touring(Simulation& simulation, GroupId flock, const Arguments& arguments)
      : flock_(flock),
        coverage_(simulation, flock, arguments),
        patience_(arguments.real("patience")) {}

  std::vector<Subtask> subtasks(const Simulation& simulation,
                                std::span<const Herd> herds) override {
    const Roadmap& roadmap = simulation.roadmap_of(flock_);
    tried_.resize(roadmap.node_count());
    if (target_ == kNoNode || coverage_.seen(roadmap.place(target_)) ||
        simulation.time() > give_up_at_) {
      target_ = choose(roadmap, herds.front());
      give_up_at_ = simulation.time() + patience_;
    }
    std::vector<Subtask> subtasks = fetch_strays(herds);
    if (target_ != kNoNode) subtasks.push_back({&herds.front(), roadmap.place(target_), true});
    return subtasks;
  }

  void after_step(const Simulation& simulation, std::span<const Herd> /*herds*/) override {
    coverage_.look(simulation);
  }

  void world_changed() override {
    tried_.clear();
    target_ = kNoNode;
  }

  Status status() const override { return coverage_.complete() ? Status::done : Status::busy; }
  void report(Report& report) const override { coverage_.report(report); }
  void draw(const Simulation& simulation, Sketch& sketch) const override {
    coverage_.draw(simulation.world(), sketch);
  }

 private:
  // The nearest, where one behind counts three times as far, since a flock turns slowly.
  NodeId choose(const Roadmap& roadmap, const Herd& herd) {
    NodeId best = kNoNode;
    float least = kInfinity;
    for (NodeId node = 0; node < roadmap.node_count(); ++node) {
      if (tried_[node] != 0 || coverage_.seen(roadmap.place(node))) continue;
      const Vec2 way = roadmap.place(node).at - herd.centre;
      const float cost = 2 * length(way) - dot(way, unit(herd.velocity));
      if (cost < least) best = node;
      least = std::min(least, cost);
    }
    if (best != kNoNode) tried_[best] = 1;
    return best;
  }

  GroupId flock_;
  Coverage coverage_;
  float patience_;
  std::vector<std::uint8_t> tried_;
  NodeId target_ = kNoNode;
  float give_up_at_ = 0;
};

class Patrolling final : public Task {
 public:
  Patrolling(Simulation& simulation, GroupId flock, const Arguments& arguments)
      : flock_(flock),
        area_(simulation, flock, *arguments.given("region")),
        buffer_(arguments.real("buffer")) {
    for (const Vec2 corner : area_.region.points()) {
      radius_ = std::max(radius_, distance(corner, area_.middle.at));
    }
  }

  // Each herd that comes near is driven straight outward, and those inside go first.
  std::vector<Subtask> subtasks(const Simulation& simulation,
                                std::span<const Herd> herds) override {
    std::vector<Subtask> subtasks;
    for (const Herd& herd : herds) {
      const Vec2 outward = herd.centre - area_.middle.at;
      if (length(outward) - herd.radius > radius_ + buffer_) continue;
      const Vec2 way = outward == Vec2{} ? Vec2{1, 0} : unit(outward);
      const Vec2 beyond = area_.middle.at + way * (2 * radius_ + buffer_ + herd.radius);
      const float body = simulation.agents().radius[herd.members.front()];
      subtasks.push_back({&herd, simulation.world().advance(herd.anchor, beyond, body * kSlimBody),
                          area_.count(simulation, herd.members) == 0});
    }
    return subtasks;
  }

  std::optional<Place> station() const override { return area_.middle; }

  void after_step(const Simulation& simulation, std::span<const Herd> /*herds*/) override {
    const std::vector<AgentId> animals = present_members(simulation, flock_);
    const std::size_t inside = area_.count(simulation, animals);
    ++steps_;
    clear_steps_ += inside == 0 ? 1 : 0;
    inside_ += static_cast<double>(inside);
    animal_steps_ += static_cast<double>(animals.size());
  }

  Status status() const override { return Status::busy; }

  void report(Report& report) const override {
    report.set("intruding", inside_ / animal_steps_);
    report.set("kept_clear", clear_steps_ / steps_);
  }

  void draw(const Simulation& /*simulation*/, Sketch& sketch) const override {
    if (!sketch.first()) return;
    sketch.shape(Trace::Shape::Kind::zone, area_.region.points(), area_.region.z(),
                 Trace::kNoGroup);
  }

 private:
  GroupId flock_;
  Area area_;
  float buffer_;
  float radius_ = 0;
  double steps_ = 0;
  double clear_steps_ = 0;
  double inside_ = 0;
  double animal_steps_ = 0;
};

template <class Kind>
std::unique_ptr<Task> make(Simulation& simulation, GroupId flock, const Arguments& arguments) {
  return std::make_unique<Kind>(simulation, flock, arguments);
}

Metric finish_time_metric() { return {"finish_time", "when that came about"}; }

}  // namespace

BehaviourRegistry::Entry herd_behaviour() {
  return Shepherds::entry({"herd",
                           "shepherds that bring a flock to a goal",
                           {Region::parameter("goal", "the area to bring it to", true)},
                           {{"success", "1 if all animals were in the goal at once"},
                            finish_time_metric(),
                            {"gathered", "the share that is there at the end"}},
                           make<Herding>});
}

BehaviourRegistry::Entry tour_behaviour() {
  return Shepherds::entry(
      {"tour", "shepherds that lead a flock until it has seen all the ground",
       Coverage::parameters({Parameter::real("patience", "the longest try at one place", 40, 0, 1e6)
                                 .scaled(kTime, kSheep)}),
       Coverage::metrics({}), make<Touring>});
}

BehaviourRegistry::Entry patrol_behaviour() {
  return Shepherds::entry(
      {"patrol",
       "shepherds that keep a flock out of a region",
       {Region::parameter("region", "the area to keep it out of", true),
        Parameter::real("buffer", "a herd this near to it is driven off", 4, 0, 1e6)
            .scaled(kLength, kSheep)},
       {{"intruding", "the mean share of the animals that is inside"},
        {"kept_clear", "the share of the time in which none is"}},
       make<Patrolling>});
}

BehaviourRegistry::Entry collect_behaviour() {
  return Shepherds::entry({"collect",
                           "shepherds that gather scattered animals into one herd",
                           {},
                           {{"success", "1 if all animals were in one herd"},
                            finish_time_metric(),
                            {"gathered", "the share that is in the largest at the end"}},
                           make<Collecting>});
}

}  // namespace chase::agents
