#pragma once

#include <vector>

#include "agents/crowds/surroundings.h"
#include "agents/simulation/agents.h"

namespace chase::agents {

/// No velocity avoids a heap of bodies, as where many start on one point. So a heap bursts: each in
/// it keeps a random velocity until it is nearly clear. Different agents may be served at once.
class Bursts {
 public:
  explicit Bursts(AgentId agents) : velocities_(agents) {}

  bool flees(AgentId id) const { return velocities_[id] != Vec2{}; }

  /// The velocity of one who is in a heap, or is still getting out.
  Vec2 flee(Agents& agents, AgentId id) {
    constexpr double kChanceToTurn = 0.2;
    Vec2& velocity = velocities_[id];
    const bool blocked = dot(agents.velocity[id], velocity) < length_squared(velocity) / 2;
    if (velocity == Vec2{} || (blocked && agents.random[id].chance(kChanceToTurn))) {
      velocity = random_in_disc(agents.random[id], agents.max_speed[id]);
    }
    return velocity;
  }

  /// Whether one who has fled a heap still overlaps too many to avoid them.
  bool goes_on(AgentId id, const Surroundings& around) {
    if (!flees(id)) return false;
    int overlaps = 0;
    for (std::size_t i = 0; i < around.solid; ++i) {
      overlaps += length_squared(around.offset_of(i)) < square(around.touch[i]) ? 1 : 0;
    }
    if (overlaps < 3) velocities_[id] = {};
    return overlaps >= 3;
  }

  void renew(AgentId id) { renew_entries(id, velocities_); }

 private:
  std::vector<Vec2> velocities_;  // zero for one who is in no heap
};

}  // namespace chase::agents
