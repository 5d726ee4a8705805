#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <span>

#include "cpd/grid/cell.h"

namespace chase {

/// A move set. With eight, a diagonal costs the square root of 2 and cuts no corner.
enum class Moves : std::uint8_t { four = 4, eight = 8 };

/// One step; north is up, toward row 0. Database files store these values.
enum class Move : std::uint8_t {
  north,
  east,
  south,
  west,
  north_east,
  south_east,
  south_west,
  north_west,
  none
};

/// A set of moves: bit `i` stands for the move with value `i`.
using MoveMask = std::uint8_t;

inline constexpr std::array kAllMoves{Move::north,      Move::east,       Move::south,
                                      Move::west,       Move::north_east, Move::south_east,
                                      Move::south_west, Move::north_west};

constexpr std::span<const Move> moves_of(Moves moves) {
  return {kAllMoves.data(), static_cast<std::size_t>(moves)};
}

constexpr bool contains(MoveMask mask, Move move) {
  return move < Move::none && (mask >> static_cast<unsigned>(move) & 1) != 0;
}

constexpr bool is_diagonal(Move move) { return move >= Move::north_east && move < Move::none; }

namespace detail {
/// What each move adds to a cell, by the move's value.
inline constexpr std::array<Cell, 9> kMoveOffsets{
    {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}, {0, 0}}};
}  // namespace detail

/// Where a move leads. Move::none stays.
constexpr Cell step(Cell from, Move move) {
  const Cell offset = detail::kMoveOffsets[static_cast<std::size_t>(move)];
  return {from.x + offset.x, from.y + offset.y};
}

/// The length of a walk, kept in whole steps so that no rounding builds up.
struct PathLength {
  std::uint64_t straight = 0;
  std::uint64_t diagonal = 0;

  constexpr void add(Move move) {
    straight += move < Move::north_east ? 1 : 0;
    diagonal += is_diagonal(move) ? 1 : 0;
  }
  constexpr std::uint64_t steps() const { return straight + diagonal; }
  constexpr double cost() const {
    return static_cast<double>(straight) + std::numbers::sqrt2 * static_cast<double>(diagonal);
  }
};

}  // namespace chase
