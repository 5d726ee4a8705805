#pragma once

#include <cstdint>
#include <stdexcept>

#include "cpd/grid/moves.h"

namespace chase {

/// Refuses another number that was cast to Moves.
inline Moves checked(Moves moves) {
  if (moves == Moves::four || moves == Moves::eight) return moves;
  throw std::invalid_argument("there must be 4 or 8 moves");
}

/// Whole-number costs for the two kinds of step, so that equal paths tie exactly.
struct StepCosts {
  std::uint32_t straight = 1;
  std::uint32_t diagonal = 1;

  constexpr std::uint32_t of(Move move) const { return is_diagonal(move) ? diagonal : straight; }
};

/// The smallest costs that rank paths of up to `steps` steps as their true lengths do.
constexpr StepCosts exact_step_costs(Moves moves, std::uint64_t steps) {
  StepCosts costs;
  // These are the convergents of the square root of 2: no fraction with a smaller denominator
  // lies between one of them and the root.
  while (moves == Moves::eight && costs.straight <= steps + 1) {
    costs = {costs.straight + costs.diagonal, 2 * costs.straight + costs.diagonal};
  }
  return costs;
}

}  // namespace chase
