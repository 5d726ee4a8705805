#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "cpd/database/database.h"
#include "cpd/search/binary_heap.h"
#include "cpd/search/id_list.h"
#include "cpd/search/priority.h"
#include "cpd/search/trail.h"

namespace chase {

/// CPD-Search (Bono, Gerevini, Harabor and Stuckey, 2019): A* under the database's distances, on a
/// grid where no step is cheaper than the database has it. It searches from the goal back to the
/// start, so that with `reuse` the last path and what earlier searches proved about distances both
/// stay useful. It allocates only when made.
class CpdSearch {
 public:
  /// Is told the expansions so far, now and then once there is a path, and says whether to stop.
  using Interrupt = std::function<bool(std::uint64_t)>;

  CpdSearch(Database paths, bool reuse);

  /// Must precede the use of another grid.
  void forget() { grid_ = nullptr; }

  /// Must follow each change of a cell's state.
  void notice(const SearchGrid& grid, CellId changed, bool cheaper);

  /// Keeps as much of the last path as is still good. Must precede the calls below.
  void start_from(const SearchGrid& grid, Cell start);

  bool leads_to(Cell goal) const { return trail_.holds(grid_->id(goal)); }

  /// For a goal that the path does not lead to. Makes it a shortest path there unless interrupted,
  /// or empty if there is none. Returns the cells expanded.
  std::uint64_t search(Cell goal, const Interrupt& interrupt = {});

  /// The step from a cell of the path; Move::none at its end.
  Move move_from(Cell cell) const { return trail_.move_from(grid_->id(cell)); }

 private:
  // Only `floor` outlasts a search. It sits with the rest, since a search mostly waits for memory.
  struct alignas(32) Node {
    GridCost floor = 0;                // at most the cost from the start to here, plus `moved_`
    GridCost g = kInfiniteCost;        // from here on to the goal
    GridCost ceiling = kInfiniteCost;  // the database's distance is no more
    std::uint32_t stamp = 0;           // of the last search that came here
    Move onward = Move::none;
    bool stacked = false;
    bool expanded : 1 = false;
    bool measured : 1 = false;  // `ceiling` is that distance
    bool probed = false;        // its database path has been tried
  };

  // The best path yet: the trail, then a database path to `joint`, then the search tree.
  struct Incumbent {
    GridCost cost = kInfiniteCost;
    CellId joint = 0;
  };

  GridCost estimate(const Node& node) const { return node.floor - moved_; }
  void begin_search();
  Node& visit(CellId id);
  void enqueue(CellId id);
  void teach(CellId id, GridCost distance);
  void measure(CellId id, GridCost distance);
  void reach(CellId id, GridCost g, Move onward, GridCost floor, GridCost ceiling);
  void consult_neighbours(CellId id);
  bool raise_estimate(CellId id);
  GridCost look_up(Cell from) const;
  GridCost walk_to_start(CellId from);
  void offer(Incumbent path);
  std::optional<CellId> next_to_expand();
  void expand(CellId id);
  void probe(CellId joint);
  void splice();

  Database paths_;
  bool reuse_;
  std::size_t longest_walk_;
  const SearchGrid* grid_ = nullptr;  // none if nothing is remembered
  Cell start_;
  std::vector<Node> nodes_;
  std::uint32_t stamp_ = 0;
  std::uint32_t forgotten_ = 0;  // the floors with stamps up to this one no longer hold
  GridCost moved_ = 0;           // by the start since then, which lowers every floor as much
  BinaryHeap<WidePriority> open_;
  GridCost level_ = 0;  // no path costs less
  IdList stack_;        // new cells with g + h at `level_`, which need no place in the heap
  IdList expanded_;
  Incumbent best_;
  std::vector<Move> moves_;
  Trail trail_;
  bool trail_is_shortest_ = true;
  bool trail_is_spoilt_ = false;
};

}  // namespace chase
