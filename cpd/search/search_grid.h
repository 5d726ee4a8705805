#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <vector>

#include "cpd/grid/map.h"

namespace chase {

/// A cell's Map::index().
using CellId = std::uint32_t;

/// A cost in a grid's own units. Whole numbers make a search repeat exactly on any machine.
using GridCost = std::uint64_t;

/// Above every real cost, with room to add a step.
inline constexpr GridCost kInfiniteCost = std::numeric_limits<GridCost>::max() / 2;

/// What has become of a cell.
struct CellState {
  static constexpr std::uint8_t kMostCost = 100;

  bool closed = false;    ///< It cannot be entered, nor its corner cut, but it can be left.
  std::uint8_t cost = 1;  ///< It multiplies the cost that the map gives the cell.

  bool cheaper_than(CellState old) const { return (old.closed && !closed) || cost < old.cost; }

  friend bool operator==(CellState, CellState) = default;
};

/// The move that undoes `move`, which must not be Move::none.
constexpr Move opposite(Move move) { return static_cast<Move>(static_cast<unsigned>(move) ^ 2); }

/// The set of one move, which must not be Move::none.
constexpr MoveMask mask_of(Move move) {
  return static_cast<MoveMask>(1U << static_cast<unsigned>(move));
}

namespace detail {

class Keys;

}  // namespace detail

/// A map as searches read it: the legal moves of each cell, their costs, and the heuristic. A step
/// costs its length times the mean of its two cells' costs.
class SearchGrid {
 public:
  enum class Walls : std::uint8_t { closed, open };

  /// Throws std::invalid_argument for a map whose costs would overflow a search's keys.
  SearchGrid(const Map& map, Moves moves);

  /// A copy that set_state() can change. Its costs are in units of its own.
  SearchGrid changeable_copy() const;
  bool changeable() const { return !states_.empty(); }

  /// A changeable copy in which the map's walls are cells like any other, and start as `walls`
  /// says. This grid must not be changeable.
  SearchGrid diggable_copy(Walls walls = Walls::closed) const;
  bool diggable() const { return diggable_; }

  /// Whether some cell now differs from the map.
  bool changed() const { return changed_count_ > 0; }
  CellState state(CellId id) const { return changeable() ? states_[id] : CellState{}; }

  /// Throws std::invalid_argument unless cost_allowed().
  void set_state(CellId id, CellState state);

  /// Whether no cell costs more than Map::cost_allowed() if its CellState::cost is this.
  bool cost_allowed(std::uint8_t cost) const { return cost * dearest_percent_ <= kMostPercent; }

  /// Whether the cell is closed, or a wall that stands.
  bool blocked(CellId id) const { return state(id).closed || (!diggable_ && walls_[id]); }

  /// What the cell now costs, in hundredths.
  std::uint32_t cost_percent(CellId id) const { return uniform() ? 100 : weights_[id] * percent_; }

  /// Whether every cell costs 1, and always will.
  bool uniform() const { return weights_.empty(); }

  Moves moves() const { return moves_; }
  std::size_t cell_count() const { return legal_.size(); }

  /// `cell` must be on the map.
  CellId id(Cell cell) const { return cell.y * width_ + cell.x; }
  Cell cell(CellId id) const {
    return {static_cast<std::int32_t>(id % width_), static_cast<std::int32_t>(id / width_)};
  }

  MoveMask legal_moves(CellId id) const { return legal_[id]; }
  CellId after(CellId id, Move move) const { return id + offset_[static_cast<std::size_t>(move)]; }
  CellId before(CellId id, Move move) const { return id - offset_[static_cast<std::size_t>(move)]; }

  /// The least that a move can cost.
  GridCost cost(Move move) const { return cost_[static_cast<std::size_t>(move)]; }

  /// What it costs from a cell, which is also what the step back costs.
  GridCost cost(CellId from, Move move) const {
    if (uniform()) return cost(move);
    return half_[static_cast<std::size_t>(move)] * (weights_[from] + weights_[after(from, move)]);
  }

  /// A path's cost in this grid's units. It is exact on the unchanged map, if that has no terrain.
  GridCost cost_of_length(double length) const {
    const GridCost halves = uniform() ? 1 : 2;
    const GridCost unit = uniform() ? cost(Move::north) : half_[0] * (100 / percent_);
    return std::llrint(length * static_cast<double>(unit)) * halves;
  }

  /// Calls `visit(move, neighbour)` for each legal move, in the order of the moves' values.
  template <class Visit>
  void for_each_neighbour(CellId id, Visit visit) const {
    for_each_of(legal_[id], id, visit);
  }

  /// The same with no cell closed. A cell's state affects only steps between it and these cells.
  template <class Visit>
  void for_each_adjacent(CellId id, Visit visit) const {
    for_each_of(changeable() ? unchanged_[id] : legal_[id], id, visit);
  }

  /// Calls `visit(move, origin)` for each legal move that ends on the cell.
  template <class Visit>
  void for_each_predecessor(CellId id, Visit visit) const {
    for_each_adjacent(id, [&](Move move, CellId origin) {
      if (!changeable() || contains(legal_[origin], opposite(move))) visit(opposite(move), origin);
    });
  }

  /// The Manhattan distance with 4 moves, and the octile distance with 8, at the cheapest cost.
  GridCost heuristic(Cell from, Cell to) const {
    const GridCost across = std::abs(from.x - to.x);
    const GridCost down = std::abs(from.y - to.y);
    return (across + down) * cost(Move::north) - std::min(across, down) * diagonal_saving_;
  }

 private:
  friend class detail::Keys;

  static constexpr std::uint32_t kMostPercent = 65'500;

  template <class Visit>
  void for_each_of(MoveMask mask, CellId id, Visit& visit) const {
    for (unsigned left = mask; left != 0; left &= left - 1) {
      const auto move = static_cast<Move>(std::countr_zero(left));
      visit(move, after(id, move));
    }
  }

  CellState state_on_map(CellId id) const { return {.closed = diggable_ && walls_[id]}; }
  void read_terrain(const Map& map);
  void weigh_steps();
  void set_costs(GridCost straight, GridCost diagonal, GridCost most_factor);
  void update_legal_moves(CellId id);

  Moves moves_;
  std::uint32_t width_;
  std::vector<MoveMask> legal_;
  std::vector<MoveMask> unchanged_;  // this and `states_` are empty unless it is changeable
  std::vector<CellState> states_;
  std::vector<bool> walls_;
  bool diggable_ = false;
  std::size_t changed_count_ = 0;
  std::vector<std::uint16_t> weights_;  // the cells' costs, in units of `percent_`
  std::uint32_t percent_ = 100;
  std::uint32_t cheapest_percent_ = 100;  // these two are of the unchanged map
  std::uint32_t dearest_percent_ = 100;
  std::array<GridCost, kAllMoves.size()> half_{};  // of a step's cost, for each unit of weight
  std::array<CellId, kAllMoves.size()> offset_{};  // a step back wraps round
  std::array<GridCost, kAllMoves.size()> cost_{};
  GridCost diagonal_saving_ = 0;
  int tie_bits_ = 0;
  int tie_shift_ = 0;  // above 0 only on vast maps, where ties make do with the top bits of h
};

}  // namespace chase
