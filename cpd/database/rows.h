#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "cpd/graph/symbols.h"
#include "cpd/support/bits.h"
#include "cpd/support/index_range.h"
#include "cpd/support/shared_array.h"

namespace chase {

/// A node's place in the order that rows are compressed in. Rows stand in the same order.
using Column = std::uint32_t;

/// A stretch of columns with one symbol. A row's first run starts at 0.
struct Run {
  Column start;
  Symbol symbol;
};

/// A run is stored in two parts. Its head is the top 16 bits of its start, so that one comparison
/// of vectors searches a row. Its tail is the rest of the start above the symbol, in no more bits
/// than they need.
struct RunFormat {
  std::uint32_t shift = 0;  ///< The bits of a start that are in the tail.
  std::uint32_t symbol_bits = 0;

  static RunFormat fitting(std::size_t columns, Symbol symbols) {
    const auto width = [](std::size_t count) {
      return static_cast<std::uint32_t>(std::bit_width(std::max<std::size_t>(count, 2) - 1));
    };
    return {std::max(width(columns), 16U) - 16, width(symbols)};
  }

  std::uint32_t tail_bits() const { return shift + symbol_bits; }

  friend bool operator==(RunFormat, RunFormat) = default;
};

/// Where a row is stored. Its first run starts at 0, and so has a tail but no head.
struct RowPlace {
  std::uint32_t first_head;
  std::uint32_t head_count;
  std::uint64_t first_tail;

  std::uint32_t run_count() const { return head_count + 1; }
};

/// Run-length compressed rows: the heart of every database. A lookup stays in bounds whatever the
/// heads and tails hold, so they need no check when a file is opened.
struct Rows {
  static constexpr std::uint32_t kWindow = 32;  ///< Heads compared at once, and so their padding.

  RunFormat format{};
  SharedArray<std::uint32_t> first_head{};  ///< Of each row, and the end of the last.
  SharedArray<std::uint16_t> heads{};
  SharedArray<std::uint8_t> tails{};

  static std::size_t tail_bytes(RunFormat format, std::size_t runs) {
    return runs * format.tail_bits() / 8 + sizeof(std::uint64_t);  // bits_at() reads ahead
  }

  std::uint32_t row_count() const { return static_cast<std::uint32_t>(first_head.size() - 1); }
  std::uint64_t runs_before(Column row) const { return std::uint64_t{first_head[row]} + row; }
  std::uint64_t run_count() const { return runs_before(row_count()); }

  RowPlace place(std::size_t row) const {
    return {first_head[row], first_head[row + 1] - first_head[row], first_head[row] + row};
  }

  Run run(RowPlace row, std::uint32_t index) const {
    const Column head = index == 0 ? 0 : heads[row.first_head + index - 1];
    const std::uint64_t tail =
        bits_at(tails.data(), (row.first_tail + index) * format.tail_bits()) &
        low_bits(format.tail_bits());
    return {head << format.shift | static_cast<Column>(tail >> format.symbol_bits),
            static_cast<Symbol>(tail & low_bits(format.symbol_bits))};
  }

  std::size_t memory_bytes() const {
    return first_head.size_bytes() + heads.size_bytes() + tails.size_bytes();
  }

  friend bool operator==(const Rows&, const Rows&) = default;
};

}  // namespace chase
