#include <chrono>

#include "agents/flocking/guides.h"
#include "agents/flocking/passages.h"
#include "agents/flocking/stalls.h"
#include "agents/simulation/goals.h"
#include "agents/simulation/queries.h"

namespace chase::agents {
namespace {

class Homing final : public Behaviour {
 public:
  Homing(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        rules_(context, arguments),
        places_(Region(*arguments.given("goal"))),
        goals_(arguments.whole("goals")),
        arrival_(arguments.real("arrival")),
        guide_(make_guide(context, arguments)),
        no_stalls_(steps_in(context.simulation, arguments.real("stall")),
                   arguments.real("progress")) {
    Simulation& simulation = context.simulation;
    boids_.assign(simulation.group(group_).members.size(), {no_stalls_});
    stuck_ = simulation.state_named("stuck");
    if (arguments.given("passages") != nullptr)
      rules_.add(simulation, passage_rule(context, arguments));
    draw_goal(simulation);
  }

  bool has_inertia() const override { return true; }

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    Boid& boid = boids_[turn.rank];
    boid.from = simulation.agents().position[turn.id];
    boid.aim.reset();
    turn.state = 0;
    if (boid.arrived && has_reached(simulation, turn.id, goal_, arrival_)) {
      // It keeps moving, and so leaves room for the rest.
      return rules_.roam(simulation, turn.id, cruise(simulation, turn) / 2);
    }
    const Conduct conduct = rules_.conduct(simulation, turn.id);
    if (conduct.wait_at) {
      return conduct.rules.steer(simulation, turn.id,
                                 simulation.toward(turn.id, *conduct.wait_at) / 3);
    }
    const auto started = std::chrono::steady_clock::now();
    const Vec2 aim = guide_->aim(simulation, turn);
    boid.path_time += std::chrono::steady_clock::now() - started;
    if (!boid.arrived && !turn.route.unreachable()) boid.aim = aim;
    if (boid.stalls.stuck()) turn.state = stuck_;
    if (conduct.state) turn.state = *conduct.state;
    const Vec2 wanted = simulation.toward(turn.id, aim) * conduct.pace;
    return conduct.rules.steer(simulation, turn.id, wanted, guide_->finds_way() ? wanted : Vec2{});
  }

  void after_step(Simulation& simulation) override {
    const Agents& agents = simulation.agents();
    const std::vector<AgentId> flock = present_members(simulation, group_);
    arrived_ = 0;
    under_way_ = 0;
    for (const AgentId id : flock) {
      Boid& boid = boids_[agents.rank[id]];
      if (boid.aim) {
        boid.stalls.add(dot(agents.velocity[id], unit(*boid.aim - boid.from)) * simulation.dt());
      } else {
        boid.stalls.restart();
      }
      boid.arrived = boid.arrived || has_reached(simulation, id, goal_, arrival_);
      arrived_ += boid.arrived ? 1 : 0;
      under_way_ += !boid.arrived && may_yet_arrive(simulation, id) ? 1 : 0;
    }
    rules_.after_step(simulation);
    if (flock.empty() || arrived_ < flock.size() || reached_ == goals_) return;
    finished_ = simulation.time();
    if (++reached_ < goals_) draw_goal(simulation);
  }

  void world_changed(Simulation& simulation) override {
    guide_->world_changed(simulation);
    rules_.reset(simulation);
  }

  void agent_joined(Simulation& simulation, AgentId id) override {
    const std::uint32_t rank = simulation.agents().rank[id];
    // The sums of a boid that had its rank stay in the metrics.
    boids_.resize(simulation.group(group_).members.size(), {no_stalls_});
    boids_[rank].stalls.restart();
    boids_[rank].arrived = false;
    guide_->renew(rank);
    rules_.renew(rank);
    simulation.agents().route[id].go_to(goal_);
    ++under_way_;
  }

  Status status(const Simulation& /*simulation*/) const override {
    return under_way_ > 0 ? Status::busy : Status::done;
  }

  void report(const Simulation& simulation, Report& report) const override {
    double minima = 0;
    double steps = 0;
    std::chrono::duration<double> path_time{};
    for (const Boid& boid : boids_) {
      minima += boid.stalls.count();
      steps += boid.stalls.steps();
      path_time += boid.path_time;
    }
    report.set("success", reached_ == goals_ ? 1 : 0);
    report.set("boids_arrived", static_cast<double>(arrived_));
    report.set("goals_reached", reached_);
    if (reached_ == goals_) report.set("finish_time", finished_);
    report.set("local_minima", minima);
    report.set("escape_time", steps * simulation.dt());
    report.set("setup_seconds", guide_->setup_seconds(simulation));
    report.set("path_seconds", path_time.count());
    rules_.report(report);
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    sketch.mark("goal", Sketch::Kind::rings, {&goal_.at, 1}, arrival_,
                simulation.world().height_at(goal_), group_);
    rules_.draw(simulation, sketch);
  }

 private:
  struct Boid {
    Stalls stalls;
    Vec2 from{};
    std::optional<Vec2> aim{};  // none while it is not trying to get to the goal
    bool arrived = false;
    std::chrono::steady_clock::duration path_time{};
  };

  void draw_goal(Simulation& simulation) {
    const Group& group = simulation.group(group_);
    goal_ = places_.draw(simulation, reached_, goals_,
                         std::max(group.plan.radius, simulation.roadmap_of(group_).clearance()),
                         simulation.random());
    for (const AgentId id : group.members) simulation.agents().route[id].go_to(goal_);
    for (Boid& boid : boids_) boid.arrived = false;
    rules_.release(simulation);
    arrived_ = 0;
    under_way_ = group.members.size();
  }

  GroupId group_;
  NodeRules rules_;
  Goals places_;
  std::uint32_t goals_;
  float arrival_;
  std::unique_ptr<Guide> guide_;
  Stalls no_stalls_;
  std::vector<Boid> boids_;
  std::uint8_t stuck_ = 0;
  Place goal_;
  std::uint32_t reached_ = 0;
  std::size_t arrived_ = 0;
  std::size_t under_way_ = 0;
  float finished_ = 0;
};

}  // namespace

BehaviourRegistry::Entry home_behaviour() {
  constexpr Physique kBoid = BoidRules::kBoid;
  return {
      "home", "flocks to a goal that all share",
      NodeRules::parameters(passage_parameters(
          {Region::parameter("goal", "where the goals are", true),
           {"goals", "how many; the next is drawn when all have arrived", 1, 1, 1e6},
           Parameter::real("arrival", "a boid this near, in a clear line, is there", 8, 0.01, 1e5)
               .scaled(kLength, kBoid),
           Parameter::choice("method", "where sub-goals come from", {"roadmap", "grid", "local"}),
           Parameter::real("cell_size", "the side of the grid's cells", 0.5, 0.01, 1e4)
               .scaled(kLength, kBoid),
           Parameter::real("stall", "this long without progress is a local minimum", 1, 0, 1e4)
               .scaled(kTime, kBoid),
           Parameter::real("progress", "the least gain on the sub-goal that counts", 1, 1e-3, 1e4)
               .scaled(kLength, kBoid)})),
      [](const GroupContext& context, const Arguments& arguments) {
        return std::make_unique<Homing>(context, arguments);
      },
      passage_metrics({{"success", "1 if all boids came to every goal"},
                       {"boids_arrived", "boids that came to the latest goal"},
                       {"goals_reached", "goals that all came to"},
                       {"finish_time", "when the last of them did"},
                       {"local_minima", "spells without progress, over all boids"},
                       {"escape_time", "their total length, in the scene's time"},
                       {"setup_seconds", "making the grid, or the world, roadmap and oracle"},
                       {"path_seconds", "finding and updating all sub-goals"}})};
}

}  // namespace chase::agents
