#pragma once

#include <cstdint>

#include "cpd/search/search_grid.h"

namespace chase {

/// The weight of a heuristic, in hundredths.
using Inflation = std::uint32_t;
inline constexpr Inflation kNoInflation = 100;
inline constexpr Inflation kMostInflation = 100 * kNoInflation;

/// A place in the order of expansion; the least goes first.
using Priority = std::uint64_t;

/// A Priority for searches whose estimates can pass the grid's own heuristic.
struct WidePriority {
  GridCost first = 0;
  GridCost second = 0;

  friend bool operator<(WidePriority a, WidePriority b) {
    return a.first < b.first + (a.second < b.second ? 1 : 0);
  }
};

// The grid knows how many bits its costs leave for ties, but does not show its users.
class detail::Keys {
 public:
  static Priority pack(const SearchGrid& grid, GridCost f, GridCost h) {
    return f << grid.tie_bits_ | h >> grid.tie_shift_;
  }
};

/// Orders by g + inflation * h, and ties by the smaller h, which is the larger g.
inline Priority priority_of(const SearchGrid& grid, GridCost g, GridCost h,
                            Inflation inflation = kNoInflation) {
  return detail::Keys::pack(grid, g * kNoInflation + h * inflation, h);
}

}  // namespace chase
