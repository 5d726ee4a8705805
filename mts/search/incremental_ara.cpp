#include "mts/search/incremental_ara.h"

#include <algorithm>
#include <tuple>

#include "mts/search/cut_tree.h"

namespace chase::mts {

IncrementalAra::IncrementalAra(const SearchGrid& grid, Schedule schedule)
    : grid_(&grid),
      schedule_(schedule),
      nodes_(grid.cell_count()),
      open_(grid.cell_count()),
      incons_(grid.cell_count()),
      deleted_(grid.cell_count()) {}

Inflation IncrementalAra::find_path(Cell start, Cell goal, Budget& budget, PlannedPath& path) {
  budget.count_search();
  goal_ = goal;
  const CellId root = grid_->id(start);
  if (!root_ || nodes_[root].g == kInfiniteCost) {
    plant_tree(root);
    weight_ = schedule_.first;
  } else {
    make_consistent(root);
    delete_outside_subtree(root);
    reattach_deleted();
    merge_incons();
    weight_ = highest_weight_with_work() == weight_ ? schedule_.first : next_weight();  // Step 4
  }
  root_ = root;
  root_g_ = nodes_[root].g;
  compute_path(budget);
  path.trace(*grid_, nodes_, grid_->id(goal));
  return weight_;
}

void IncrementalAra::plant_tree(CellId root) {
  nodes_.clear();
  open_.clear();
  incons_.clear();
  nodes_[root].g = 0;
  open_.add_unordered(root);
}

// Step 1.
void IncrementalAra::make_consistent(CellId root) {
  Node& node = nodes_[root];
  // A hunter that forfeited rounds can reach the old goal, which was never expanded.
  if (node.v == kInfiniteCost) return;
  node.g = node.v;
  open_.remove_unordered(root);
}

// Step 2.
void IncrementalAra::delete_outside_subtree(CellId root) {
  if (root == *root_) return;
  cut_tree(*grid_, nodes_, *root_, root, deleted_, [&](CellId id, Node& node) {
    if (node.g != node.v) open_.remove_unordered(id);
    node.g = node.v = kInfiniteCost;
  });
}

// Step 3.
void IncrementalAra::reattach_deleted() {
  for (const CellId id : deleted_) {
    Node& node = nodes_[id];
    std::tie(node.g, node.arrival) =
        best_parent(*grid_, id, [&](CellId origin) { return nodes_[origin].v; });
    if (node.g != kInfiniteCost) open_.add_unordered(id);
  }
  deleted_.clear();
}

void IncrementalAra::merge_incons() {
  for (const CellId id : incons_) {
    // Steps 1 and 2 leave in the list the cells that they make consistent.
    if (nodes_.known(id).g != nodes_.known(id).v) open_.add_unordered(id);
  }
  incons_.clear();
  nodes_.reopen_all();
}

void IncrementalAra::compute_path(Budget& budget) {
  for (;;) {
    const Inflation with_work = highest_weight_with_work();
    if (with_work == weight_) {
      budget.count_expansions(improve_path());
    } else {
      // An iteration that expands nothing changes nothing, and is not worth reordering OPEN for.
      while (next_weight() != weight_ && next_weight() > with_work) weight_ = next_weight();
    }
    if (next_weight() == weight_ || budget.spent()) return;
    merge_incons();
    weight_ = next_weight();
  }
}

inline Priority IncrementalAra::priority(GridCost g, Cell cell) const {
  return priority_of(*grid_, g - root_g_, grid_->heuristic(cell, goal_), weight_);
}

inline void IncrementalAra::expand(CellId id) {
  const Cell cell = grid_->cell(id);
  Node& parent = nodes_[id];
  const GridCost v = parent.v = parent.g;
  nodes_.close(parent);
  grid_->for_each_neighbour(id, [&](Move move, CellId neighbour) {
    Node& node = nodes_[neighbour];
    const GridCost g = v + grid_->cost(id, move);
    if (g >= node.g) return;
    if (!nodes_.closed(node)) {
      open_.push_or_lower(neighbour, priority(g, step(cell, move)));
    } else if (node.g == node.v) {
      incons_.push_back(neighbour);
    }
    node.g = g;
    node.arrival = move;
  });
}

std::uint64_t IncrementalAra::improve_path() {
  open_.reorder([this](CellId id) { return priority(nodes_.known(id).g, grid_->cell(id)); });
  const Node& goal = nodes_[grid_->id(goal_)];
  const auto goal_is_settled = [&] {
    return goal.g != kInfiniteCost && priority_of(*grid_, goal.g - root_g_, 0) <= open_.top().key;
  };
  std::uint64_t expansions = 0;
  for (; !open_.empty() && !goal_is_settled(); ++expansions) expand(open_.pop().id);
  return expansions;
}

// The highest weight, up to the present one, under which a cell of OPEN comes before the goal.
Inflation IncrementalAra::highest_weight_with_work() {
  const GridCost goal_g = nodes_[grid_->id(goal_)].g;
  if (goal_g == kInfiniteCost) return weight_;
  GridCost highest = 0;
  for (const auto& entry : open_.entries()) {
    const GridCost g = nodes_.known(entry.id).g;
    if (g >= goal_g) continue;
    const GridCost lead = (goal_g - g) * kNoInflation;
    const GridCost h = grid_->heuristic(grid_->cell(entry.id), goal_);
    if (weight_ * h < lead) return weight_;
    if ((highest + 1) * h < lead) highest = (lead - 1) / h;
  }
  return static_cast<Inflation>(highest);
}

Inflation IncrementalAra::next_weight() const {
  return weight_ - std::min(schedule_.step, weight_ - kNoInflation);
}

}  // namespace chase::mts
