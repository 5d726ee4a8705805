#pragma once

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// What the zones that a group avoids make of the arcs of a roadmap; null if it avoids none.
std::unique_ptr<ArcWeights> weigh_zones(const Scene& scene, const Roadmap& roadmap, GroupId id);

/// Weighs the links that enter a group's zones, and keeps its short cuts out of them.
void apply_zones(const Scene& scene, const Roadmap& roadmap, GroupId id, Group& group);

}  // namespace chase::agents
