#pragma once

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Moves all agents at once by their chosen velocities: within their limits, and past bodies and
/// walls. `strides` is scratch memory.
void move_agents(Simulation& simulation, std::vector<Vec2>& strides);

}  // namespace chase::agents
