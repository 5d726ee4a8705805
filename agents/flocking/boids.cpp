#include "agents/flocking/boid_rules.h"
#include "agents/simulation/queries.h"

namespace chase::agents {
namespace {

class Boids final : public Behaviour {
 public:
  Boids(const GroupContext& context, const Arguments& arguments)
      : group_(context.group), rules_(BoidRules::read(arguments)) {}

  bool has_inertia() const override { return true; }

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    return rules_.steer(simulation, turn.id, cruise(simulation, turn));
  }

  void agent_joined(Simulation& /*simulation*/, AgentId /*id*/) override {}

  void report(const Simulation& simulation, Report& report) const override {
    const Agents& agents = simulation.agents();
    double mates = 0;
    double cosines = 0;
    const std::vector<AgentId> flock = present_members(simulation, group_);
    for (const AgentId id : flock) {
      simulation.neighbours().for_each_near(
          agents.position[id], rules_.neighbourhood, [&](const Neighbour& other) {
            if (other.id == id || agents.group[other.id] != group_) return;
            if (!agents.level_with(id, other.id)) return;
            ++mates;
            cosines += dot(agents.facing[id], agents.facing[other.id]);
          });
    }
    report.set("mates", mates / static_cast<double>(flock.size()));
    report.set("order", cosines / mates);
  }

 private:
  GroupId group_;
  BoidRules rules_;
};

}  // namespace

BehaviourRegistry::Entry flock_behaviour() {
  return {"flock",
          "plain boids: separation, alignment, cohesion, and keeping off walls",
          BoidRules{}.parameters({}),
          [](const GroupContext& context, const Arguments& arguments) {
            return std::make_unique<Boids>(context, arguments);
          },
          {{"mates", "how many a boid has in its neighbourhood"},
           {"order", "the mean cosine between the headings of such mates"}}};
}

}  // namespace chase::agents
