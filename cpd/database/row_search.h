#pragma once

#include <cstddef>
#include <cstdint>

#include "cpd/database/rows.h"
#include "cpd/support/compiler.h"

namespace chase {

/// The search of one row for one column, part-way.
struct Probe {
  Column row;
  Column column;
  std::uint32_t head;   ///< The row's heads before this one are known not to lie past the column.
  std::uint32_t count;  ///< How many from there on are still in doubt.

  /// Whether it must be halved before one comparison of vectors can end it.
  bool is_long() const { return count > Rows::kWindow; }
};

/// Finds what a row holds at a column. `Isa` is one of instruction_sets.h. For a format without a
/// shift, `kSymbolBits` may give its symbol_bits, which saves steps.
template <class Isa, unsigned kSymbolBits = 0>
class RowSearch {
 public:
  explicit RowSearch(const Rows& rows) : rows_(rows) {}

  CHASE_INLINE Symbol find(Column row, Column column) const { return find(start(row, column)); }

  CHASE_INLINE Symbol find(Probe probe) const {
    CHASE_PREFETCH(tail_address(probe));  // so that it arrives with the heads
    if (probe.is_long()) [[unlikely]]
      shorten(probe);
    return symbol(run(probe));
  }

  /// The same for a probe that is often empty, which then waits for none of its row's heads.
  CHASE_INLINE Symbol find_narrowed(Probe probe) const {
    if (probe.is_long() || format().shift != 0) return find(probe);
    CHASE_PREFETCH(tail_address(probe));
    // Not by a branch, which would be guessed wrong. The first heads of all stay in the cache.
    const std::uint32_t window = probe.head & -static_cast<std::uint32_t>(probe.count != 0);
    return symbol(std::size_t{probe.head} + probe.row +
                  Isa::count_up_to(rows_.heads.data() + window, probe.count, key(probe)));
  }

  // The steps of find(), for a caller that has many searches under way.

  Probe start(Column row, Column column) const {
    const std::uint32_t* const ends = rows_.first_head.data() + row;
    return {row, column, ends[0], ends[1] - ends[0]};
  }

  void halve(Probe& probe) const {
    const std::uint32_t half = probe.count / 2;
    const bool passed = heads(probe)[half] <= key(probe);
    probe.head += (probe.count - half) & -static_cast<std::uint32_t>(passed);
    probe.count = half;
  }

  /// The number of the run that holds the column. The probe must not be long.
  CHASE_INLINE std::size_t run(const Probe& probe) const {
    std::size_t end =
        std::size_t{probe.head} + Isa::count_up_to(heads(probe), probe.count, key(probe));
    if constexpr (kSymbolBits == 0) {
      // Runs that share a head differ in their tails.
      while (end > rows_.first_head[probe.row] && rows_.heads[end - 1] == key(probe) &&
             starts_late(end + probe.row, probe.column)) {
        --end;
      }
    }
    return end + probe.row;
  }

  Symbol symbol(std::size_t run) const {
    return static_cast<Symbol>(tail_of(run) & low_bits(format().symbol_bits));
  }

  /// Asks for the cache line that start() reads. GCC drops a call of a function that only
  /// prefetches, unless it is always inlined.
  CHASE_INLINE void prefetch_start(Column row) const {
    CHASE_PREFETCH(rows_.first_head.data() + row);
  }

  /// The same for run() and symbol().
  CHASE_INLINE void prefetch(const Probe& probe) const {
    CHASE_PREFETCH(heads(probe));
    CHASE_PREFETCH(heads(probe) + Rows::kWindow - 1);
    CHASE_PREFETCH(tail_address(probe));
  }

 private:
  // Halves more often than most rows need, since a loop's end would be guessed wrong.
  CHASE_INLINE void shorten(Probe& probe) const {
    if (probe.count > 4 * Rows::kWindow) {
      prefetch_across<8>(probe);
      while (probe.count > 16 * Rows::kWindow) halve(probe);
      halve(probe);
      halve(probe);
    } else {
      prefetch_across<2>(probe);
    }
    halve(probe);
    halve(probe);
  }

  // So that halving does not wait for one cache line after another.
  template <std::uint32_t kParts>
  CHASE_INLINE void prefetch_across(const Probe& probe) const {
    for (std::uint32_t i = 0; i <= kParts; ++i) {
      Probe part = probe;
      part.head += probe.count / kParts * i;
      CHASE_PREFETCH(heads(part));
      if (i > 0 && i % 2 == 0) CHASE_PREFETCH(tail_address(part));
    }
  }

  RunFormat format() const { return kSymbolBits == 0 ? rows_.format : RunFormat{0, kSymbolBits}; }

  std::uint16_t key(const Probe& probe) const {
    return static_cast<std::uint16_t>(probe.column >> format().shift);
  }

  const std::uint16_t* heads(const Probe& probe) const { return rows_.heads.data() + probe.head; }

  const std::uint8_t* tail_address(const Probe& probe) const {
    return rows_.tails.data() + (std::size_t{probe.head} + probe.row) * format().tail_bits() / 8;
  }

  // With later runs' tails above it.
  std::uint64_t tail_of(std::size_t run) const {
    return bits_at(rows_.tails.data(), run * format().tail_bits());
  }

  bool starts_late(std::size_t run, Column column) const {
    const std::uint64_t low = low_bits(format().shift);
    return (tail_of(run) >> format().symbol_bits & low) > (column & low);
  }

  const Rows& rows_;
};

}  // namespace chase
