#include "cpd/search/cpd_search.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "cpd/search/affects_path.h"

namespace chase {
namespace {

// The steps to walk before asking the index. A walk measures every cell that it passes, and both
// cost what they miss in the cache, so it pays where the rows are far smaller than the index.
std::size_t longest_walk(const Database& paths) {
  if (paths.distance_index_bytes() == 0) return paths.map().cell_count();
  return std::min<std::size_t>(paths.distance_index_bytes() / (4 * paths.memory_bytes()), 8);
}

}  // namespace

CpdSearch::CpdSearch(Database paths, bool reuse)
    : paths_(std::move(paths)),
      reuse_(reuse),
      longest_walk_(longest_walk(paths_)),
      nodes_(paths_.map().cell_count()),
      open_(paths_.map().cell_count()),
      stack_(paths_.map().cell_count()),
      expanded_(paths_.map().cell_count()),
      moves_(paths_.map().cell_count()),
      trail_(paths_.map().cell_count()) {}

void CpdSearch::notice(const SearchGrid& grid, CellId changed, bool cheaper) {
  if (cheaper) forget();
  if (grid_ == nullptr) return;
  if (affects_path(grid, changed, [&](CellId id) { return trail_.holds(id); })) {
    trail_is_spoilt_ = true;
  }
}

void CpdSearch::start_from(const SearchGrid& grid, Cell start) {
  const CellId id = grid.id(start);
  if (grid_ != nullptr && trail_.holds(id)) {
    moved_ += trail_.cost_to(id);
    trail_.start_at(id);
  } else {
    forgotten_ = stamp_;
    moved_ = 0;
    trail_is_spoilt_ = true;
  }
  if (std::exchange(trail_is_spoilt_, false)) trail_.restart(id);
  grid_ = &grid;
  start_ = start;
}

inline CpdSearch::Node& CpdSearch::visit(CellId id) {
  Node& node = nodes_[id];
  if (node.stamp != stamp_) {
    node = {.floor = std::max(node.stamp > forgotten_ ? node.floor : 0, moved_), .stamp = stamp_};
  }
  return node;
}

// Unless its turn could never come. Ties go to the cell nearer the start.
inline void CpdSearch::enqueue(CellId id) {
  const Node& node = nodes_[id];
  const GridCost f = node.g + estimate(node);
  if (f < best_.cost) open_.push_or_lower(id, {f, node.floor});
}

inline void CpdSearch::teach(CellId id, GridCost distance) {
  Node& node = visit(id);
  node.floor = std::max(node.floor, distance + moved_);
}

inline void CpdSearch::measure(CellId id, GridCost distance) {
  Node& node = visit(id);
  node.ceiling = distance;
  node.measured = true;
}

inline void CpdSearch::offer(Incumbent path) {
  if (path.cost < best_.cost) best_ = path;
}

inline void CpdSearch::reach(CellId id, GridCost g, Move onward, GridCost floor, GridCost ceiling) {
  Node& node = visit(id);
  node.ceiling = std::min(node.ceiling, ceiling);
  if (g >= node.g) return;
  const bool is_new = node.g == kInfiniteCost;
  node.g = g;
  node.onward = onward;
  if (trail_.holds(id)) {
    offer({g + trail_.cost_to(id), id});
    return;
  }
  if (is_new) {
    node.floor = std::max(node.floor, floor);
    node.stacked = g + estimate(node) <= level_;
    if (node.stacked) stack_.push_back(id);
  }
  if (!node.stacked) enqueue(id);
}

inline GridCost CpdSearch::look_up(Cell from) const {
  return grid_->cost_of_length(paths_.distance(from, start_).value_or(0));
}

// Walks only as far as a cell that this search has measured, or until the index is quicker, and
// measures every cell on the way.
GridCost CpdSearch::walk_to_start(CellId from) {
  std::size_t count = 0;
  CellId id = from;
  for (Cursor cursor(paths_, grid_->cell(id)); !visit(id).measured;) {
    if (count == longest_walk_) {
      measure(id, look_up(cursor.position()));
      break;
    }
    const Move move = cursor.step_toward(start_);
    if (move == Move::none) return 0;
    moves_[count++] = move;
    id = grid_->after(id, move);
  }
  GridCost cost = nodes_[id].ceiling;
  while (count > 0) {
    const Move move = moves_[--count];
    id = grid_->before(id, move);
    cost += grid_->cost(move);
    measure(id, cost);
  }
  return cost;
}

// A step changes a distance by no more than its cost, so a cell's neighbours often settle its own.
inline void CpdSearch::consult_neighbours(CellId id) {
  Node& node = nodes_[id];
  grid_->for_each_neighbour(id, [&](Move move, CellId neighbour) {
    const Node& other = visit(neighbour);
    node.floor = std::max(node.floor, other.floor - std::min(other.floor, grid_->cost(id, move)));
    node.ceiling = std::min(node.ceiling, other.ceiling + grid_->cost(move));
  });
}

// Only for a cell whose turn has come, since most never get one. Says whether it rose.
inline bool CpdSearch::raise_estimate(CellId id) {
  Node& node = nodes_[id];
  const GridCost before = estimate(node);
  if (before >= node.ceiling) return false;
  consult_neighbours(id);
  if (estimate(node) > before) return true;
  if (before >= node.ceiling) return false;
  if (!node.measured) measure(id, longest_walk_ > 0 ? walk_to_start(id) : look_up(grid_->cell(id)));
  teach(id, node.ceiling);
  return estimate(node) > before;
}

// None once the best path is proved, or nothing is left.
inline std::optional<CellId> CpdSearch::next_to_expand() {
  for (;;) {
    if (stack_.size() == 0) {
      if (open_.empty()) return std::nullopt;
      level_ = std::max(level_, open_.top().key.first);
    }
    if (level_ >= best_.cost) return std::nullopt;
    const CellId id = stack_.size() > 0 ? stack_.pop_back() : open_.pop().id;
    nodes_[id].stacked = false;
    if (!raise_estimate(id)) return id;
    enqueue(id);
  }
}

inline void CpdSearch::expand(CellId id) {
  Node& node = nodes_[id];
  if (!node.expanded) expanded_.push_back(id);
  node.expanded = true;
  if (!reuse_) {
    probe(id);
    if (best_.cost <= node.g + estimate(node)) return;
  }
  grid_->for_each_predecessor(id, [&](Move move, CellId origin) {
    const GridCost cost = grid_->cost(origin, move);
    reach(origin, node.g + cost, move, node.floor - std::min(node.floor, cost),
          node.ceiling + grid_->cost(move));
  });
}

// Follows the database from a cell toward the start, and offers that path if it is open.
void CpdSearch::probe(CellId joint) {
  GridCost cost = nodes_[joint].g;
  CellId id = joint;
  for (Cursor cursor(paths_, grid_->cell(joint)); !trail_.holds(id);) {
    if (std::exchange(visit(id).probed, true)) return;
    const Move back = cursor.step_toward(start_);
    if (back == Move::none) return;
    id = grid_->after(id, back);
    if (!contains(grid_->legal_moves(id), opposite(back))) return;
    cost += grid_->cost(id, opposite(back));
  }
  offer({cost + trail_.cost_to(id), joint});
}

void CpdSearch::splice() {
  std::size_t count = 0;
  CellId id = best_.joint;
  for (Cursor cursor(paths_, grid_->cell(id)); !trail_.holds(id);) {
    const Move back = cursor.step_toward(start_);
    moves_[count++] = opposite(back);
    id = grid_->after(id, back);
  }
  trail_.end_at(id);
  const auto extend = [&](Move move) {
    trail_.extend(*grid_, move);
    id = grid_->after(id, move);
    if (reuse_ && trail_is_shortest_) teach(id, trail_.cost_to(id));
  };
  while (count > 0) extend(moves_[--count]);
  while (nodes_[id].onward != Move::none) extend(nodes_[id].onward);
}

void CpdSearch::begin_search() {
  if (!reuse_ || !trail_is_shortest_) trail_.restart(trail_.front());
  if (stamp_ == std::numeric_limits<std::uint32_t>::max()) {
    std::ranges::fill(nodes_, Node{});
    stamp_ = forgotten_ = 0;
  }
  if (!reuse_) forgotten_ = stamp_;
  ++stamp_;
  open_.clear();
  stack_.clear();
  level_ = 0;
  expanded_.clear();
  measure(trail_.front(), 0);
  best_ = {};
}

std::uint64_t CpdSearch::search(Cell goal, const Interrupt& interrupt) {
  begin_search();
  reach(grid_->id(goal), 0, Move::none, 0, kInfiniteCost);

  std::uint64_t expansions = 0;
  // Reading a clock costs as much as an expansion.
  const auto interrupted = [&] {
    return best_.cost != kInfiniteCost && expansions % 8 == 0 && interrupt && interrupt(expansions);
  };
  std::optional<CellId> next = next_to_expand();
  for (; next && !interrupted(); next = next_to_expand()) {
    ++expansions;
    expand(*next);
  }
  if (best_.cost == kInfiniteCost) {
    trail_.end_at(trail_.front());
    return expansions;
  }
  trail_is_shortest_ = !next;
  splice();
  if (reuse_ && trail_is_shortest_) {
    for (const CellId id : expanded_) teach(id, best_.cost - nodes_[id].g);
  }
  return expansions;
}

}  // namespace chase
