#include "cpd/search/astar.h"

namespace chase {

AStar::AStar(const SearchGrid& grid)
    : grid_(&grid), nodes_(grid.cell_count()), open_(grid.cell_count()) {}

inline void AStar::expand(CellId id, Cell goal) {
  const Cell cell = grid_->cell(id);
  const GridCost reached = nodes_.known(id).g;
  grid_->for_each_neighbour(id, [&](Move move, CellId neighbour) {
    Node& node = nodes_[neighbour];
    const GridCost g = reached + grid_->cost(id, move);
    if (g >= node.g) return;
    node.g = g;
    node.arrival = move;
    open_.push_or_lower(neighbour,
                        priority_of(*grid_, g, grid_->heuristic(step(cell, move), goal)));
  });
}

std::uint64_t AStar::search(Cell start, Cell goal) {
  nodes_.clear();
  open_.clear();
  nodes_[grid_->id(start)].g = 0;
  open_.push_or_lower(grid_->id(start), 0);
  const CellId last = grid_->id(goal);
  std::uint64_t expansions = 0;
  for (; !open_.empty() && open_.top().id != last; ++expansions) expand(open_.pop().id, goal);
  return expansions;
}

std::uint64_t AStar::find_path(Cell start, Cell goal, PlannedPath& path) {
  const std::uint64_t expansions = search(start, goal);
  path.trace(*grid_, nodes_, grid_->id(goal));
  return expansions;
}

bool AStar::append_canonical_path(Cell start, Cell goal, std::vector<Move>& moves) {
  // Searching backward, and on through the ties, gives each cell of every shortest path its exact
  // distance to the goal.
  search(goal, start);
  CellId at = grid_->id(start);
  const GridCost distance = nodes_[at].g;
  if (distance == kInfiniteCost) return false;
  const Priority longer = priority_of(*grid_, distance + 1, 0);
  while (!open_.empty() && open_.top().key < longer) expand(open_.pop().id, start);

  for (; at != grid_->id(goal); at = grid_->after(at, moves.back())) {
    Move lowest = Move::none;
    grid_->for_each_neighbour(at, [&](Move move, CellId neighbour) {
      if (nodes_[neighbour].g + grid_->cost(at, move) == nodes_[at].g)
        lowest = std::min(lowest, move);
    });
    moves.push_back(lowest);
  }
  return true;
}

}  // namespace chase
