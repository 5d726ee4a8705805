#pragma once

#include <vector>

#include "agents/simulation/settling.h"

namespace chase::agents {

/// The stage by which a host program replaces agents' preferred velocities. Their behaviours go on
/// deciding, with routes of their own, so each can take over again at any time.
class Orders final : public Stage {
 public:
  /// Makes it a stage of a scene's runs, though the file does not name it.
  static void add_to(Scene& scene);

  void steer(Simulation& simulation, AgentId id, Vec2 velocity);

  /// False, with nothing changed, if no way leads there.
  bool send(Simulation& simulation, AgentId id, Place goal);

  static void release(Simulation& simulation, AgentId id) { simulation.agents().led[id] = 0; }

  Phase phase() const override { return Phase::orders; }
  void adjust(Simulation& simulation) override;
  void after_step(Simulation& simulation) override;
  Status status(const Simulation& simulation) const override;
  std::size_t cut_off(const Simulation& simulation) const override;
  void world_changed(Simulation& simulation) override;
  void agent_changed(Simulation& simulation, AgentId id) override;

 private:
  struct Order {
    Vec2 velocity{};  // zero for one that is sent
    Route route{};
    GroupId group = 0;  // whose roadmap the route is on
    Approach approach{};
    bool arrived = false;

    void plan_again() {
      if (route.has_goal()) route.go_to(route.goal);
    }
  };

  void give(Simulation& simulation, AgentId id, Order order);
  bool is_sent(const Agents& agents, AgentId id) const;
  bool is_at_rest(const Simulation& simulation, AgentId id) const;

  std::vector<Order> orders_;  // by id; only those of agents that are led count
};

}  // namespace chase::agents
