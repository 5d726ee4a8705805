#pragma once

#include "cpd/grid/map_file.h"
#include "cpd/grid/scenario.h"
#include "cpd/support/input_file.h"

// The readers of map_file.h and scenario_file.h, for an input that is open already.
namespace chase {

Map parse_map(Input input, const MapOptions& options);
Scenario parse_scenario(Input input);

}  // namespace chase
