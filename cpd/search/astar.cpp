#include "cpd/search/astar.h"

#include "cpd/search/priority.h"

namespace chase {

inline void AStar::expand(const SearchGrid& grid, CellId id, Cell goal) {
  const Cell cell = grid.cell(id);
  const GridCost reached = nodes_.known(id).g;
  grid.for_each_neighbour(id, [&](Move move, CellId neighbour) {
    Node& node = nodes_[neighbour];
    const GridCost g = reached + grid.cost(id, move);
    if (g >= node.g) return;
    node.g = g;
    node.arrival = move;
    open_.push_or_lower(neighbour, priority_of(grid, g, grid.heuristic(step(cell, move), goal)));
  });
}

std::uint64_t AStar::search(const SearchGrid& grid, Cell start, Cell goal) {
  nodes_.clear();
  open_.clear();
  nodes_[grid.id(start)].g = 0;
  open_.push_or_lower(grid.id(start), 0);
  const CellId last = grid.id(goal);
  std::uint64_t expansions = 0;
  for (; !open_.empty() && open_.top().id != last; ++expansions) expand(grid, open_.pop().id, goal);
  return expansions;
}

std::uint64_t AStar::find_path(const SearchGrid& grid, Cell start, Cell goal, PlannedPath& path) {
  const std::uint64_t expansions = search(grid, start, goal);
  path.trace(grid, nodes_, grid.id(goal));
  return expansions;
}

bool AStar::append_canonical_path(const SearchGrid& grid, Cell start, Cell goal,
                                  std::vector<Move>& moves) {
  // Searching backward, and on through the ties, gives each cell of every shortest path its exact
  // distance to the goal.
  search(grid, goal, start);
  CellId at = grid.id(start);
  const GridCost distance = nodes_[at].g;
  if (distance == kInfiniteCost) return false;
  const Priority longer = priority_of(grid, distance + 1, 0);
  while (!open_.empty() && open_.top().key < longer) expand(grid, open_.pop().id, start);

  for (; at != grid.id(goal); at = grid.after(at, moves.back())) {
    Move lowest = Move::none;
    grid.for_each_neighbour(at, [&](Move move, CellId neighbour) {
      if (nodes_[neighbour].g + grid.cost(at, move) == nodes_[at].g)
        lowest = std::min(lowest, move);
    });
    moves.push_back(lowest);
  }
  return true;
}

}  // namespace chase
