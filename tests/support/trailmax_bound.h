#pragma once

#include <algorithm>
#include <span>

#include "mts/search/territory.h"

namespace chase::testing {

/// From the start of a chase, no hunters can catch a prey that makes for the cell of its territory
/// that they reach last in fewer rounds than this.
inline GridCost trailmax_bound(const SearchGrid& grid, std::span<const Cell> hunters, Cell prey,
                               mts::Pace pace) {
  mts::Territory territory(grid.cell_count());
  territory.survey(grid, hunters, prey, {pace, 0, 0});
  GridCost rounds = 0;
  for (const CellId id : territory.cells()) rounds = std::max(rounds, territory.hunters_steps(id));
  return rounds;
}

}  // namespace chase::testing
