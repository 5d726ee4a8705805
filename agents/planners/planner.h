#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "agents/planners/route_preferences.h"
#include "agents/simulation/queries.h"

namespace chase::agents {

/// Chooses where agents head, in place of the static roadmap's oracle.
class Planner {
 public:
  virtual ~Planner() = default;

  /// Once a step, before any aim().
  virtual void prepare(const Simulation& simulation) = 0;

  /// Where an agent should head for the goal of its route; none if the planner knows no way. Calls
  /// for different agents run at once.
  virtual std::optional<Vec2> aim(const Simulation& simulation, AgentId id, unsigned worker) = 0;

  virtual void world_changed(const Simulation& simulation) = 0;

  /// Drops the plans of an agent that is new, or has been moved or changed.
  virtual void renew(const Simulation& simulation, AgentId id) = 0;

  virtual void report(Report& report) const = 0;
  virtual void draw(const Simulation& simulation, Sketch& sketch) const = 0;
};

/// The first step after this one on which an agent plans. Agents take turns, to level the load.
inline std::uint32_t next_turn(const Simulation& simulation, AgentId id, float period) {
  const std::uint32_t steps = steps_in(simulation, period);
  return simulation.steps() + steps - (simulation.steps() + id) % steps;
}

}  // namespace chase::agents
