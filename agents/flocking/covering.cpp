#include "agents/flocking/coverage.h"
#include "agents/flocking/node_rules.h"
#include "agents/flocking/trails.h"

namespace chase::agents {
namespace {

// The middle of a cell may be nearer to a wall than a boid can get.
Place off_the_walls(const Simulation& simulation, Place place, float radius) {
  const Vec2 point = place.at;
  Vec2 shift;
  simulation.world()
      .walls(place.surface)
      .for_each_near(point, radius, [&](const Wall& /*wall*/, Vec2 nearest) {
        shift += unit(point - nearest) * (radius - distance(point, nearest));
      });
  return simulation.world().advance(place, point + shift, 0);
}

class Covering final : public Behaviour {
 public:
  Covering(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        rules_(context, arguments),
        knows_(arguments.choice("method") == "known"),
        coverage_(context.simulation, group_, arguments),
        targets_(context.simulation.group(group_).members.size()) {
    const std::string& method = arguments.choice("method");
    if (method == "adaptive" || method == "random") {
      trails_.emplace(context.simulation, group_,
                      Trails::Options{.wear = method == "random" ? 0 : arguments.real("wear"),
                                      .spill = arguments.real("spill"),
                                      .bias = arguments.real("bias")});
    }
  }

  bool has_inertia() const override { return true; }

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    if (trails_) return rules_.travel(simulation, turn.id, trails_->walk(simulation, turn));
    if (!knows_ || coverage_.complete()) {
      return rules_.roam(simulation, turn.id, cruise(simulation, turn));
    }
    Place& target = targets_[turn.rank];
    const Vec2 at = simulation.agents().position[turn.id];
    const bool gives_up = turn.route.unreachable() && turn.route.wait == 0;
    if (!turn.route.has_goal() || gives_up || coverage_.seen(target)) {
      target = near_unseen(at, turn.random);
      turn.route.go_to(off_the_walls(simulation, target, simulation.agents().radius[turn.id]));
    }
    return rules_.travel(simulation, turn.id, simulation.along_route(turn));
  }

  void after_step(Simulation& simulation) override {
    coverage_.look(simulation);
    rules_.after_step(simulation);
    if (trails_) trails_->after_step();
  }

  void world_changed(Simulation& simulation) override {
    rules_.reset(simulation);
    if (trails_) trails_->carry_over(simulation);
  }

  void agent_joined(Simulation& simulation, AgentId id) override {
    const std::uint32_t rank = simulation.agents().rank[id];
    renew_entries(rank, targets_);
    rules_.renew(rank);
    if (trails_) trails_->renew(rank);
  }

  Status status(const Simulation& /*simulation*/) const override {
    return coverage_.complete() ? Status::done : Status::busy;
  }

  void report(const Simulation& /*simulation*/, Report& report) const override {
    coverage_.report(report);
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    coverage_.draw(simulation.world(), sketch);
    rules_.draw(simulation, sketch);
    if (trails_) trails_->draw(sketch);
  }

 private:
  // The nearest of a few: with the nearest of all, neighbours would make for the same cell.
  Place near_unseen(Vec2 from, Random& random) const {
    constexpr int kDraws = 6;
    Place best = coverage_.random_unseen(random);
    for (int draw = 1; draw < kDraws; ++draw) {
      const Place other = coverage_.random_unseen(random);
      if (distance(from, other.at) < distance(from, best.at)) best = other;
    }
    return best;
  }

  GroupId group_;
  NodeRules rules_;
  bool knows_;
  Coverage coverage_;
  std::vector<Place> targets_;
  std::optional<Trails> trails_;
};

}  // namespace

BehaviourRegistry::Entry cover_behaviour() {
  return {"cover", "flocks about until it has seen all the ground",
          NodeRules::parameters(Coverage::parameters(Trails::parameters({Parameter::choice(
              "method", "how a boid chooses its way", {"adaptive", "random", "plain", "known"})}))),
          [](const GroupContext& context, const Arguments& arguments) {
            return std::make_unique<Covering>(context, arguments);
          },
          Coverage::metrics({})};
}

}  // namespace chase::agents
