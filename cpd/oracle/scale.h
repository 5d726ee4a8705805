#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numeric>

#if defined(_MSC_VER) && !defined(__SIZEOF_INT128__)
#include <__msvc_int128.hpp>
#endif

#include "cpd/grid/moves.h"

// Costs as whole numbers that rank paths exactly as their true costs do, ties included.
namespace chase::oracle {

/// Wide enough for the dearest path of the largest map.
#if defined(_MSC_VER) && !defined(__SIZEOF_INT128__)
using Widest = std::_Signed128;
#else
__extension__ using Widest = __int128;
#endif

/// Stands for "no path". Two of them still add up without overflow.
template <class W>
inline constexpr W kNoPath = (W{1} << (8 * sizeof(W) - (W(-1) < W{0} ? 2 : 1))) - 1;

/// Weights are multiples of this, which leaves room to carry a first move's rank along a path.
inline constexpr int kRanks = 8;

/// What is known of all the costs that cells have had, in hundredths.
class CostRange {
 public:
  void include(std::uint32_t percent) {
    unit_ = std::gcd(unit_, percent + (dearest_ == 0 ? percent : dearest_));
    cheapest_ = std::min(cheapest_, percent);
    dearest_ = std::max(dearest_, percent);
  }

  /// It divides the sum of any two.
  std::uint32_t unit() const { return unit_; }
  std::uint32_t cheapest() const { return cheapest_; }
  std::uint32_t dearest() const { return dearest_; }

  friend bool operator==(const CostRange&, const CostRange&) = default;

 private:
  std::uint32_t unit_ = 0;
  std::uint32_t cheapest_ = ~0U;
  std::uint32_t dearest_ = 0;
};

/// The square root of 2 is taken as one of its convergents, diagonal / straight. Two paths are then
/// ranked wrongly only if one has `straight` units of diagonal steps, and the convergent is so fine
/// that such a path weighs more than kNoPath.
template <class W>
class Scale {
 public:
  Scale(Moves moves, const CostRange& costs) : costs_(costs), eight_(moves == Moves::eight) {
    while (eight_ && straight_ <= kNoPath<W> / kRanks / diagonal_) {
      const W next = straight_ + diagonal_;
      diagonal_ = next + straight_;
      straight_ = next;
    }
    if (!holds_steps()) return;
    least_straight_ = weight(Move::north, 2 * costs.cheapest());
    least_diagonal_ = eight_ ? weight(Move::north_east, 2 * costs.cheapest()) : 2 * least_straight_;
    most_steps_ = static_cast<std::int32_t>(
        std::min<W>(kNoPath<W> / least_diagonal_, std::numeric_limits<std::int32_t>::max()));
  }

  /// Whether the dearest step is far from overflowing. Nothing else may be asked otherwise.
  bool holds_steps() const {
    return W(2 * costs_.dearest() / costs_.unit()) < kNoPath<W> / 4 / kRanks / diagonal_;
  }

  /// Whether nothing overflows if no half of a path outweighs `half` by more than a step.
  bool holds(W half) const {
    return half < kNoPath<W> / 2 - weight(Move::north_east, 2 * costs_.dearest());
  }

  std::uint32_t unit() const { return costs_.unit(); }

  /// Of a step, from its TileGrid::factor().
  W weight(Move move, std::uint32_t factor) const {
    return (is_diagonal(move) ? diagonal_ : straight_) * kRanks * W(factor / costs_.unit());
  }

  /// No path between the cells weighs less. It is at most kNoPath.
  W lower_bound(Cell a, Cell b) const {
    const std::int32_t across = std::min(std::abs(a.x - b.x), most_steps_);
    const std::int32_t down = std::min(std::abs(a.y - b.y), most_steps_);
    return W(std::abs(across - down)) * least_straight_ +
           W(std::min(across, down)) * least_diagonal_;
  }

  /// The sums of the factors of a path's straight and diagonal steps.
  PathLength factors(W weight) const {
    const Widest whole = weight / kRanks;
    // Modulo `straight`, the square of `diagonal` is 1 or -1.
    const Widest sign = Widest{diagonal_} * diagonal_ % straight_;
    const Widest diagonals = whole % straight_ * diagonal_ % straight_ * sign % straight_;
    const Widest straights = (whole - diagonals * diagonal_) / straight_;
    return {static_cast<std::uint64_t>(straights) * unit(),
            static_cast<std::uint64_t>(diagonals) * unit()};
  }

 private:
  CostRange costs_;
  bool eight_;
  W straight_ = 1;
  W diagonal_ = 1;
  W least_straight_ = 0;
  W least_diagonal_ = 0;
  std::int32_t most_steps_ = 0;
};

}  // namespace chase::oracle
