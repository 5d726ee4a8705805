#pragma once

#include <vector>

#include "cpd/grid/scenario.h"
#include "scenarios/chases/race.h"

namespace chase::experiments {

inline constexpr std::size_t kUsualInstances = 100;

/// The instances that a race's options choose; docs/reference/chases.md has the rules.
std::vector<Instance> chosen_instances(const RaceOptions& options, const Map& map,
                                       const Observer& observer);

}  // namespace chase::experiments
