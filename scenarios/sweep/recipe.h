#pragma once

#include <string>
#include <vector>

#include "scenarios/sweep/experiment.h"

namespace chase::sweep {

/// All that the rows depend on, as the manifest's fields `fingerprint`, `inputs` and `code`.
/// `program` is program_code(). Two sweeps are the same if their fingerprints are.
Json recipe_of(const Experiment& experiment, const std::string& program);

}  // namespace chase::sweep
