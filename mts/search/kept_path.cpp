#include "mts/search/kept_path.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <span>

namespace chase::mts {
namespace {

Move move_between(Cell from, Cell to) {
  using enum Move;
  constexpr std::array kByOffset{north_west, north,      north_east, west,      none,
                                 east,       south_west, south,      south_east};
  return kByOffset[3 * (to.y - from.y + 1) + to.x - from.x + 1];
}

// No path passes through such a cell, or needs it to cut a corner.
bool is_dead_end(const SearchGrid& grid, CellId id) {
  constexpr unsigned kStraightMoves = 0xf;
  return std::popcount(grid.legal_moves(id) & kStraightMoves) < 2;
}

}  // namespace

bool KeptPath::serves(const View& view) {
  const std::span ahead = std::span(cells_).subspan(place_);
  const bool serves = !ahead.empty() && ahead.front() == view.self && view.self != view.target &&
                      std::ranges::find(ahead, view.target) != ahead.end() &&
                      (view.changes.empty() || outlasts(view));
  if (!serves) clear();
  return serves;
}

Move KeptPath::take_step() {
  if (place_ + 1 >= cells_.size()) return Move::none;
  ++place_;
  return move_between(cells_[place_ - 1], cells_[place_]);
}

bool KeptPath::outlasts(const View& view) const {
  const SearchGrid& grid = view.grid;
  const std::span ahead = std::span(cells_).subspan(place_);
  GridCost bound = grid.cost(Move::north);  // cutting a cell's corner saves less than this
  for (std::size_t i = 1; i < ahead.size(); ++i) {
    bound += grid.cost(grid.id(ahead[i - 1]), move_between(ahead[i - 1], ahead[i]));
  }
  const int reach = grid.moves() == Moves::eight ? 1 : 0;
  const bool on_closed_cell = grid.blocked(grid.id(view.self));
  return std::ranges::none_of(view.changes, [&](const Change& change) {
    const Cell cell = grid.cell(change.cell);
    if (grid.heuristic(view.self, cell) + grid.heuristic(cell, ahead.back()) >= bound) return false;
    if (change.cheaper && (on_closed_cell || !is_dead_end(grid, change.cell))) return true;
    return std::ranges::any_of(ahead, [&](Cell stop) {
      return std::abs(stop.x - cell.x) + std::abs(stop.y - cell.y) <= reach;
    });
  });
}

}  // namespace chase::mts
