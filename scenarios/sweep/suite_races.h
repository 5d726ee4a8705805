#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scenarios/sweep/chase_experiment.h"
#include "scenarios/sweep/suite.h"

namespace chase::sweep {

struct SuiteRaces {
  struct Skipped {
    std::string name;
    std::string reason;
  };

  std::vector<SuiteMap> suite_maps;
  std::vector<Skipped> skipped;
};

/// The races of a suite of chases, whose keys are the options of `chase run`. A file that is not
/// beside the suite is sought in `map_folders`. Throws InputError.
SuiteRaces read_suite_races(const Suite& suite,
                            const std::vector<std::filesystem::path>& map_folders,
                            const Observer& observer = {});

}  // namespace chase::sweep
