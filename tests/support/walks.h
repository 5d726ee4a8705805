#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpd/search/planned_path.h"
#include "cpd/support/random.h"
#include "tests/support/reference.h"

// For checking a search against plain Dijkstra.
namespace chase::testing {

inline constexpr double kRounding = 1e-9;

inline Moves moves_for(std::uint64_t seed) { return seed % 2 == 0 ? Moves::four : Moves::eight; }

inline Cell any_of(std::span<const Cell> cells, Random& random) {
  return cells[random.below(cells.size())];
}

inline double true_distance(const Map& map, Moves moves, Cell from, Cell to) {
  return reference_distances(map, moves, from)[map.index(to)];
}

inline std::vector<Move> moves_in(PlannedPath path) {
  std::vector<Move> moves;
  while (!path.empty()) moves.push_back(path.take_step());
  return moves;
}

/// By the oracle's rules; kNoPath if a step is illegal, or the walk ends elsewhere.
inline double walk_cost(const Map& map, Moves moves, Cell from, Cell to,
                        const std::vector<Move>& walk) {
  double cost = 0;
  for (const Move move : walk) {
    cost += step_cost(map, moves, from, step(from, move));
    from = step(from, move);
  }
  if (from != to) return kNoPath;
  return cost;
}

}  // namespace chase::testing
