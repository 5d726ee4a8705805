#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpd/search/wavefront.h"
#include "mts/pace.h"

namespace chase::mts {

/// The cells that a prey can get to before any hunter, by way of such cells alone. It allocates
/// only when made.
class Territory {
 public:
  /// When the prey steps, seen from a round in which the hunters have moved.
  struct Timing {
    Pace pace{};
    std::uint64_t round = 1;
    std::uint32_t steps_left = 1;  ///< In that round.
  };

  explicit Territory(std::size_t cell_count)
      : hunters_(cell_count), nodes_(cell_count), cells_(cell_count) {}

  void survey(const SearchGrid& grid, std::span<const Cell> hunters, Cell prey, Timing timing);

  /// Nearest to the prey first.
  const IdList& cells() const { return cells_; }

  /// The steps of the nearest hunter to a cell.
  GridCost hunters_steps(CellId id) { return hunters_.distance(id); }

  /// Gives the moves, last first, to the cell that the hunters reach last; of several such cells,
  /// to the nearest to the prey.
  void trace_to_refuge(const SearchGrid& grid, std::vector<Move>& moves) const {
    moves.clear();
    for (CellId id = refuge_; nodes_.known(id).arrival != Move::none;) {
      moves.push_back(nodes_.known(id).arrival);
      id = grid.before(id, moves.back());
    }
  }

  std::uint64_t expansions() const { return hunters_.expansions() + cells_.size(); }

 private:
  struct Node {
    std::uint32_t stamp = 0;
    Move arrival = Move::none;
    bool reached = false;
  };

  Wavefront hunters_;
  NodePool<Node> nodes_;
  IdList cells_;
  CellId refuge_ = 0;
};

}  // namespace chase::mts
