#include "agents/flocking/passages.h"

#include <array>

#include "agents/flocking/narrows.h"
#include "agents/simulation/queries.h"
#include "agents/world/shapes_file.h"

namespace chase::agents {
namespace {

// None if they are to be found.
std::optional<std::vector<Narrows>> read_passages(const Setting& list) {
  if (list.type() == Setting::Type::text) {
    if (list.text() != "find") list.fail("passages must be \"find\", or a list of areas");
    return std::nullopt;
  }
  std::vector<Narrows> areas;
  for (const Setting* table : list.items()) {
    table->allow_only({"box", "disc", "polygon"});
    areas.emplace_back().add({read_outline(*table)});
  }
  return areas;
}

class PassageRule final : public NodeRule {
 public:
  PassageRule(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        obeyed_(arguments.flag("rules")),
        marked_(read_passages(*arguments.given("passages"))),
        width_(arguments.real("passage_width")),
        entrance_(arguments.real("entrance")),
        gap_(arguments.real("gap")),
        patience_(arguments.real("patience")),
        in_file_(context.simulation.state_named("in file")) {}

  std::vector<Posting> post(const Simulation& simulation) override {
    const Roadmap& roadmap = simulation.roadmap_of(group_);
    areas_ = marked_ ? *marked_ : find_narrows(simulation.world(), 2 * roadmap.clearance(), width_);
    std::vector<Posting> postings;
    for (NodeId node = 0; obeyed_ && node < roadmap.node_count(); ++node) {
      for (std::uint32_t index = 0; index < areas_.size(); ++index) {
        if (areas_[index].is_within(roadmap.place(node), entrance_))
          postings.push_back({node, index});
      }
    }
    return postings;
  }

  void release(const Simulation& simulation) override {
    boids_.assign(simulation.group(group_).members.size(), {});
    queues_.assign(areas_.size(), {});
  }

  void renew(std::uint32_t rank) override { renew_entries(rank, boids_); }

  void meet(const Simulation& simulation, AgentId id, Posting posting) override {
    Boid& own = boids_[simulation.agents().rank[id]];
    if (own.phase != Phase::free || own.passage == posting.tag ||
        !leads_through(simulation, id, posting)) {
      return;
    }
    own = {.phase = Phase::waiting, .passage = posting.tag};
    Queue& queue = queues_[posting.tag];
    ++queue.came;
    if (queue.rendezvous) return;
    queue.rendezvous = simulation.roadmap_of(group_).place(posting.node).at;
    queue.first_came = simulation.time();
  }

  void after_step(const Simulation& simulation) override {
    const std::vector<AgentId> flock = present_members(simulation, group_);
    for (const AgentId id : flock) {
      measure(simulation, id);
      advance(simulation, id);
    }
    for (std::uint32_t index = 0; index < queues_.size(); ++index) {
      if (queues_[index].came > 0) admit(simulation, index, flock);
    }
  }

  void apply(const Simulation& simulation, AgentId id, Conduct& conduct) const override {
    const Agents& agents = simulation.agents();
    const Boid& own = boids_[agents.rank[id]];
    if (own.phase == Phase::waiting) conduct.wait_at = queues_[own.passage].rendezvous;
    if (own.phase < Phase::entering) return;
    conduct.state = in_file_;
    conduct.rules.cohesion = conduct.rules.alignment = 0;
    if (!in_file(simulation, own.ahead, own.passage)) return;
    // It never quite stops: if it has slipped past the one ahead, it would block the way for good.
    constexpr float kCreep = 0.2F;
    const float room = distance(agents.position[id], agents.position[own.ahead]) / gap_;
    conduct.pace *= std::clamp(2 * room - 1, kCreep, 1.0F);
  }

  void report(Report& report) const override {
    report.set("passages", static_cast<double>(areas_.size()));
    report.set("passage_spacing", spacings_ / samples_);
    report.set("passage_contacts", contacts_ / samples_);
    report.set("passage_wall_contacts", wall_contacts_ / samples_);
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    if (!sketch.first()) return;
    for (const Narrows& area : areas_) {
      for (const auto& [outline, surface] : area.pieces()) {
        const float z = surface ? simulation.world().surfaces()[*surface].lowest : 0;
        sketch.shape(Trace::Shape::Kind::zone, outline, z, group_);
      }
    }
  }

 private:
  enum class Phase : std::uint8_t { free, waiting, entering, inside };

  struct Queue {
    std::optional<Vec2> rendezvous{};
    std::size_t came = 0;
    float first_came = 0;
    AgentId last = kNoAgent;  // the latest to have been let in
  };

  struct Boid {
    Phase phase = Phase::free;
    std::uint32_t passage = ~std::uint32_t{0};  // the latest whose rule it met
    AgentId ahead = kNoAgent;
  };

  // Only the next stretch counts: a node may be near to a passage that lies behind a wall.
  bool leads_through(const Simulation& simulation, AgentId id, Posting posting) const {
    const Roadmap& roadmap = simulation.roadmap_of(group_);
    const NodeId to =
        roadmap.attach(simulation.agents().route[id].goal, simulation.agents().radius[id] / 2);
    if (to == kNoNode || !roadmap.connected(posting.node, to)) return false;
    float left = 2 * entrance_;
    for (NodeId from = posting.node; from != to && left >= 0;) {
      const NodeId next = roadmap.oracle().first_move(from, to).value().head;
      if (areas_[posting.tag].meets(roadmap.place(from), roadmap.place(next))) return true;
      left -= distance(roadmap.place(from).at, roadmap.place(next).at);
      from = next;
    }
    return false;
  }

  bool in_file(const Simulation& simulation, AgentId id, std::uint32_t passage) const {
    const Agents& agents = simulation.agents();
    if (id == kNoAgent || !agents.present(id) || agents.group[id] != group_) return false;
    const Boid& boid = boids_[agents.rank[id]];
    return boid.phase >= Phase::entering && boid.passage == passage;
  }

  // One that was pushed in goes on, and one that has found another way is let go.
  void advance(const Simulation& simulation, AgentId id) {
    const Agents& agents = simulation.agents();
    Boid& own = boids_[agents.rank[id]];
    if (own.phase == Phase::free) return;
    const float range = areas_[own.passage].distance_from(agents.place(id));
    if (range == 0) own.phase = Phase::inside;
    const bool through = own.phase == Phase::inside && range > gap_;
    const bool done = own.phase != Phase::waiting &&
                      distance(agents.position[id], agents.route[id].goal.at) < gap_;
    const bool gone = own.phase == Phase::entering && range > 3 * entrance_ + gap_;
    if (through || done || gone) own.phase = Phase::free;
  }

  // The waiting boid that is nearest to the passage goes next, so that none must push past another.
  void admit(const Simulation& simulation, std::uint32_t index, std::span<const AgentId> flock) {
    const Agents& agents = simulation.agents();
    Queue& queue = queues_[index];
    if (queue.came < flock.size() && simulation.time() - queue.first_came < patience_) return;
    const auto range_of = [&](AgentId id) { return areas_[index].distance_from(agents.place(id)); };
    AgentId next = kNoAgent;
    float least = kInfinity;
    for (const AgentId id : flock) {
      const Boid& own = boids_[agents.rank[id]];
      if (own.passage != index || own.phase != Phase::waiting || range_of(id) > least) continue;
      next = id;
      least = range_of(id);
    }
    if (next == kNoAgent) return;
    if (in_file(simulation, queue.last, index) &&
        boids_[agents.rank[queue.last]].phase != Phase::inside &&
        range_of(queue.last) > least - gap_) {
      return;
    }
    boids_[agents.rank[next]] = {Phase::entering, index, queue.last};
    queue.last = next;
  }

  void measure(const Simulation& simulation, AgentId id) {
    constexpr float kTouch = 1.1F;
    const Agents& agents = simulation.agents();
    const Vec2 at = agents.position[id];
    const auto holds = [&](const Narrows& area) { return area.is_within(agents.place(id), 0); };
    if (std::ranges::none_of(areas_, holds)) return;
    std::array<Neighbour, 1> room{};
    const auto is_mate = [&](AgentId other) {
      return other != id && agents.group[other] == group_;
    };
    const float everywhere = length(simulation.world().bounds().size());
    if (simulation.neighbours().nearest(at, everywhere, room, is_mate).empty()) return;
    const float spacing = std::sqrt(room[0].distance_squared);
    const float touch = kTouch * agents.radius[id];
    ++samples_;
    spacings_ += spacing;
    contacts_ += spacing < 2 * touch ? 1 : 0;
    wall_contacts_ +=
        simulation.world().walls(agents.surface[id]).clearance(at, touch) < touch ? 1 : 0;
  }

  GroupId group_;
  bool obeyed_;
  std::optional<std::vector<Narrows>> marked_;
  float width_;
  float entrance_;
  float gap_;
  float patience_;
  std::uint8_t in_file_;
  std::vector<Narrows> areas_;
  std::vector<Queue> queues_;  // one for each area
  std::vector<Boid> boids_;
  double samples_ = 0;
  double spacings_ = 0;
  double contacts_ = 0;
  double wall_contacts_ = 0;
};

}  // namespace

std::vector<Parameter> passage_parameters(std::vector<Parameter> others) {
  constexpr Physique kBoid = BoidRules::kBoid;
  others.insert(
      others.end(),
      {Parameter::value("passages",
                        "narrow passages: \"find\", or each as a box, a disc or a polygon", "AREAS",
                        read_passages, false),
       Parameter::real("passage_width", "walls this near to one another make a passage", 4, 0.01,
                       1e5)
           .scaled(kLength, kBoid),
       Parameter::flag("rules", "the nodes at a passage hold its rule; else it is only measured",
                       true),
       Parameter::real("entrance", "nodes this near to a passage hold its rule", 10, 0, 1e5)
           .scaled(kLength, kBoid),
       Parameter::real("gap", "from one boid to the next in single file", 3, 0.01, 1e5)
           .scaled(kLength, kBoid),
       Parameter::real("patience", "the longest wait for the flock to gather", 20, 0, 1e6)
           .scaled(kTime, kBoid)});
  return others;
}

std::vector<Metric> passage_metrics(std::vector<Metric> others) {
  others.insert(
      others.end(),
      {{"passages", "how many narrow passages there are"},
       {"passage_spacing", "the mean distance from a boid in a passage to its nearest mate"},
       {"passage_contacts", "the share of its time there in which it touches a mate"},
       {"passage_wall_contacts", "the same for a wall"}});
  return others;
}

std::unique_ptr<NodeRule> passage_rule(const GroupContext& context, const Arguments& arguments) {
  return std::make_unique<PassageRule>(context, arguments);
}

}  // namespace chase::agents
