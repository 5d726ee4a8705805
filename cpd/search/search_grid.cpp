#include "cpd/search/search_grid.h"

#include <numeric>
#include <stdexcept>

#include "cpd/grid/components.h"
#include "cpd/grid/step_costs.h"
#include "cpd/search/priority.h"

namespace chase {

SearchGrid::SearchGrid(const Map& map, Moves moves)
    : moves_(checked(moves)),
      width_(map.width()),
      legal_(map.cell_count()),
      walls_(map.cell_count(), true) {
  for (const Cell cell : map.passable_cells()) {
    legal_[id(cell)] = map.legal_moves(cell, moves);
    walls_[id(cell)] = false;
  }
  for (const Move move : moves_of(moves)) {
    offset_[static_cast<std::size_t>(move)] = id(step({0, 0}, move));
  }
  const StepCosts costs = exact_step_costs(moves, Components(map).step_bound());
  set_costs(costs.straight, costs.diagonal, 1);
  if (map.has_terrain()) read_terrain(map);
}

// Walls count too, since they may open.
void SearchGrid::read_terrain(const Map& map) {
  weights_.resize(cell_count());
  for (CellId id = 0; id < cell_count(); ++id) {
    weights_[id] = static_cast<std::uint16_t>(map.cost_percent(cell(id)));
    percent_ = std::gcd(percent_, weights_[id]);
  }
  cheapest_percent_ = std::ranges::min(weights_);
  dearest_percent_ = std::ranges::max(weights_);
  for (std::uint16_t& weight : weights_) weight = static_cast<std::uint16_t>(weight / percent_);
  weigh_steps();
}

void SearchGrid::weigh_steps() {
  // Detours and raised costs outgrow the map's own bound on a path.
  constexpr GridCost kLeastExactSteps = 1 << 16;
  const StepCosts costs = exact_step_costs(moves_, std::max(cost(Move::north), kLeastExactSteps));
  for (const Move move : moves_of(moves_)) half_[static_cast<std::size_t>(move)] = costs.of(move);
  const GridCost least = 2 * GridCost{cheapest_percent_ / percent_};
  const GridCost most = std::min(dearest_percent_ * CellState::kMostCost, kMostPercent);
  set_costs(least * costs.straight, least * costs.diagonal, (most - 1) / cheapest_percent_ + 1);
}

SearchGrid SearchGrid::changeable_copy() const {
  if (changeable()) return *this;
  SearchGrid copy = *this;
  copy.unchanged_ = legal_;
  copy.states_.resize(cell_count());
  if (uniform()) {
    copy.weights_.assign(cell_count(), 1);
    copy.weigh_steps();
  }
  return copy;
}

SearchGrid SearchGrid::diggable_copy(Walls walls) const {
  SearchGrid copy = changeable_copy();
  copy.diggable_ = true;
  const Cell last = cell(static_cast<CellId>(cell_count() - 1));
  const Map ground(last.x + 1, last.y + 1, true);
  for (CellId id = 0; id < cell_count(); ++id) {
    copy.unchanged_[id] = ground.legal_moves(cell(id), moves_);
    copy.states_[id].closed = walls_[id] && walls == Walls::closed;
    copy.changed_count_ += walls_[id] && walls == Walls::open ? 1 : 0;
  }
  for (CellId id = 0; id < cell_count(); ++id) copy.update_legal_moves(id);
  return copy;
}

void SearchGrid::set_state(CellId id, CellState state) {
  const CellState old = states_.at(id);
  if (state.cost == 0 || !cost_allowed(state.cost)) {
    throw std::invalid_argument("a cost must be at least 1, and at most 655 with the terrain's");
  }
  changed_count_ -= old != state_on_map(id) ? 1 : 0;
  changed_count_ += state != state_on_map(id) ? 1 : 0;
  states_[id] = state;
  weights_[id] = static_cast<std::uint16_t>(weights_[id] / old.cost * state.cost);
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
