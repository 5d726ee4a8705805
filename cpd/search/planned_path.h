#pragma once

#include <cstdint>
#include <vector>

#include "cpd/search/search_grid.h"

namespace chase {

/// What is left of a path that an agent walks. It allocates only when made.
class PlannedPath {
 public:
  explicit PlannedPath(std::size_t cell_count) : steps_(cell_count), place_(cell_count) {}

  bool empty() const { return size_ == 0; }
  void clear() { size_ = 0; }

  /// Whether a step still to be taken ends on `cell`.
  bool leads_to(CellId cell) const {
    return place_[cell] < size_ && steps_[place_[cell]].cell == cell;
  }

  /// Takes the next step off the path; Move::none if there is none.
  Move take_step() { return empty() ? Move::none : steps_[--size_].arrival; }

  /// Becomes the path from the root of a search tree to `goal`. `nodes` is a NodePool, in which
  /// each node's `arrival` is the move from its parent, and Move::none at the root and outside the
  /// tree.
  template <class Nodes>
  void trace(const SearchGrid& grid, Nodes& nodes, CellId goal) {
    std::uint32_t size = 0;
    CellId cell = goal;
    for (Move arrival = nodes[goal].arrival; arrival != Move::none; ++size) {
      place_[cell] = size;
      steps_[size] = {cell, arrival};
      cell = grid.before(cell, arrival);
      arrival = nodes.known(cell).arrival;
    }
    size_ = size;
  }

 private:
  struct Step {
    CellId cell;
    Move arrival;
  };

  std::vector<Step> steps_;           // from the goal back
  std::vector<std::uint32_t> place_;  // in `steps_`; never cleared, since leads_to() checks it
  std::uint32_t size_ = 0;
};

}  // namespace chase
