#include <optional>
#include <tuple>

#include "cpd/search/binary_heap.h"
#include "cpd/search/node_pool.h"
#include "cpd/search/priority.h"
#include "mts/planning_hunter.h"
#include "mts/registry.h"
#include "mts/search/cut_tree.h"

namespace chase::mts {
namespace {

// Generalized Fringe-Retrieving A* (Sun, Yeoh and Koenig, 2010).
class FringeRetrieving final : public PlanningHunter {
 public:
  explicit FringeRetrieving(const SearchGrid& grid)
      : PlanningHunter(grid),
        nodes_(grid.cell_count()),
        open_(grid.cell_count()),
        deleted_(grid.cell_count()) {}

 private:
  struct Node {
    GridCost g = kInfiniteCost;
    std::uint32_t stamp = 0;
    Move arrival = Move::none;
    bool closed = false;

    bool expanded() const { return closed; }
  };

  void forget() override { root_.reset(); }

  void plan(const View& view, Budget& budget, PlannedPath& path) override {
    budget.count_search();
    const SearchGrid& grid = view.grid;
    const CellId root = grid.id(view.self);
    if (!root_ || !nodes_[root].closed) {
      nodes_.clear();
      open_.clear();
      nodes_[root].g = 0;
      open_.add_unordered(root);
    } else if (root != *root_) {
      retrieve_fringe(grid, root);
    }
    root_ = root;
    if (!nodes_[grid.id(view.target)].closed) budget.count_expansions(search(grid, view.target));
    path.trace(grid, nodes_, grid.id(view.target));
  }

  // Steps 2 and 4.
  void retrieve_fringe(const SearchGrid& grid, CellId root) {
    cut_tree(grid, nodes_, *root_, root, deleted_, [&](CellId id, Node& node) {
      if (!node.closed) open_.remove_unordered(id);
      node.g = kInfiniteCost;
      node.closed = false;
    });
    for (const CellId id : deleted_) {
      Node& node = nodes_[id];
      std::tie(node.g, node.arrival) = best_parent(grid, id, [&](CellId origin) {
        return nodes_[origin].closed ? nodes_[origin].g : kInfiniteCost;
      });
      if (node.g != kInfiniteCost) open_.add_unordered(id);
    }
    deleted_.clear();
  }

  std::uint64_t search(const SearchGrid& grid, Cell goal) {
    const GridCost root_g = nodes_[*root_].g;  // every g is off by this much
    const auto priority = [&](GridCost g, Cell cell) {
      return priority_of(grid, g - root_g, grid.heuristic(cell, goal));
    };
    open_.reorder([&](CellId id) { return priority(nodes_.known(id).g, grid.cell(id)); });
    const Node& last = nodes_[grid.id(goal)];
    std::uint64_t expansions = 0;
    for (; !last.closed && !open_.empty(); ++expansions) {
      const CellId id = open_.pop().id;
      const Cell cell = grid.cell(id);
      nodes_[id].closed = true;
      const GridCost reached = nodes_.known(id).g;
      grid.for_each_neighbour(id, [&](Move move, CellId neighbour) {
        Node& node = nodes_[neighbour];
        const GridCost g = reached + grid.cost(id, move);
        if (g >= node.g) return;
        node.g = g;
        node.arrival = move;
        open_.push_or_lower(neighbour, priority(g, step(cell, move)));
      });
    }
    return expansions;
  }

  NodePool<Node> nodes_;
  BinaryHeap<Priority> open_;  // in order only within search()
  IdList deleted_;
  std::optional<CellId> root_;
};

}  // namespace

HunterRegistry::Entry gfra_hunter() {
  return {"gfra",
          "G-FRA*: A* that keeps the subtree under the hunter's new cell",
          {},
          [](const World& world, const Arguments& /*arguments*/) {
            return std::make_unique<FringeRetrieving>(world.grid());
          },
          {},
          Needs::nothing};
}

}  // namespace chase::mts
