#pragma once

#include "agents/simulation/simulation.h"

// Who sees whom. A line of sight runs from the top of the viewer to the top of the target.
namespace chase::agents {

/// Whether a mover, or any agent but the two named, is between two points.
bool bodies_hide(const Simulation& simulation, Vec3 from, Vec3 to, AgentId one, AgentId other);

/// Whether an offset from a viewer is within its range and its angle, both taken in plan.
bool in_view(const Simulation& simulation, AgentId viewer, Vec2 offset);

/// Whether a target is in view, with nothing in between.
bool sees(const Simulation& simulation, AgentId viewer, AgentId target);

}  // namespace chase::agents
