#pragma once

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Weighs the links that enter a group's zones, and keeps its short cuts out of them.
void apply_zones(const Scene& scene, const Roadmap& roadmap, GroupId id, Group& group);

}  // namespace chase::agents
