#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpd/search/binary_heap.h"
#include "cpd/search/node_pool.h"
#include "cpd/search/planned_path.h"
#include "cpd/search/search_grid.h"

namespace chase {

/// A* on grids of at most `cell_count` cells. Ties go to the larger g. It allocates only when made.
/// The ends of a search must be on the map.
class AStar {
 public:
  explicit AStar(std::size_t cell_count) : nodes_(cell_count), open_(cell_count) {}

  /// Makes `path` a shortest path, or empty if there is none. Returns the cells expanded.
  std::uint64_t find_path(const SearchGrid& grid, Cell start, Cell goal, PlannedPath& path);

  /// Appends the shortest path that always takes the lowest move it can, so that no detail of the
  /// search decides a tie. Returns false if there is no path. Neither cell may be closed.
  bool append_canonical_path(const SearchGrid& grid, Cell start, Cell goal,
                             std::vector<Move>& moves);

 private:
  struct Node {
    GridCost g = kInfiniteCost;
    std::uint32_t stamp = 0;
    Move arrival = Move::none;
  };

  std::uint64_t search(const SearchGrid& grid, Cell start, Cell goal);
  void expand(const SearchGrid& grid, CellId id, Cell goal);

  NodePool<Node> nodes_;
  BinaryHeap<std::uint64_t> open_;
};

}  // namespace chase
