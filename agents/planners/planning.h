#pragma once

#include "agents/planners/planner.h"

namespace chase::agents {

/// The stage that turns each decision to follow a route toward where `planner` aims, and measures
/// the room that agents keep. With a null planner it only measures.
std::unique_ptr<Stage> make_planning(const Simulation& simulation, std::unique_ptr<Planner> planner,
                                     std::vector<RoutePreferences> preferences);

}  // namespace chase::agents
