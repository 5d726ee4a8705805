#include "cpd/database/database.h"

#include <algorithm>
#include <array>
#include <utility>

#include "cpd/database/corner_queries.h"
#include "cpd/database/grid_batch.h"
#include "cpd/database/tables_access.h"
#include "cpd/grid/terrain.h"
#include "cpd/support/compiler.h"

namespace chase {
namespace {

Column column_of(const Tables& tables, Cell cell) { return tables.grid->index.column(cell); }

}  // namespace

Move Database::first_move(Cell from, Cell to) const noexcept {
  if (!tables().has_cell_rows) [[unlikely]]
    return first_move_by_corners(tables(), from, to);
  return with_lookup(
      tables(), [](auto lookup, auto... cells) { return lookup.first_move(cells...); }, from, to);
}

void Database::first_moves(std::span<const CellPair> pairs, std::span<Move> moves) const noexcept {
  pairs = pairs.first(std::min(pairs.size(), moves.size()));
  if (tables().has_cell_rows) {
    with_lookup(tables(), [&](auto lookup) { GridBatch(lookup).answer(pairs, moves.data()); });
  } else {
    std::ranges::transform(pairs, moves.begin(),
                           [&](const CellPair& pair) { return first_move(pair.from, pair.to); });
  }
}

bool Database::reachable(Cell from, Cell to) const noexcept {
  return tables().same_component(column_of(tables(), from), column_of(tables(), to));
}

Path Database::path(Cell from, Cell to) const& noexcept {
  return reachable(from, to) ? Path(tables(), from, to, tables().column_count()) : Path();
}

Waypoints Database::waypoints(Cell from, Cell to) const& noexcept {
  return reachable(from, to) ? Waypoints(tables(), {from, to, tables().column_count()})
                             : Waypoints();
}

std::optional<double> Database::distance(Cell from, Cell to) const noexcept {
  if (tables().distances) return indexed_length(tables(), from, to);
  if (!reachable(from, to)) return std::nullopt;
  if (tables().corner_rows) {
    const std::optional<PathLength> length = length_by_corners(tables(), from, to);
    return length ? std::optional(length->cost()) : std::nullopt;
  }
  const Map& grid_map = map();
  std::uint64_t total = 0;
  std::uint64_t diagonal = 0;
  Cell at = from;
  const auto add = [&](std::uint32_t /*index*/, Move move) {
    const Cell here = std::exchange(at, step(at, move));
    const bool costed = grid_map.has_terrain() && grid_map.contains(here) && grid_map.contains(at);
    const std::uint64_t factor = costed ? step_factor(grid_map, here, at) : 1;
    total += factor;
    diagonal += is_diagonal(move) ? factor : 0;
  };
  with_lookup(tables(), [&](auto lookup) { lookup.walk(from, to, tables().column_count(), add); });
  if (at != to) return std::nullopt;
  return cost_of(grid_map, {total - diagonal, diagonal});
}

const Map& Database::map() const noexcept { return tables().grid->map; }
Moves Database::moves() const noexcept { return tables().grid->moves; }

RowSet Database::rows() const noexcept {
  if (!tables().has_cell_rows) return RowSet::corners;
  return tables().corner_rows ? RowSet::all : RowSet::cells;
}

Cursor::Cursor(const Database& database, Cell at) noexcept : tables_(&tables_of(database)) {
  jump(at);
}

void Cursor::jump(Cell to) noexcept {
  at_ = to;
  if (!tables_->has_cell_rows) return;
  with_lookup(*tables_, [this](auto lookup) {
    column_ = lookup.column(at_);
    lookup.prefetch(column_);
  });
}

Move Cursor::step_toward(Cell target) noexcept {
  if (!tables_->has_cell_rows) [[unlikely]] {
    const Move move = first_move_by_corners(*tables_, at_, target);
    at_ = step(at_, move);
    return move;
  }
  const auto advance = [this](auto lookup, Cell to) {
    const Column column = lookup.column(to);
    if (!lookup.has_move(column_, column)) return Move::none;
    const Move move = lookup.move(column_, column, at_, to);
    // As in a walk, a branch lets the processor guess the next cell.
    if (move != heading_) [[unlikely]] {
      heading_ = move;
      CHASE_KEEP_BRANCH();
    }
    CHASE_RELOAD();  // or the compiler would use `move` below
    at_ = step(at_, heading_);
    column_ = lookup.column(at_);
    lookup.prefetch(column_);
    return move;
  };
  return with_lookup(*tables_, advance, target);
}

std::uint32_t detail::walk(const Tables& tables, Cell at, Cell goal, std::uint32_t& stop,
                           std::span<Move> steps) noexcept {
  if (tables.corner_rows) return walk_by_corners(tables, at, goal, stop, steps);
  const auto fill = [](auto lookup, Cell from, Cell to, std::span<Move> moves) {
    return lookup.walk(from, to, static_cast<std::uint32_t>(moves.size()),
                       [moves](std::uint32_t index, Move move) { moves[index] = move; });
  };
  return with_lookup(tables, fill, at, goal, steps);
}

std::uint32_t detail::find_waypoints(const Tables& tables, Course& course,
                                     std::span<Cell> found) noexcept {
  if (tables.corner_rows) return waypoints_by_corners(tables, course, found);
  std::uint32_t count = 0;
  // The goal needs a place too.
  const auto has_room = [&] { return count + 1 < found.size(); };
  while (course.steps_left > 0 && has_room()) {
    constexpr std::size_t kStepsATurn = 4;  // few enough that a step is seldom found twice
    std::array<Move, 192> moves{};
    const std::size_t most = std::min(
        {moves.size(), kStepsATurn * (found.size() - count), std::size_t{course.steps_left}});
    const std::uint32_t steps =
        walk(tables, course.at, course.goal, course.stop, {moves.data(), most});
    auto [at, goal, left, stop, last_move] = course;
    for (std::uint32_t i = 0; i < steps && has_room(); ++i, --left) {
      found[count] = at;
      count += moves[i] != std::exchange(last_move, moves[i]) ? 1 : 0;
      at = step(at, moves[i]);
    }
    if (at == goal) found[count++] = goal;
    course = {at, goal, steps == 0 || at == goal ? 0 : left, stop, last_move};
  }
  return count;
}

}  // namespace chase
