#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "cpd/search/binary_heap.h"
#include "cpd/search/node_pool.h"
#include "cpd/search/priority.h"
#include "mts/planning_hunter.h"
#include "mts/registry.h"
#include "mts/search/cut_tree.h"

namespace chase::mts {
namespace {

// Moving Target D* Lite with its optimized deletion (Sun, Yeoh and Koenig, 2010), in its names.
class MovingTargetDStarLite final : public PlanningHunter {
 public:
  explicit MovingTargetDStarLite(const SearchGrid& grid)
      : PlanningHunter(grid),
        nodes_(grid.cell_count()),
        open_(grid.cell_count()),
        deleted_(grid.cell_count()) {}

 private:
  struct Node {
    GridCost g = kInfiniteCost;
    GridCost rhs = kInfiniteCost;
    std::uint32_t stamp = 0;
    Move arrival = Move::none;

    bool expanded() const { return g != kInfiniteCost; }
  };

  void forget() override { root_.reset(); }

  void notice_changes(const View& view) override {
    if (!root_) return;
    move_root(view);  // first, since a change may cut the hunter's cell off the old root
    for (const Change& change : view.changes) {
      update_parent(change.cell);
      grid_->for_each_adjacent(change.cell, [&](Move /*move*/, CellId id) { update_parent(id); });
    }
  }

  void plan(const View& view, Budget& budget, PlannedPath& path) override {
    budget.count_search();
    move_root(view);
    km_ += grid_->heuristic(goal_, view.target);
    goal_ = view.target;
    budget.count_expansions(compute_path());
    path.trace(*grid_, nodes_, grid_->id(goal_));
  }

  void move_root(const View& view) {
    grid_ = &view.grid;
    const CellId root = grid_->id(view.self);
    const std::optional<CellId> old_root = std::exchange(root_, root);
    if (!old_root || nodes_[root].rhs == kInfiniteCost) {
      nodes_.clear();
      open_.clear();
      km_ = 0;
      goal_ = view.target;
      nodes_[root].rhs = 0;
      update_state(root);
    } else if (root != *old_root) {
      cut_tree(*grid_, nodes_, *old_root, root, deleted_,
               [](CellId /*id*/, Node& node) { node.g = kInfiniteCost; });
      for (const CellId id : deleted_) update_parent(id);
      deleted_.clear();
    }
  }

  WidePriority key(const Node& node, Cell cell) const {
    const GridCost least = std::min(node.g, node.rhs);
    return {least + grid_->heuristic(cell, goal_) + km_, least};
  }

  void update_state(CellId id) {
    const Node& node = nodes_.known(id);
    if (node.g == node.rhs) {
      open_.remove(id);
    } else {
      open_.push_or_update(id, key(node, grid_->cell(id)));
    }
  }

  void update_parent(CellId id) {
    if (id != *root_) {
      Node& node = nodes_[id];
      std::tie(node.rhs, node.arrival) =
          best_parent(*grid_, id, [&](CellId origin) { return nodes_[origin].g; });
    }
    update_state(id);
  }

  std::uint64_t compute_path() {
    const Node& goal = nodes_[grid_->id(goal_)];
    std::uint64_t expansions = 0;
    while (!open_.empty() && (open_.top().key < key(goal, goal_) || goal.rhs > goal.g)) {
      const auto [old_key, id] = open_.top();
      const Node& node = nodes_.known(id);
      const Cell cell = grid_->cell(id);
      if (const WidePriority new_key = key(node, cell); old_key < new_key) {
        open_.push_or_update(id, new_key);
        continue;
      }
      ++expansions;
      if (node.g > node.rhs) {
        lower(open_.pop().id, cell);
      } else {
        raise(id);
      }
    }
    return expansions;
  }

  void lower(CellId id, Cell cell) {
    const GridCost g = nodes_[id].g = nodes_.known(id).rhs;
    grid_->for_each_neighbour(id, [&](Move move, CellId neighbour) {
      Node& node = nodes_[neighbour];
      const GridCost rhs = g + grid_->cost(id, move);
      if (rhs >= node.rhs || neighbour == *root_) return;
      node.rhs = rhs;
      node.arrival = move;
      if (rhs == node.g) {
        open_.remove(neighbour);
      } else {
        open_.push_or_update(neighbour, key(node, step(cell, move)));
      }
    });
  }

  void raise(CellId id) {
    nodes_[id].g = kInfiniteCost;
    update_state(id);
    grid_->for_each_neighbour(id, [&](Move move, CellId neighbour) {
      if (nodes_[neighbour].arrival == move) update_parent(neighbour);
    });
  }

  const SearchGrid* grid_ = nullptr;
  NodePool<Node> nodes_;
  BinaryHeap<WidePriority> open_;
  IdList deleted_;
  std::optional<CellId> root_;
  Cell goal_;
  GridCost km_ = 0;
};

}  // namespace

HunterRegistry::Entry mtdlite_hunter() {
  return {"mtdlite",
          "Moving Target D* Lite: keeps its tree, and repairs it when the map changes",
          {},
          [](const World& world, const Arguments& /*arguments*/) {
            return std::make_unique<MovingTargetDStarLite>(world.grid());
          },
          {},
          Needs::nothing};
}

}  // namespace chase::mts
