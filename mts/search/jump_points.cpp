#include "mts/search/jump_points.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace chase::mts {
namespace {

static_assert(std::endian::native == std::endian::little);

// The straight move that lies some right turns from another; or from a diagonal's left side.
Move turned(Move move, unsigned turns) {
  return static_cast<Move>((static_cast<unsigned>(move) + turns) % 4);
}

Move diagonal_right_of(Move straight) {
  return static_cast<Move>(static_cast<unsigned>(straight) + 4);
}

std::array<JumpLines, 4> lines_for(const SearchGrid& grid) {
  const Cell last = grid.cell(static_cast<CellId>(grid.cell_count() - 1));
  return {{{last, Move::north}, {last, Move::east}, {last, Move::south}, {last, Move::west}}};
}

}  // namespace

JumpLines::JumpLines(Cell last, Move along) {
  const Cell way = step({}, along);
  const bool rows = way.x != 0;
  const Place length = (rows ? last.x : last.y) + 1;
  const Place count = (rows ? last.y : last.x) + 1;
  line_ = (length / 8 + 1) * 8;  // whole bytes, and at least one blocked cell
  origin_ = line_ + (way.x + way.y < 0 ? length - 1 : 0);
  stride_x_ = rows ? way.x : line_;
  stride_y_ = rows ? line_ : way.y;
  bytes_.resize((count + 2) * line_ / 8 + sizeof(std::uint64_t));
}

void JumpLines::set_open(Cell cell, bool open) {
  const Place place = place_of(cell);
  const unsigned bit = 1U << (place & 7);
  std::uint8_t& byte = bytes_[place >> 3];
  byte = static_cast<std::uint8_t>(open ? byte | bit : byte & ~bit);
}

// At least 57 of them.
inline std::uint64_t JumpLines::bits_from(Place place) const {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes_.data() + (place >> 3), sizeof word);
  return word >> (place & 7);
}

inline std::int32_t JumpLines::jump(Place from, Place goal) const {
  constexpr int kBlock = 56;
  constexpr std::uint64_t kAhead = ((std::uint64_t{1} << kBlock) - 1) << 1;
  for (Place at = from;; at += kBlock) {
    const std::uint64_t open = bits_from(at);
    const std::uint64_t one = bits_from(at - line_);
    const std::uint64_t other = bits_from(at + line_);
    const std::uint64_t stops = (~open | (one & ~(one << 1)) | (other & ~(other << 1))) & kAhead;
    if (stops == 0) continue;
    const int first = std::countr_zero(stops);
    const Place steps = at + first - from;
    if (static_cast<std::size_t>(goal - from - 1) < static_cast<std::size_t>(steps)) {
      return static_cast<std::int32_t>(goal - from);
    }
    return (open >> first & 1) != 0 ? static_cast<std::int32_t>(steps) : 0;
  }
}

JumpPointSearch::JumpPointSearch(const SearchGrid& grid)
    : lines_(lines_for(grid)), nodes_(grid.cell_count()), open_(grid.cell_count()) {
  read(grid);
}

void JumpPointSearch::read(const SearchGrid& grid) {
  for (CellId id = 0; id < grid.cell_count(); ++id) notice(grid, id);
}

void JumpPointSearch::notice(const SearchGrid& grid, CellId changed) {
  const Cell cell = grid.cell(changed);
  const bool open = !grid.blocked(changed);
  for (JumpLines& lines : lines_) lines.set_open(cell, open);
}

void JumpPointSearch::reach(const Origin& from, Move move, std::int32_t steps) {
  const Cell way = step({}, move);
  const Cell cell{from.cell.x + steps * way.x, from.cell.y + steps * way.y};
  const GridCost g = from.g + steps * grid_->cost(move);
  Node& node = nodes_[grid_->id(cell)];
  if (g >= node.g) return;
  node.g = g;
  node.parent = from.parent;
  node.sweep = from.sweep;
  node.arrival = move;
  open_.push_or_lower(grid_->id(cell), priority_of(*grid_, g, grid_->heuristic(cell, goal_)));
}

inline void JumpPointSearch::jump(const Origin& from, Move move) {
  const std::int32_t steps = lines(move).jump(lines(move).place_of(from.cell),
                                              goal_places_[static_cast<std::size_t>(move)]);
  if (steps > 0) reach(from, move, steps);
}

// Walks as far as it can, and jumps off to both sides from each cell.
void JumpPointSearch::sweep(Origin from, Move move) {
  const Move left = turned(move, is_diagonal(move) ? 0 : 3);
  const Move right = turned(move, 1);
  from.sweep = move;
  for (CellId id = from.parent; contains(grid_->legal_moves(id), move);) {
    id = grid_->after(id, move);
    from.cell = step(from.cell, move);
    from.g += grid_->cost(move);
    if (from.cell == goal_) {
      reach(from, move, 0);
      return;
    }
    jump(from, left);
    jump(from, right);
  }
}

// Straight on, and round the end of a wall on either side.
inline unsigned JumpPointSearch::onward_moves(CellId id, Move arrival) const {
  const unsigned legal = grid_->legal_moves(id);
  if (arrival == Move::none) return legal;
  const unsigned new_sides = legal & ~unsigned{grid_->legal_moves(grid_->before(id, arrival))};
  unsigned onward = mask_of(arrival);
  if (const Move right = turned(arrival, 1); (new_sides & mask_of(right)) != 0) {
    onward |= mask_of(right) | mask_of(diagonal_right_of(arrival));
  }
  if (const Move left = turned(arrival, 3); (new_sides & mask_of(left)) != 0) {
    onward |= mask_of(left) | mask_of(diagonal_right_of(left));
  }
  return onward & legal;
}

inline void JumpPointSearch::expand(CellId id) {
  const Node& node = nodes_.known(id);
  const Origin from{id, grid_->cell(id), node.g, Move::none};
  for (unsigned left = onward_moves(id, node.arrival); left != 0; left &= left - 1) {
    const auto move = static_cast<Move>(std::countr_zero(left));
    if (grid_->moves() == Moves::eight ? is_diagonal(move) : step({}, move).x == 0) {
      sweep(from, move);
    } else {
      jump(from, move);
    }
  }
}

std::uint64_t JumpPointSearch::find_path(const SearchGrid& grid, Cell start, Cell goal,
                                         std::vector<Cell>& path) {
  path.clear();
  if (start == goal || grid.blocked(grid.id(goal))) return 0;
  grid_ = &grid;
  goal_ = goal;
  for (std::size_t i = 0; i < lines_.size(); ++i) goal_places_[i] = lines_[i].place_of(goal);
  nodes_.clear();
  open_.clear();
  nodes_[grid.id(start)].g = 0;
  open_.push_or_lower(grid.id(start), 0);
  std::uint64_t expansions = 0;
  for (; !open_.empty() && open_.top().id != grid.id(goal); ++expansions) expand(open_.pop().id);
  if (!open_.empty()) trace(start, path);
  return expansions;
}

void JumpPointSearch::trace(Cell start, std::vector<Cell>& path) const {
  path.push_back(goal_);
  for (Cell at = goal_; at != start;) {
    const Node& node = nodes_.known(grid_->id(at));
    const Cell parent = grid_->cell(node.parent);
    const Cell sweep = step({}, node.sweep);
    const auto on_sweep = [&] {
      return node.sweep != Move::none && (at.x - parent.x) * sweep.y == (at.y - parent.y) * sweep.x;
    };
    while (at != parent) {
      at = step(at, opposite(on_sweep() ? node.sweep : node.arrival));
      path.push_back(at);
    }
  }
  std::ranges::reverse(path);
}

}  // namespace chase::mts
