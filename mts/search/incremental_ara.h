#pragma once

#include <cstdint>
#include <optional>

#include "cpd/harness/budget.h"
#include "cpd/search/binary_heap.h"
#include "cpd/search/id_list.h"
#include "cpd/search/node_pool.h"
#include "cpd/search/planned_path.h"
#include "cpd/search/priority.h"
#include "cpd/search/search_grid.h"

namespace chase::mts {

/// I-ARA*, after Figure 3 of Sun, Yeoh, Uras and Koenig, 2012, whose names it uses. It allocates
/// only when made. The grid must outlive it.
class IncrementalAra {
 public:
  /// The weights of the repair iterations. A step of 0 keeps the first.
  struct Schedule {
    Inflation first = 200;  ///< From kNoInflation to kMostInflation.
    Inflation step = 10;
  };

  IncrementalAra(const SearchGrid& grid, Schedule schedule);

  /// Drops the tree, which makes the next search plain ARA*.
  void forget() { root_.reset(); }

  /// Searches this state of the same map from now on. If it differs, the tree must be dropped.
  void use(const SearchGrid& grid) { grid_ = &grid; }

  /// Makes `path` a path to `goal`, or empty if there is none. The first repair iteration always
  /// ends; more follow until the path is optimal or the budget is spent. Returns the last weight,
  /// which bounds the path's cost over the optimum.
  Inflation find_path(Cell start, Cell goal, Budget& budget, PlannedPath& path);

 private:
  struct Node {
    GridCost g = kInfiniteCost;
    GridCost v = kInfiniteCost;  // g when it was last expanded
    std::uint32_t stamp = 0;
    Move arrival = Move::none;

    bool expanded() const { return v != kInfiniteCost; }
  };

  void plant_tree(CellId root);
  void make_consistent(CellId root);
  void delete_outside_subtree(CellId root);
  void reattach_deleted();
  void merge_incons();
  void compute_path(Budget& budget);
  std::uint64_t improve_path();
  void expand(CellId id);
  Inflation highest_weight_with_work();
  Inflation next_weight() const;
  Priority priority(GridCost g, Cell cell) const;

  const SearchGrid* grid_;
  Schedule schedule_;
  NodePool<Node> nodes_;
  BinaryHeap<Priority> open_;  // in order only within improve_path()
  IdList incons_;
  IdList deleted_;
  std::optional<CellId> root_;
  GridCost root_g_ = 0;  // every g and v is off by this much
  Cell goal_;
  Inflation weight_ = kNoInflation;
};

}  // namespace chase::mts
