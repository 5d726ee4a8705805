#pragma once

#include <cstddef>
#include <vector>

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Finds the agents that try to go somewhere and do not get away.
class StuckWatch {
 public:
  explicit StuckWatch(const Agents& agents);

  /// Starts to watch an agent that has been added.
  void renew(const Simulation& simulation, AgentId id) {
    const Anchor now{simulation.agents().position[id], simulation.time()};
    renew_entries(id, watches_);
    watches_[id] = {now, now};
  }

  /// Call it after each step.
  void look(const Simulation& simulation);

  bool is_stuck(const Simulation& simulation, AgentId id) const;
  std::size_t count(const Simulation& simulation) const;

 private:
  // Where and when an agent last got on, or was content to stay.
  struct Anchor {
    Vec2 at;
    float time;
  };

  struct Watch {
    Anchor near;
    Anchor wide;  // for one who roams before a door that it cannot pass
    Vec2 goal{};
  };

  bool has_waited(const Simulation& simulation, AgentId id) const;

  std::vector<Watch> watches_;
};

}  // namespace chase::agents
