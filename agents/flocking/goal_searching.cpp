#include "agents/flocking/coverage.h"
#include "agents/flocking/node_rules.h"
#include "agents/flocking/trails.h"
#include "agents/simulation/queries.h"
#include "agents/simulation/sight.h"

namespace chase::agents {
namespace {

class GoalSearching final : public Behaviour {
 public:
  GoalSearching(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        rules_(context, arguments),
        knows_(arguments.choice("method") == "known"),
        searching_(context.simulation.state_named("searching")),
        following_(context.simulation.state_named("following")),
        there_(context.simulation.state_named("arrived")) {
    Simulation& simulation = context.simulation;
    const Group& group = simulation.group(group_);
    sight_ = required_sight(group.plan);
    goal_ = Region(*arguments.given("goal"))
                .place(simulation.roadmap_of(group_), 0, 1, group.plan.radius, simulation.random());
    arrived_.resize(group.members.size());
    under_way_ = group.members.size();
    if (arguments.choice("method") == "adaptive") {
      trails_.emplace(simulation, group_,
                      Trails::Options{arguments.real("wear"), arguments.real("spill"),
                                      arguments.real("bias"), arguments.real("dead_end")});
    }
    if (!knows_) return;
    for (const AgentId id : group.members) simulation.agents().route[id].go_to(goal_);
  }

  bool has_inertia() const override { return true; }

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    const bool arrived = arrived_[turn.rank] != 0;
    const bool led = knows_ || (trails_ && trails_->led(turn.rank));
    turn.state = arrived ? there_ : (led ? following_ : searching_);
    if (arrived && has_reached(simulation, turn.id, goal_, sight_)) {
      return rules_.roam(simulation, turn.id, cruise(simulation, turn) / 2);
    }
    if (arrived || knows_) return rules_.travel(simulation, turn.id, simulation.along_route(turn));
    if (trails_) return rules_.travel(simulation, turn.id, trails_->walk(simulation, turn));
    return rules_.roam(simulation, turn.id, cruise(simulation, turn));
  }

  void after_step(Simulation& simulation) override {
    const Agents& agents = simulation.agents();
    rules_.after_step(simulation);
    if (trails_) trails_->after_step();
    under_way_ = 0;
    for (const AgentId id : present_members(simulation, group_)) {
      if (arrived_[agents.rank[id]] != 0) continue;
      if (in_view(simulation, id, goal_.at - agents.position[id]) &&
          simulation.world().clear(agents.place(id), goal_, 0)) {
        arrive(simulation, id);
      } else if (!knows_ || may_yet_arrive(simulation, id)) {
        ++under_way_;
      }
    }
  }

  void world_changed(Simulation& simulation) override {
    rules_.reset(simulation);
    if (trails_) trails_->carry_over(simulation);
  }

  void agent_joined(Simulation& simulation, AgentId id) override {
    const std::uint32_t rank = simulation.agents().rank[id];
    renew_entries(rank, arrived_);
    rules_.renew(rank);
    if (trails_) trails_->renew(rank);
    if (knows_) simulation.agents().route[id].go_to(goal_);
    ++under_way_;
  }

  Status status(const Simulation& /*simulation*/) const override {
    return under_way_ > 0 ? Status::busy : Status::done;
  }

  std::size_t cut_off(const Simulation& simulation) const override {
    const Agents& agents = simulation.agents();
    return std::ranges::count_if(present_members(simulation, group_), [&](AgentId id) {
      return arrived_[agents.rank[id]] == 0 && agents.led[id] == 0 &&
             !agents.route[id].unreachable() &&
             !has_way(simulation, group_, agents.place(id), goal_);
    });
  }

  void report(const Simulation& simulation, Report& report) const override {
    const auto has_arrived = [&](AgentId id) {
      return arrived_[simulation.agents().rank[id]] != 0;
    };
    const bool all =
        !times_.empty() && std::ranges::all_of(present_members(simulation, group_), has_arrived);
    report.set("found", times_.empty() ? 0 : 1);
    if (!times_.empty()) report.set("find_time", times_.front());
    report.set("boids_arrived", static_cast<double>(times_.size()));
    report.set("success", all ? 1 : 0);
    if (all) report.set("finish_time", times_.back());
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    sketch.mark("goal", Sketch::Kind::rings, {&goal_.at, 1}, sight_,
                simulation.world().height_at(goal_), group_);
    rules_.draw(simulation, sketch);
    if (trails_) trails_->draw(sketch);
  }

 private:
  void arrive(Simulation& simulation, AgentId id) {
    arrived_[simulation.agents().rank[id]] = 1;
    times_.push_back(simulation.time());
    simulation.agents().route[id].go_to(goal_);
    if (trails_) trails_->mark_good(simulation, id, goal_);
  }

  GroupId group_;
  NodeRules rules_;
  bool knows_;
  std::uint8_t searching_;
  std::uint8_t following_;
  std::uint8_t there_;
  float sight_ = 0;
  Place goal_;
  std::optional<Trails> trails_;
  std::vector<std::uint8_t> arrived_;
  std::vector<float> times_;  // of the arrivals
  std::size_t under_way_ = 0;
};

}  // namespace

BehaviourRegistry::Entry search_behaviour() {
  return {
      "search",
      "flocks about until each boid has seen a goal whose place none knows",
      NodeRules::parameters(Trails::parameters(
          {Region::parameter("goal", "where the goal may be", true),
           Parameter::choice("method", "how a boid chooses its way",
                             {"adaptive", "plain", "known"}),
           Parameter::real("dead_end", "what the links of a fruitless loop gain", 2, 0, 1000)})),
      [](const GroupContext& context, const Arguments& arguments) {
        return std::make_unique<GoalSearching>(context, arguments);
      },
      {{"found", "1 if any boid has seen the goal"},
       {"find_time", "when the first did"},
       {"boids_arrived", "boids that have"},
       {"success", "1 if all have"},
       {"finish_time", "when the last did"}}};
}

}  // namespace chase::agents
