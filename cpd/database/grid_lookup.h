#pragma once

#include <bit>
#include <cstdint>

#include "cpd/database/instruction_sets.h"
#include "cpd/database/row_search.h"
#include "cpd/database/tables.h"
#include "cpd/support/compiler.h"

namespace chase {

/// The hot paths of a map's database. A lookup is only some dozens of instructions, so it pays to
/// compile them for each instruction set and move set, and apart for maps whose columns fit 16
/// bits.
template <class Isa, Moves kMoves, bool kNarrow>
class GridLookup {
 public:
  static constexpr unsigned kSymbolBits = kNarrow ? std::bit_width(symbol_count(kMoves) - 1) : 0;

  explicit GridLookup(const Tables& tables) : tables_(tables) {}

  const ColumnIndex& index() const { return tables_.grid->index; }
  auto search() const { return RowSearch<Isa, kSymbolBits>(tables_.rows); }
  Column column(Cell cell) const { return index().template column<kNarrow>(cell); }

  /// What a row holds for its own column and for other components is a wildcard, never an answer.
  bool has_move(Column source, Column target) const {
    return tables_.same_component(source, target) && source != target;
  }

  /// Both cells must be on the map.
  CHASE_INLINE Move move(Column source, Column target, Cell from, Cell to) const {
    const Symbol symbol = search().find(source, target);
    return kMovesBySector<kMoves>[Isa::sector(from, to)][symbol];
  }

  CHASE_INLINE Move first_move(Cell from, Cell to) const {
    const Column source = column(from);
    const Column target = column(to);
    if (!has_move(source, target)) [[unlikely]]
      return Move::none;
    return move(source, target, from, to);
  }

  /// Asks for the row of a column, if it is one.
  CHASE_INLINE void prefetch(Column source) const {
    if (source < tables_.column_count()) search().prefetch(search().start(source, 0));
  }

  /// Calls visit(index, move) for up to `most` steps toward a reachable goal, and counts them.
  template <class Visit>
  CHASE_INLINE std::uint32_t walk(Cell from, Cell goal, std::uint32_t most, Visit visit) const {
    if (index().mask_inside(from) == 0) return 0;
    const Column target = column(goal);
    const Column columns = tables_.column_count();
    const std::uint32_t places = index().place_count();
    std::uint32_t place = index().place(from);
    std::uint32_t place_stride = 0;
    std::int64_t at = packed(from);
    std::int64_t stride = 0;
    Move heading = Move::none;
    std::uint32_t steps = 0;
    for (; steps < most && place < places; ++steps) {
      const Column source = index().template read<kNarrow>(index().entry(place));
      if (source == target || source >= columns) break;
      const Move next = move(source, target, std::bit_cast<Cell>(at), goal);
      // A branch, so that the processor guesses "straight on" and starts the next lookup at once.
      if (next != heading) [[unlikely]] {
        heading = next;
        place_stride = index().place(step({}, next));
        stride = packed(step({}, next));
        CHASE_KEEP_BRANCH();
      }
      place += place_stride;
      at += stride;
      visit(steps, next);
    }
    return steps;
  }

 private:
  // Both coordinates in one register; sums of these are those of the cells.
  static std::int64_t packed(Cell cell) { return cell.y * (std::int64_t{1} << 32) + cell.x; }

  const Tables& tables_;
};

template <class Isa, class Query, class... Arguments>
CHASE_INLINE inline auto with_lookup_for(const Tables& tables, Query query,
                                         Arguments... arguments) {
  const bool eight = tables.grid->moves == Moves::eight;
  if (tables.grid->index.is_narrow()) {
    return eight ? Isa::run(query, GridLookup<Isa, Moves::eight, true>(tables), arguments...)
                 : Isa::run(query, GridLookup<Isa, Moves::four, true>(tables), arguments...);
  }
  return eight ? Isa::run(query, GridLookup<Isa, Moves::eight, false>(tables), arguments...)
               : Isa::run(query, GridLookup<Isa, Moves::four, false>(tables), arguments...);
}

/// Calls `query` with the GridLookup that suits the tables, and then `arguments`. Those stay in
/// registers, which a lambda's captures would not.
template <class Query, class... Arguments>
CHASE_INLINE inline auto with_lookup(const Tables& tables, Query query, Arguments... arguments) {
  if (tables.use_avx2) [[likely]]
    return with_lookup_for<Avx2>(tables, query, arguments...);
  return with_lookup_for<Portable>(tables, query, arguments...);
}

}  // namespace chase
