#pragma once

#include "agents/simulation/simulation.h"

// How agents come to rest where several have one goal. `arrival` is how near counts as there.
namespace chase::agents {

/// How far from a goal those at rest could reach, if all agents had that one.
float huddle(const Simulation& simulation, AgentId id, float arrival);

/// For one who has arrived. It goes back to its place if it is pushed off, but fights nobody for
/// it.
bool rests(const Simulation& simulation, AgentId id, Place goal, float arrival);

/// Where many have one goal, few can get near it. The rest arrive when they can get no nearer.
class Approach {
 public:
  /// Call it after each step of one trip, and never while agents decide.
  bool is_crowded_out(const Simulation& simulation, AgentId id, const Route& route, float arrival);

 private:
  float nearest_ = kInfinity;  // that it has been to its goal, to within a radius
  float neared_at_ = 0;
};

}  // namespace chase::agents
