#pragma once

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// As much of a velocity as an agent's top speed and acceleration allow in a step.
Vec2 within_limits(const Agents& agents, AgentId id, Vec2 velocity, float dt);

/// Where a stride takes an agent: past movers and walls, and no faster than it can go.
Place end_of_stride(const Simulation& simulation, AgentId id, Vec2 stride);

/// Moves all agents at once by their chosen velocities: within their limits, and past bodies and
/// walls. `strides` is scratch memory.
void move_agents(Simulation& simulation, std::vector<Vec2>& strides);

}  // namespace chase::agents
