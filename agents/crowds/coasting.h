#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "agents/crowds/proxies.h"

namespace chase::agents {

/// Whether an agent will come to its goal or to a turn within `time`.
bool turns_within(const Agents& agents, AgentId id, float time);

/// Whether a disc can go `way` in `time`, and meet no wall, mover or proxy. Any clearing near it
/// may save the search for walls.
bool way_is_open(const Simulation& simulation, const Proxies& proxies, const Clearing& clearing,
                 Place from, Vec2 way, float radius, float time);

/// Whether nobody in `around` is touched within `time`, if all keep their velocities.
bool passes_clear(const Surroundings& around, Vec2 velocity, float time);

/// The level of detail in time: a body with a clear way sleeps, and keeps its velocity. All wake
/// in the same step, so that each can still count on the other's half of the avoiding.
class Coasting {
 public:
  Coasting(std::uint32_t steps, AgentId agents) : steps_(steps), coasts_(agents) {}

  bool coasts(AgentId id) const { return coasts_[id] != 0; }

  /// This one included.
  std::uint32_t steps_to_waking(const Simulation& simulation) const {
    return steps_ - simulation.steps() % steps_;
  }

  bool wakes(const Simulation& simulation) const { return simulation.steps() % steps_ == 0; }

  /// Different agents may begin at once.
  void begin(Agents& agents, AgentId id) { coasts_[id] = agents.asleep[id] = 1; }

  void end(Agents& agents, AgentId id) { coasts_[id] = agents.asleep[id] = 0; }

  /// Has each that coasts keep its velocity, but for those `held` in clusters. Returns their
  /// number.
  std::size_t carry_on(Agents& agents, std::span<const std::uint8_t> held);

  void wake_all(Agents& agents);

 private:
  std::uint32_t steps_;
  std::vector<std::uint8_t> coasts_;
};

}  // namespace chase::agents
