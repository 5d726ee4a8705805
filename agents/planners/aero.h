#pragma once

#include "agents/planners/elastic_roadmap.h"
#include "agents/planners/planner.h"

namespace chase::agents {

struct AeroOptions {
  Elasticity elasticity;
  float band;  ///< The width along a link in which traffic is counted.
  float replan_interval;
};

/// Sud, Gayle, Andersen, Guy, Lin and Manocha, 2007. `preferences` has an entry for each group.
std::unique_ptr<Planner> make_aero(const Simulation& simulation,
                                   std::vector<RoutePreferences> preferences,
                                   const AeroOptions& options);

}  // namespace chase::agents
