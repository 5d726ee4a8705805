#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cpd/harness/setting.h"
#include "scenarios/experiments/chase_row.h"
#include "scenarios/sweep/database_cache.h"
#include "scenarios/sweep/experiment.h"

namespace chase::sweep {

/// One map with one move set, and the races on it.
struct Venue {
  const Setting* entry;  ///< Its table in the suite, which must outlive it.
  std::string name;
  Map map;
  Moves moves;

  struct Meeting {
    experiments::RaceSource source;
    experiments::Race race;
    std::string settings;  ///< The options of `chase run` that give this race.
    std::vector<std::string> input_files;
  };
  std::vector<Meeting> meetings{};
};

/// Whether a column of chases says what happened, and not what was asked for.
bool is_result(std::string_view column);

/// A pass for each race and limit, a heat for each instance, and a job for each hunter. No hunter's
/// code runs in this process. `timeout` bounds the trial of a hunter's constructor.
std::unique_ptr<Experiment> chase_experiment(std::vector<Venue> venues, DatabaseCache cache,
                                             Limit timeout);

}  // namespace chase::sweep
