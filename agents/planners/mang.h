#pragma once

#include "agents/planners/planner.h"

namespace chase::agents {

struct MangOptions {
  float pixel;
  float replan_interval;
  float inertia;  ///< The length that it would go out of its way rather than turn about.
};

/// Sud, Andersen, Curtis, Lin and Manocha, 2007. The world must have one surface. `preferences` has
/// an entry for each group.
std::unique_ptr<Planner> make_mang(const Simulation& simulation,
                                   std::vector<RoutePreferences> preferences,
                                   const MangOptions& options);

}  // namespace chase::agents
