#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>

namespace chase {

/// A place on a map: column, then row, from 0 at the top left.
struct Cell {
  std::int32_t x = 0;
  std::int32_t y = 0;

  friend constexpr bool operator==(Cell, Cell) = default;

  /// Row by row.
  friend constexpr std::strong_ordering operator<=>(Cell a, Cell b) {
    return a.y != b.y ? a.y <=> b.y : a.x <=> b.x;
  }
};

/// Writes "X,Y".
std::ostream& operator<<(std::ostream& out, Cell cell);

}  // namespace chase

template <>
struct std::hash<chase::Cell> {
  std::size_t operator()(chase::Cell cell) const noexcept {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const std::uint64_t mixed = (std::uint64_t{static_cast<std::uint32_t>(cell.y)} << 32 |
                                 static_cast<std::uint32_t>(cell.x)) *
                                kGoldenRatio;
    return static_cast<std::size_t>(mixed ^ mixed >> 32);
  }
};
