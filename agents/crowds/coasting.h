#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "agents/crowds/proxies.h"

namespace chase::agents {

/// Whether an agent will come to its goal or to a turn within the distance `way`.
bool turns_within(const Agents& agents, AgentId id, float way);

/// Whether a disc can go `way` in `time`, and meet no wall, mover or proxy. Any clearing near it
/// may save the search for walls.
bool way_is_open(const Simulation& simulation, const Proxies& proxies, const Clearing& clearing,
                 Place from, Vec2 way, float radius, float time);

/// Whether nobody in `around` is touched within `time`, if all keep their velocities.
bool passes_clear(const Surroundings& around, Vec2 velocity, float time);

/// The level of detail in time: a body sleeps, and keeps its velocity. A period of steps has a few
/// beats. One with a clear way sleeps until the period ends, and any other until the next beat.
/// They wake together, so that each can still count on the other's half of the avoiding.
class Coasting {
 public:
  enum class Until : std::uint8_t { now, beat, period };

  /// There are from 1 to `steps` beats.
  Coasting(std::uint32_t steps, std::uint32_t beats, AgentId agents)
      : steps_(steps), beats_(beats), sleeps_(agents) {}

  bool coasts(AgentId id) const { return sleeps_[id] != Until::now; }

  /// This one included.
  std::uint32_t steps_until(Until end) const {
    return end == Until::now ? 1 : end == Until::beat ? to_beat_ : to_period_;
  }

  /// Call it before each step. Wakes those whose time has come, or `all`.
  void tick(Simulation& simulation, bool all);

  /// Different agents may be served at once.
  void sleep(Agents& agents, AgentId id, Until end) {
    sleeps_[id] = end;
    agents.asleep[id] = end != Until::now ? 1 : 0;
  }

  void wake(Agents& agents, AgentId id) { sleep(agents, id, Until::now); }

  /// Those who would sleep no longer than until `end`.
  void wake_all(Agents& agents, Until end = Until::period);

  /// Has each that coasts keep its velocity, but for those `held` in clusters. Returns their
  /// number.
  std::size_t carry_on(Agents& agents, std::span<const std::uint8_t> held);

  void renew(AgentId id) { renew_entries(id, sleeps_); }

 private:
  std::uint32_t steps_;
  std::uint32_t beats_;
  std::uint32_t to_beat_ = 1;
  std::uint32_t to_period_ = 1;
  std::vector<Until> sleeps_;
};

}  // namespace chase::agents
