#include <algorithm>
#include <vector>

#include "cpd/search/binary_heap.h"
#include "cpd/search/node_pool.h"
#include "cpd/search/priority.h"
#include "mts/planning_hunter.h"
#include "mts/registry.h"

namespace chase::mts {
namespace {

// Generalized Adaptive A* (Sun, Koenig and Yeoh, 2008), searching from the hunter to the prey.
class GeneralizedAdaptive final : public PlanningHunter {
 public:
  explicit GeneralizedAdaptive(const SearchGrid& grid)
      : PlanningHunter(grid),
        nodes_(grid.cell_count()),
        open_(grid.cell_count()),
        searches_(kMostSearches + 1) {}

 private:
  static constexpr std::uint16_t kMostSearches = 65535;

  struct Node {
    GridCost g = kInfiniteCost;
    GridCost h = 0;
    std::uint32_t stamp = 0;
    std::uint16_t search = 0;  // the last one that brought it up to date
    Move arrival = Move::none;
  };

  struct Search {
    GridCost path_cost = 0;  // 0 if it failed, so that nothing is learnt from it
    GridCost delta_h = 0;    // the corrections for all the goal's moves up to it
  };

  void forget() override { counter_ = 0; }

  // A rise leaves the heuristic consistent, and a fall always leads to plan().
  void notice_changes(const View& /*view*/) override {}

  void plan(const View& view, Budget& budget, PlannedPath& path) override {
    budget.count_search();
    grid_ = &view.grid;
    begin_search(view.target);
    if (counter_ > 1) budget.count_expansions(restore_consistency(view.changes));
    budget.count_expansions(compute_path(view.self));
    path.trace(*grid_, nodes_, grid_->id(goal_));
  }

  void begin_search(Cell goal) {
    GridCost delta_h = 0;
    if (counter_ == 0 || counter_ == kMostSearches) {
      nodes_.clear();
      counter_ = 0;
    } else {
      Node& node = current(grid_->id(goal), goal);
      learn(node);
      delta_h = searches_[counter_].delta_h + node.h;
    }
    searches_[++counter_] = {.delta_h = delta_h};
    goal_ = goal;
  }

  void learn(Node& node) const {
    const GridCost path_cost = searches_[node.search].path_cost;
    if (node.g + node.h < path_cost) node.h = path_cost - node.g;
  }

  // The paper's InitializeState.
  Node& current(CellId id, Cell cell) {
    Node& node = nodes_[id];
    if (node.search == counter_) return node;
    if (node.search != 0) {
      learn(node);
      node.h -= std::min(node.h, searches_[counter_].delta_h - searches_[node.search].delta_h);
    }
    node.h = std::max(node.h, grid_->heuristic(cell, goal_));
    node.g = kInfiniteCost;
    node.arrival = Move::none;
    node.search = counter_;
    return node;
  }

  std::uint64_t restore_consistency(std::span<const Change> changes) {
    const auto lower_predecessors = [&](CellId id) {
      const GridCost h = current(id, grid_->cell(id)).h;
      grid_->for_each_predecessor(id, [&](Move move, CellId origin) {
        Node& node = current(origin, grid_->cell(origin));
        if (node.h <= h + grid_->cost(origin, move)) return;
        node.h = h + grid_->cost(origin, move);
        open_.push_or_lower(origin, {node.h, 0});
      });
    };
    open_.clear();
    for (const Change& change : changes) {
      if (!change.cheaper) continue;
      lower_predecessors(change.cell);
      grid_->for_each_adjacent(change.cell,
                               [&](Move /*move*/, CellId id) { lower_predecessors(id); });
    }
    std::uint64_t expansions = 0;
    for (; !open_.empty(); ++expansions) lower_predecessors(open_.pop().id);
    return expansions;
  }

  std::uint64_t compute_path(Cell start) {
    const Node& goal = current(grid_->id(goal_), goal_);
    current(grid_->id(start), start).g = 0;
    open_.clear();
    open_.push_or_lower(grid_->id(start), {});
    std::uint64_t expansions = 0;
    for (; !open_.empty() && goal.g > open_.top().key.first; ++expansions) {
      const CellId id = open_.pop().id;
      const Cell cell = grid_->cell(id);
      const GridCost reached = nodes_.known(id).g;
      grid_->for_each_neighbour(id, [&](Move move, CellId neighbour) {
        Node& node = current(neighbour, step(cell, move));
        const GridCost g = reached + grid_->cost(id, move);
        if (g >= node.g) return;
        node.g = g;
        node.arrival = move;
        open_.push_or_lower(neighbour, {g + node.h, node.h});
      });
    }
    if (goal.g != kInfiniteCost) searches_[counter_].path_cost = goal.g;
    return expansions;
  }

  const SearchGrid* grid_ = nullptr;
  NodePool<Node> nodes_;
  BinaryHeap<WidePriority> open_;
  std::vector<Search> searches_;  // from 1
  std::uint16_t counter_ = 0;
  Cell goal_;
};

}  // namespace

HunterRegistry::Entry gaa_hunter() {
  return {"gaa",
          "Generalized Adaptive A*: learns a better heuristic from each search",
          {},
          [](const World& world, const Arguments& /*arguments*/) {
            return std::make_unique<GeneralizedAdaptive>(world.grid());
          },
          {},
          Needs::nothing};
}

}  // namespace chase::mts
