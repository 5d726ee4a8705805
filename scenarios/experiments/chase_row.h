#pragma once

#include "scenarios/experiments/csv.h"
#include "scenarios/experiments/race.h"

namespace chase::experiments {

/// The settings that a race does not hold, and that a rerun needs.
struct RaceSource {
  std::string map{};
  std::string scenario{};
  std::string passable{};
  Moves moves = Moves::four;
  std::string events{};
};

/// One chase as a row of results; docs/reference/chases.md has the columns.
Row chase_row(const RaceSource& source, const Race& race, const Heat& heat, std::size_t hunter);

/// The columns of every such row.
Row chase_columns();

}  // namespace chase::experiments
