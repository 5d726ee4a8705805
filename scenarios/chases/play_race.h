#pragma once

#include <functional>

#include "scenarios/chases/race.h"
#include "scenarios/chases/standings.h"
#include "scenarios/results/csv.h"

namespace chase::experiments {

struct RaceRecord {
  const Race& race;
  Moves moves;
  const Standings& standings;
  double prepare_seconds;
};

/// run_race(), for a caller that need not keep every row.
struct RacePlay {
  const Map* map = nullptr;            ///< In place of the options' file.
  const Database* database = nullptr;  ///< In place of a build.
  bool forgives_constructors = false;  ///< See forgive_constructors().
  std::function<void(const Row&)> on_row{};
  /// Called even if one of the race's files cannot be written.
  std::function<void(const RaceRecord&)> on_end{};
};

void play_race(RaceOptions options, const RacePlay& play, const Observer& observer);

}  // namespace chase::experiments
