#include "agents/shepherding/shepherds.h"

#include <utility>

#include "agents/shepherding/animals.h"
#include "agents/simulation/queries.h"
#include "agents/simulation/sketch.h"
#include "cpd/harness/assignment.h"
#include "cpd/harness/setting.h"

namespace chase::agents {
namespace {

constexpr std::uint32_t kStepsBetweenPlans = 5;

GroupId read_flock(const Simulation& simulation, const Setting& name) {
  const GroupId flock = find_group(simulation.scene(), name);
  if (!grazes(simulation.group(flock).plan)) {
    name.fail(concat("group ", quote(name.text()), " must have the behaviour \"graze\""));
  }
  if (simulation.world().period() > 0) {
    name.fail("shepherds need a world that is not periodic");
  }
  return flock;
}

Style read_style(const Arguments& arguments, float flight) {
  using enum Style::Approach;
  const std::string& approach = arguments.choice("approach");
  return {.approach = approach == "line" ? line : (approach == "roadmap" ? roadmap : safe_zone),
          .swing = arguments.choice("forward") == "side" ? radians(arguments.real("swing")) : 0,
          .in_line = arguments.choice("formation") == "line",
          .spread = radians(arguments.real("formation_arc")) / 2,
          .standoff = arguments.real("standoff") * flight,
          .safe = arguments.real("safe") * flight};
}

}  // namespace

std::vector<Parameter> Shepherds::parameters(std::vector<Parameter> others) {
  others.insert(
      others.begin(),
      {Parameter::value(
           "flock", "the group of animals", "GROUP", [](const Setting& name) { name.text(); },
           true),
       Parameter::choice("approach",
                         "to the steering point: round a safe zone of either shape, "
                         "straight, or on a dynamic roadmap",
                         {"hull", "circle", "line", "roadmap"}),
       Parameter::choice("forward", "from side to side behind a herd, or straight behind it",
                         {"side", "straight"}),
       Parameter::choice("turning", "head the herd off, begin before the bend, or both",
                         {"both", "stop", "pre", "none"}),
       Parameter::choice("formation", "of several behind one herd", {"arc", "line"}),
       Parameter::real("swing", "degrees to each side, in steering from side to side", 40, 0, 90),
       Parameter::real("formation_arc", "degrees that a formation spans", 150, 0, 360),
       Parameter::real("standoff", "from the herd while steering, in flight distances", 0.4, 0, 10),
       Parameter::real("safe", "the same while approaching", 0.9, 0.01, 10),
       Parameter::real("link", "animals this near are of one herd", 4, 0.01, 1e6)
           .scaled(kLength, kSheep),
       {"nodes", "of a dynamic roadmap", 40, 4, 1000},
       Parameter::real("caution", "how much more it costs where all can see it", 10, 0, 1e6)});
  return others;
}

std::vector<Metric> Shepherds::metrics(std::vector<Metric> others) {
  others.push_back({"shepherd_distance", "how far the shepherds went, together"});
  others.push_back({"breakups", "how often the number of herds rose"});
  return others;
}

BehaviourRegistry::Entry Shepherds::entry(const TaskKind& task) {
  return {task.name, task.summary, parameters(task.parameters),
          [task](const GroupContext& context, const Arguments& arguments) {
            // Their distances and times are those of the animals, not their own.
            const GroupId flock = read_flock(context.simulation, *arguments.given("flock"));
            const Physique animal = context.simulation.group(flock).plan.physique();
            return std::make_unique<Shepherds>(context, arguments.fitted_to(animal), task);
          },
          metrics(task.metrics)};
}

Shepherds::Shepherds(const GroupContext& context, const Arguments& arguments, const TaskKind& task)
    : group_(context.group),
      flock_(read_flock(context.simulation, *arguments.given("flock"))),
      link_(arguments.real("link")),
      drive_options_{
          .hull = arguments.choice("approach") != "circle",
          .stop_turn =
              arguments.choice("turning") == "both" || arguments.choice("turning") == "stop",
          .pre_turn = arguments.choice("turning") == "both" || arguments.choice("turning") == "pre",
          .flight = flight_distance(context.simulation.group(flock_).plan)},
      style_(read_style(arguments, drive_options_.flight)),
      task_(task.make(context.simulation, flock_, arguments)),
      states_{context.simulation.state_named("resting"),
              context.simulation.state_named("approaching"),
              context.simulation.state_named("steering"),
              context.simulation.state_named("heading off")},
      herds_(find_herds(context.simulation, flock_, link_)) {
  const Group& group = context.simulation.group(group_);
  const DynamicRoadmap::Options roadmap{.sight = drive_options_.flight,
                                        .radius = group.plan.radius,
                                        .nodes = arguments.whole("nodes"),
                                        .caution = arguments.real("caution")};
  newcomer_ = Shepherd{Locomotion(style_, roadmap)};
  shepherds_.assign(group.members.size(), *newcomer_);
}

void Shepherds::agent_joined(Simulation& simulation, AgentId id) {
  shepherds_.resize(simulation.group(group_).members.size(), *newcomer_);
  shepherds_[simulation.agents().rank[id]] = *newcomer_;
}

void Shepherds::before_step(Simulation& simulation) {
  const bool plans = simulation.steps() % kStepsBetweenPlans == 0 || drives_.empty();
  const std::vector<AgentId> team = present_members(simulation, group_);
  if (plans) choose_drives(simulation, team);
  for (Drive& drive : drives_) drive.update(simulation);
  if (plans) deal_posts(simulation, team);
}

const Drive* Shepherds::drive_of(const Herd& herd) const {
  const auto found = std::ranges::find_if(drives_, [&](const Drive& drive) {
    const std::vector<AgentId>& before = drive.herd().members;
    const std::size_t kept =
        std::ranges::count_if(before, [&](AgentId id) { return herd.has(id); });
    return 2 * kept > std::max(before.size(), herd.members.size());
  });
  return found == drives_.end() ? nullptr : &*found;
}

// As many subtasks as there are shepherds: those that cannot wait, then those begun, then the near.
void Shepherds::choose_drives(const Simulation& simulation, std::span<const AgentId> team) {
  std::vector<Subtask> subtasks;
  if (!herds_.empty()) subtasks = task_->subtasks(simulation, herds_);
  std::ranges::stable_sort(subtasks, {}, [&](const Subtask& subtask) {
    float nearest = kInfinity;
    for (const AgentId id : team) {
      nearest = std::min(nearest, distance(simulation.agents().position[id], subtask.herd->centre));
    }
    return std::tuple(subtask.can_wait, drive_of(*subtask.herd) == nullptr, nearest);
  });
  std::vector<Drive> drives;
  for (const Subtask& subtask : std::span(subtasks).first(std::min(subtasks.size(), team.size()))) {
    const Drive* begun = drive_of(*subtask.herd);
    drives.push_back(begun != nullptr ? *begun : Drive(drive_options_));
    drives.back().assign(*subtask.herd, subtask.target);
  }
  drives_ = std::move(drives);
}

// Each drive has a post, and the largest has the rest. The matching has the least total distance.
void Shepherds::deal_posts(const Simulation& simulation, std::span<const AgentId> team) {
  for (Shepherd& shepherd : shepherds_) shepherd.post.reset();
  if (drives_.empty()) return;
  const auto largest = std::ranges::max_element(
      drives_, {}, [](const Drive& drive) { return drive.herd().members.size(); });
  std::vector<Post> posts;
  std::vector<Vec2> points;
  for (std::uint32_t drive = 0; drive < drives_.size(); ++drive) {
    const auto count = static_cast<std::uint32_t>(
        &drives_[drive] == &*largest ? 1 + team.size() - drives_.size() : 1);
    for (std::uint32_t index = 0; index < count; ++index) {
      posts.push_back({drive, index, count});
      points.push_back(steering_point(simulation, drives_[drive], style_, posts.back(), 0).at);
    }
  }
  const Agents& agents = simulation.agents();
  Assigner assigner(Objective::total, team.size(), posts.size());
  const auto& matching = assigner.assign(
      [&](std::size_t shepherd, std::size_t post) {
        return std::llround(1000 * distance(agents.position[team[shepherd]], points[post]));
      },
      std::nullopt);
  for (std::size_t i = 0; i < team.size(); ++i) {
    shepherds_[agents.rank[team[i]]].post = posts[matching[i].value_or(0)];
  }
}

Vec2 Shepherds::decide(const Simulation& simulation, Turn& turn) {
  Shepherd& shepherd = shepherds_[turn.rank];
  if (!shepherd.post) {
    turn.state = states_.resting;
    const std::optional<Place> station = task_->station();
    return station ? head_for(simulation, turn, *station) : Vec2{};
  }
  const Drive& drive = drives_[shepherd.post->drive];
  const Vec2 velocity = shepherd.locomotion.velocity(simulation, turn, drive, *shepherd.post);
  turn.state = shepherd.locomotion.approaching() ? states_.approaching : states_.steering;
  if (drive.stopping()) turn.state = states_.stopping;
  return velocity;
}

void Shepherds::after_step(Simulation& simulation) {
  for (const AgentId id : simulation.group(group_).members) {
    distance_ += length(simulation.agents().velocity[id]) * simulation.dt();
  }
  if (simulation.steps() % kStepsBetweenPlans == 0) {
    const std::size_t before = herds_.size();
    herds_ = find_herds(simulation, flock_, link_);
    breakups_ += herds_.size() > before ? 1 : 0;
  }
  task_->after_step(simulation, herds_);
}

void Shepherds::world_changed(Simulation& /*simulation*/) {
  drives_.clear();
  task_->world_changed();
}

void Shepherds::report(const Simulation& /*simulation*/, Report& report) const {
  task_->report(report);
  report.set("shepherd_distance", distance_);
  report.set("breakups", breakups_);
}

void Shepherds::draw(const Simulation& simulation, Sketch& sketch) const {
  using enum Trace::Mark::Kind;
  task_->draw(simulation, sketch);
  for (const Drive& drive : drives_) {
    sketch.mark("way to the milestone", segments,
                std::array{drive.herd().centre, drive.milestone()}, 0, 0, flock_);
    if (style_.approach != Style::Approach::safe_zone) continue;
    Polygon zone = regular_polygon({}, 1, 16);
    for (Vec2& corner : zone) corner = drive.outline().point(corner, style_.safe);
    sketch.mark("safe zone", polygon, zone);
  }
  std::vector<Vec2> nodes;
  std::vector<Vec2> aims;
  for (const Shepherd& shepherd : shepherds_) {
    if (!shepherd.post) continue;
    aims.push_back(shepherd.locomotion.aim());
    for (const auto& node : shepherd.locomotion.roadmap().nodes()) nodes.push_back(node.place.at);
  }
  sketch.mark("dynamic roadmap", discs, nodes);
  sketch.mark("shepherds' aims", discs, aims, 0, 0, group_);
}

}  // namespace chase::agents
