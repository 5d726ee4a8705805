#pragma once

#include "agents/world/world_plan.h"
#include "cpd/harness/setting.h"

namespace chase::agents {

/// Reads a scene's [world], and the files that it names, for this WorldPlan::scale. Throws what
/// Setting::fail() throws.
WorldPlan read_world(const Setting& table, float scale);

/// The prisms of one [[world.obstacle]].
std::vector<Obstacle> read_obstacle(const Setting& table, float scale);

}  // namespace chase::agents
