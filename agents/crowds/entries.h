#pragma once

#include "agents/simulation/behaviour.h"

// What crowds add to the catalogue. docs/algorithms/crowds.md describes each.
namespace chase::agents {

StageRegistry::Entry avoidance_entry();
StageRegistry::Entry crowd_entry();

/// The check of a parameter that lists groups.
void check_names(const Setting& names);

}  // namespace chase::agents
