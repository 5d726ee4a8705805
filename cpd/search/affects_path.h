#pragma once

#include "cpd/search/search_grid.h"

namespace chase {

/// Whether a cell's state bears on a path. `on_path(id)` says whether a cell is on it.
template <class OnPath>
bool affects_path(const SearchGrid& grid, CellId id, OnPath on_path) {
  bool affects = on_path(id);
  if (grid.moves() == Moves::eight) {  // the path may cut its corner
    grid.for_each_adjacent(id, [&](Move move, CellId beside) {
      affects = affects || (!is_diagonal(move) && on_path(beside));
    });
  }
  return affects;
}

}  // namespace chase
