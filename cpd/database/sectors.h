#pragma once

#include <array>
#include <cstdint>

#include "cpd/graph/symbols.h"

// A sector numbers a direction so that each rule suggests one move for all that share a number.
// Finding it takes no branch and does not wait for the search of a row; one table does the rest.
namespace chase {

inline constexpr std::size_t kSectorCount = 256;

/// No direction has this number, so every symbol there is Move::none.
inline constexpr std::uint32_t kNoSector = 0xfc;

/// Its bits say whether the target's distance on each axis is more than 0, 1 and 2 times that on
/// the other, and then give the signs.
constexpr std::uint32_t sector_of(Cell from, Cell to) {
  // Unsigned, since a batch asks about cells far off the map too.
  const std::uint32_t dx = static_cast<std::uint32_t>(to.x) - from.x;
  const std::uint32_t dy = static_cast<std::uint32_t>(to.y) - from.y;
  const std::uint32_t across = dx >> 31 != 0 ? -dx : dx;
  const std::uint32_t down = dy >> 31 != 0 ? -dy : dy;
  const auto signs = [](std::uint32_t x, std::uint32_t y) { return (x >> 31) + 2 * (y >> 31); };
  return signs(-across, -down) | signs(down - across, across - down) << 2 |
         signs(2 * down - across, 2 * across - down) << 4 | signs(dx, dy) << 6;
}

/// The move of each symbol below 16, by sector.
template <Moves kMoves>
inline constexpr auto kMovesBySector = [] {
  std::array<std::array<Move, 16>, kSectorCount> table{};
  for (auto& moves : table) moves.fill(Move::none);
  for (std::int32_t dy = -3; dy <= 3; ++dy) {
    for (std::int32_t dx = -3; dx <= 3; ++dx) {
      Move* next = table[sector_of({}, {dx, dy})].data();
      for (const Move move : moves_of(kMoves)) *next++ = move;
      for (const Rule& rule : rules_of(kMoves)) *next++ = suggested_move(rule, dx, dy);
    }
  }
  return table;
}();

}  // namespace chase
