#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "cpd/database/database.h"
#include "cpd/database/grid_lookup.h"
#include "cpd/support/compiler.h"

namespace chase {

/// First moves for many pairs, a group and a step at a time. Each step reads what the last asked
/// for, and asks for what the next will read, so that none waits for memory.
template <class Isa, Moves kMoves, bool kNarrow>
class GridBatch {
 public:
  explicit GridBatch(GridLookup<Isa, kMoves, kNarrow> lookup) : lookup_(lookup) {}

  CHASE_INLINE void answer(std::span<const CellPair> pairs, Move* moves) {
    constexpr std::size_t kPairsALine = 64 / sizeof(CellPair);
    while (!pairs.empty()) {
      const std::size_t size = std::min(kGroup, pairs.size());
      for (std::size_t i = size; i < std::min(2 * kGroup, pairs.size()); i += kPairsALine)
        CHASE_PREFETCH(&pairs[i]);
      find_places(pairs.first(size));
      find_entries(size);
      read_columns(size);
      shorten(start_probes(size));
      read_moves({moves, size});
      moves += size;
      pairs = pairs.subspan(size);
    }
  }

 private:
  static constexpr std::size_t kGroup = 64;  // a bit for each fits one word

  // The compiler makes vector code of this. A pair that leaves the map becomes one of equal cells.
  CHASE_INLINE void find_places(std::span<const CellPair> pairs) {
    const ColumnIndex& index = lookup_.index();
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Cell from{pairs[i].from.x, pairs[i].from.y};
      const Cell to{pairs[i].to.x, pairs[i].to.y};
      const std::uint32_t inside = index.mask_inside(from) & index.mask_inside(to);
      sectors_[i] = sector_of(from, to);
      sources_[i] = index.place(from) & inside;
      targets_[i] = index.place(to) & inside;
    }
  }

  CHASE_INLINE void find_entries(std::size_t size) {
    const ColumnIndex& index = lookup_.index();
    for (std::size_t i = 0; i < size; ++i) {
      sources_[i] = index.entry(sources_[i]);
      targets_[i] = index.entry(targets_[i]);
      CHASE_PREFETCH(index.address<kNarrow>(sources_[i]));
      CHASE_PREFETCH(index.address<kNarrow>(targets_[i]));
    }
  }

  CHASE_INLINE void read_columns(std::size_t size) {
    const ColumnIndex& index = lookup_.index();
    for (std::size_t i = 0; i < size; ++i) {
      Column source = index.read<kNarrow>(sources_[i]);
      const Column target = index.read<kNarrow>(targets_[i]);
      if (!lookup_.has_move(source, target)) [[unlikely]] {
        source = 0;
        sectors_[i] = kNoSector;
      }
      probes_[i].row = source;
      probes_[i].column = target;
      lookup_.search().prefetch_start(source);
    }
  }

  // Gives a bit for each probe that is long.
  CHASE_INLINE std::uint64_t start_probes(std::size_t size) {
    const auto search = lookup_.search();
    std::uint64_t long_ones = 0;
    for (std::size_t i = size; i-- > 0;) {
      probes_[i] = search.start(probes_[i].row, probes_[i].column);
      search.prefetch(probes_[i]);
      long_ones = 2 * long_ones + (probes_[i].is_long() ? 1 : 0);
    }
    return long_ones;
  }

  CHASE_INLINE void shorten(std::uint64_t long_ones) {
    const auto search = lookup_.search();
    while (long_ones != 0) {
      for (std::uint64_t rest = std::exchange(long_ones, 0); rest != 0; rest &= rest - 1) {
        const int i = std::countr_zero(rest);
        search.halve(probes_[i]);
        search.prefetch(probes_[i]);
        long_ones |= std::uint64_t{probes_[i].is_long()} << i;
      }
    }
  }

  CHASE_INLINE void read_moves(std::span<Move> moves) const {
    const auto search = lookup_.search();
    std::array<std::size_t, kGroup> runs;
    for (std::size_t i = 0; i < moves.size(); ++i) runs[i] = search.run(probes_[i]);
    for (std::size_t i = 0; i < moves.size(); ++i)
      moves[i] = kMovesBySector<kMoves>[sectors_[i]][search.symbol(runs[i])];
  }

  GridLookup<Isa, kMoves, kNarrow> lookup_;
  std::array<std::uint32_t, kGroup> sectors_;
  std::array<std::uint32_t, kGroup> sources_;  // a cell's place, and then its entry
  std::array<std::uint32_t, kGroup> targets_;
  std::array<Probe, kGroup> probes_;
};

}  // namespace chase
