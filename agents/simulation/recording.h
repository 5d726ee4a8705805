#pragma once

#include "agents/simulation/simulation.h"
#include "cpd/harness/trace.h"

namespace chase::agents {

/// Runs a simulation to its end, and puts its scenery and one take into an empty trace. Of a run
/// with more poses than a player holds, it keeps frames at even steps.
void record(Simulation& simulation, Trace& trace);

}  // namespace chase::agents
