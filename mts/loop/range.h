#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpd/search/search_grid.h"

namespace chase::mts {

/// How far a sense reaches.
struct Range {
  std::int32_t radius;  ///< In columns and rows.
  bool line_of_sight;   ///< Blocked cells are noticed, but hide what lies behind them.
};

/// Makes `cells` those that are in range of some hunter. A cell may come more than once.
void list_in_range(const SearchGrid& grid, std::span<const Cell> hunters, Range range,
                   std::vector<CellId>& cells);

}  // namespace chase::mts
