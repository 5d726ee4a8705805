#include "cpd/search/search_grid.h"

#include <stdexcept>

#include "cpd/grid/components.h"
#include "cpd/grid/step_costs.h"
#include "cpd/search/priority.h"

namespace chase {

SearchGrid::SearchGrid(const Map& map, Moves moves)
    : moves_(checked(moves)), width_(map.width()), legal_(map.cell_count()) {
  for (const Cell cell : map.passable_cells()) legal_[id(cell)] = map.legal_moves(cell, moves);
  for (const Move move : moves_of(moves)) {
    offset_[static_cast<std::size_t>(move)] = id(step({0, 0}, move));
  }
  const StepCosts costs = exact_step_costs(moves, Components(map).step_bound());
  set_costs(costs.straight, costs.diagonal, 1);
}

SearchGrid SearchGrid::changeable_copy() const {
  // Detours and raised costs outgrow the map's own bound on a path.
  constexpr GridCost kLeastExactSteps = 1 << 16;
  if (changeable()) return *this;
  SearchGrid copy = *this;
  copy.unchanged_ = legal_;
  copy.states_.resize(cell_count());
  const StepCosts costs = exact_step_costs(moves_, std::max(cost(Move::north), kLeastExactSteps));
  // Doubled, so that the mean of two cells' costs is whole.
  copy.set_costs(2 * GridCost{costs.straight}, 2 * GridCost{costs.diagonal}, CellState::kMostCost);
  return copy;
}

void SearchGrid::set_state(CellId id, CellState state) {
  changed_count_ -= states_.at(id) != CellState{} ? 1 : 0;
  changed_count_ += state != CellState{} ? 1 : 0;
  states_[id] = state;
  for_each_adjacent(id, [&](Move /*move*/, CellId neighbour) { update_legal_moves(neighbour); });
}

void SearchGrid::update_legal_moves(CellId id) {
  unsigned open = 0;
  for_each_adjacent(id, [&](Move move, CellId neighbour) {
    if (!states_[neighbour].closed) open |= mask_of(move);
  });
  // Diagonal `i` lies between the straight moves `i` and `i + 1`.
  const unsigned sides = open & 0xf;
  legal_[id] = static_cast<MoveMask>(open & (sides | (sides & (sides >> 1 | sides << 3)) << 4));
}

void SearchGrid::set_costs(GridCost straight, GridCost diagonal, GridCost most_factor) {
  for (const Move move : moves_of(moves_)) {
    cost_[static_cast<std::size_t>(move)] = is_diagonal(move) ? diagonal : straight;
  }
  if (moves_ == Moves::eight) diagonal_saving_ = 2 * straight - diagonal;

  const Cell last = cell(static_cast<CellId>(cell_count() - 1));
  const GridCost most_g = cell_count() * std::ranges::max(cost_) * most_factor;
  const GridCost most_h = heuristic({-1, -1}, last);
  const GridCost most_f = most_g + most_h * (kMostInflation / kNoInflation);
  const int spare_bits = std::countl_zero(most_f) - static_cast<int>(std::bit_width(kNoInflation));
  if (spare_bits < 0) throw std::invalid_argument("the map is too large to search with 8 moves");
  const auto h_bits = static_cast<int>(std::bit_width(most_h));
  tie_bits_ = std::min(h_bits, spare_bits);
  tie_shift_ = h_bits - tie_bits_;
}

}  // namespace chase
