#pragma once

#include <string>

#include "scenarios/options/option.h"
#include "scenarios/sweep/experiment.h"
#include "scenarios/sweep/sweep.h"

// Running an experiment into a folder; docs/reference/experiments.md has the rules.
namespace chase::sweep {

options::Table sweep_table(SweepOptions& sweep);

/// `manifest` holds what the suite says of itself, and `program` is program_code(). Throws
/// InputError if the folder holds another sweep, and IoError if it is in use or cannot be written.
SweepSummary run_experiment(Experiment& experiment, Json manifest, const std::string& program,
                            const SweepOptions& options, const Observer& observer);

}  // namespace chase::sweep
