#pragma once

#include <cstdint>
#include <vector>

#include "cpd/search/binary_heap.h"
#include "cpd/search/node_pool.h"
#include "cpd/search/planned_path.h"
#include "cpd/search/priority.h"
#include "cpd/search/search_grid.h"

namespace chase {

/// A* on a grid, which must outlive it. It allocates only when made. Cells must be on the map.
class AStar {
 public:
  explicit AStar(const SearchGrid& grid);

  /// Searches this state of the same map from now on.
  void use(const SearchGrid& grid) { grid_ = &grid; }

  /// Makes `path` a shortest path, or empty if there is none. Returns the cells expanded.
  std::uint64_t find_path(Cell start, Cell goal, PlannedPath& path);

  /// Appends the shortest path that always takes the lowest move it can, so that no detail of the
  /// search decides a tie. Returns false if there is no path. Neither cell may be closed.
  bool append_canonical_path(Cell start, Cell goal, std::vector<Move>& moves);

 private:
  struct Node {
    GridCost g = kInfiniteCost;
    std::uint32_t stamp = 0;
    Move arrival = Move::none;
  };

  std::uint64_t search(Cell start, Cell goal);
  void expand(CellId id, Cell goal);

  const SearchGrid* grid_;
  NodePool<Node> nodes_;
  BinaryHeap<Priority> open_;
};

}  // namespace chase
