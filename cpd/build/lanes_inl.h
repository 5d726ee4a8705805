// Highway includes this file once for each instruction set, hence the guard that toggles.
#if defined(CHASE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CHASE_LANES_INL_H
#undef CHASE_LANES_INL_H
#else
#define CHASE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <type_traits>

#include "cpd/build/open_ground.h"
#include "cpd/graph/symbols.h"
#include "cpd/support/compiler.h"

HWY_BEFORE_NAMESPACE();
namespace chase::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// One number for each source of a batch: in memory, and in as many vectors as that takes.
template <class W>
struct Lanes {
  static constexpr std::uint32_t kSources = 128 / sizeof(W);

  using Tag = hn::CappedTag<W, kSources>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kPerVector = hn::MaxLanes(Tag());
  static constexpr std::size_t kVectors = kSources / kPerVector;
  using Vectors = std::array<Vector, kVectors>;

  HWY_INLINE Vector vector(std::size_t v) const { return hn::Load(Tag(), &values[v * kPerVector]); }

  HWY_INLINE void set(std::size_t v, Vector vector) {
    hn::Store(vector, Tag(), &values[v * kPerVector]);
  }

  alignas(64) std::array<W, kSources> values;
};

/// The rules of symbols.h, for a vector of sources and a box of targets.
template <class W, Moves kMoves>
class RuleLanes {
 public:
  using Tag = typename Lanes<W>::Tag;
  using Vector = hn::Vec<Tag>;

  static constexpr bool kOnMap = true;
  static constexpr W kMoveSymbols = (1U << static_cast<unsigned>(kMoves)) - 1;
  static constexpr W kRuleSymbols = (1U << symbol_count(kMoves)) - 1 - kMoveSymbols;
  /// No symbol, but a mark beside them: the path is direct, as OpenGround defines it.
  static constexpr W kDirect = 2U << symbol_count(kMoves);

  /// A lane may be too narrow for a coordinate, but not for a difference within one component.
  HWY_INLINE RuleLanes(Vector x, Vector y, Cell low, Cell high) {
    const Axis across(x, low.x, high.x);
    const Axis down(y, low.y, high.y);
    moves_ = {suggested<0>(across, down), suggested<1>(across, down), suggested<2>(across, down)};
  }

  /// The symbols of the rules that suggest nothing but `moves` anywhere in the box.
  HWY_INLINE Vector suited(Vector moves) const {
    Vector symbols = hn::Zero(Tag());
    for (std::size_t rule = 0; rule < kRuleCount; ++rule) {
      const auto within = hn::Eq(hn::And(moves_[rule], moves), moves_[rule]);
      symbols =
          hn::Or(symbols, hn::IfThenElseZero(within, bit(static_cast<unsigned>(kMoves) + rule)));
    }
    return symbols;
  }

  /// The moves of those of `rules` that suggest just one in the whole box.
  HWY_INLINE Vector only_moves(Vector rules) const {
    Vector moves = hn::Zero(Tag());
    for (std::size_t rule = 0; rule < kRuleCount; ++rule) {
      const auto single =
          hn::Eq(hn::And(moves_[rule], hn::Sub(moves_[rule], bit(0))), hn::Zero(Tag()));
      const auto chosen = hn::TestBit(rules, bit(static_cast<unsigned>(kMoves) + rule));
      moves = hn::Or(moves, hn::IfThenElseZero(hn::And(single, chosen), moves_[rule]));
    }
    return moves;
  }

  /// The sources whose direct paths could need a move that is hindered in a cell.
  static HWY_INLINE auto is_hindered(Vector x, Vector y, const OpenGround::Shape& shape) {
    const auto is_ahead = [&](Cell flank, std::int32_t reach) HWY_ATTR {
      const auto times = [](Vector value, std::int32_t sign) HWY_ATTR {
        const Vector zero = hn::Zero(Tag());
        return sign == 0 ? zero : sign > 0 ? value : hn::Sub(zero, value);
      };
      return hn::Gt(offset(hn::Add(times(x, flank.x), times(y, flank.y)), reach),
                    hn::Zero(SignedTag()));
    };
    Vector moves = hn::Zero(Tag());
    CHASE_UNROLL(8)
    for (std::size_t i = 0; i < static_cast<std::size_t>(kMoves); ++i) {
      const auto [left, right] = flanks(kAllMoves[i], kMoves);
      moves =
          add(moves, hn::And(is_ahead(left, shape.reach[i][0]), is_ahead(right, shape.reach[i][1])),
              kAllMoves[i]);
    }
    return hn::Ne(hn::And(moves, hn::Set(Tag(), shape.hindered)), hn::Zero(Tag()));
  }

  /// Whether no rule suggests two moves within the box.
  HWY_INLINE bool is_constant() const {
    Vector spare = hn::Zero(Tag());
    for (const Vector& moves : moves_) spare = hn::OrAnd(spare, moves, hn::Sub(moves, bit(0)));
    return hn::AllTrue(Tag(), hn::Eq(spare, hn::Zero(Tag())));
  }

  /// As suited(), for a box of one cell, in a third of the operations.
  static HWY_INLINE Vector suited_at(Vector x, Vector y, Cell at, Vector moves) {
    const Bearing way(x, y, at);
    const auto suited = [&](auto rule) HWY_ATTR {
      return hn::IfThenElseZero(hn::TestBit(moves, way.template suggested<rule>()),
                                bit(static_cast<std::size_t>(kMoves) + rule));
    };
    return hn::Or3(suited(Index<0>()), suited(Index<1>()), suited(Index<2>()));
  }

  /// The first moves of the direct paths to one cell.
  static HWY_INLINE Vector direct_moves(Vector x, Vector y, Cell at) {
    const Bearing way(x, y, at);
    return hn::Or(way.template suggested<0>(), way.template suggested<1>());
  }

  static HWY_INLINE Vector direct_distance(Vector x, Vector y, Cell at, W straight, W diagonal) {
    const Signed across = hn::Abs(offset(x, at.x));
    const Signed down = hn::Abs(offset(y, at.y));
    return hn::Add(hn::Mul(hn::BitCast(Tag(), hn::Max(across, down)), hn::Set(Tag(), straight)),
                   hn::Mul(hn::BitCast(Tag(), hn::Min(across, down)),
                           hn::Set(Tag(), static_cast<W>(diagonal - straight))));
  }

 private:
  using SignedTag = hn::RebindToSigned<Tag>;
  using Signed = hn::Vec<SignedTag>;
  using Mask = hn::Mask<SignedTag>;

  // How far the box lies from each source along one axis.
  struct Axis {
    HWY_INLINE Axis(Vector from, std::int32_t low, std::int32_t high)
        : farthest{offset(from, high), hn::Neg(offset(from, low))},
          nearest(hn::Neg(hn::Min(hn::Min(farthest[0], farthest[1]), hn::Zero(SignedTag())))) {}

    std::array<Signed, 2> farthest;  // forward and backward; not positive if nothing lies that way
    Signed nearest;
  };

  static HWY_INLINE Signed offset(Vector from, std::int32_t to) {
    return hn::BitCast(SignedTag(), hn::Sub(hn::Set(Tag(), static_cast<W>(to)), from));
  }

  static HWY_INLINE Vector bit(std::size_t index) {
    return hn::Set(Tag(), static_cast<W>(W{1} << index));
  }

  static HWY_INLINE Vector add(Vector moves, Mask where, Move move) {
    return hn::Or(moves, hn::IfThenElseZero(hn::RebindMask(Tag(), where),
                                            bit(static_cast<std::size_t>(move))));
  }

  // a > slope * b, where b is not negative.
  template <std::int32_t kSlope>
  static HWY_INLINE Mask steeper(Signed a, Signed b) {
    const Signed zero = hn::Zero(SignedTag());
    if constexpr (kSlope == Rule::kOnAxisOnly) return hn::And(hn::Gt(a, zero), hn::Eq(b, zero));
    static_assert(kSlope == Rule::kOnAxisOnly || kSlope <= 2);
    return hn::Gt(a, kSlope == 2 ? hn::Add(b, b) : b);
  }

  template <std::size_t kValue>
  using Index = std::integral_constant<std::size_t, kValue>;

  // Where one cell lies from each source.
  class Bearing {
   public:
    HWY_INLINE Bearing(Vector x, Vector y, Cell at) : dx_(offset(x, at.x)), dy_(offset(y, at.y)) {}

    template <std::size_t kRule>
    HWY_INLINE Vector suggested() const {
      using enum Move;
      constexpr Rule kThis = rules_of(kMoves)[kRule];
      const Signed across = hn::Abs(dx_);
      const Signed down = hn::Abs(dy_);
      const Vector horizontal = by_sign(dx_, of(west), of(east));
      const Vector vertical = by_sign(dy_, of(north), of(south));
      if constexpr (kThis.by_quadrant[0] == east) {
        return either(steeper<kThis.slope>(down, across), vertical, horizontal);
      } else if constexpr (kThis.by_quadrant[0] == south) {
        return either(steeper<kThis.slope>(across, down), horizontal, vertical);
      } else {
        const Vector diagonal =
            hn::And(by_sign(dx_, of(north_west, south_west), of(north_east, south_east)),
                    by_sign(dy_, of(north_west, north_east), of(south_west, south_east)));
        const Vector straight = either(hn::Gt(across, down), horizontal, vertical);
        const Signed less = hn::Min(across, down);
        if constexpr (kThis.slope == Rule::kOnAxisOnly)
          return either(hn::Eq(less, hn::Zero(SignedTag())), straight, diagonal);
        return either(steeper<kThis.slope>(hn::Max(across, down), less), straight, diagonal);
      }
    }

   private:
    static HWY_INLINE Vector of(auto... moves) {
      return hn::Set(Tag(), static_cast<W>(((W{1} << static_cast<unsigned>(moves)) | ...)));
    }
    static HWY_INLINE Vector either(Mask mask, Vector yes, Vector no) {
      return hn::IfThenElse(hn::RebindMask(Tag(), mask), yes, no);
    }
    static HWY_INLINE Vector by_sign(Signed value, Vector negative, Vector other) {
      return either(hn::Lt(value, hn::Zero(SignedTag())), negative, other);
    }

    Signed dx_;
    Signed dy_;
  };

  template <std::size_t kRule>
  static HWY_INLINE Vector suggested(const Axis& x, const Axis& y) {
    constexpr Rule kThis = rules_of(kMoves)[kRule];
    Vector moves = hn::Zero(Tag());
    for (std::size_t way = 0; way < 2; ++way) {
      moves = add(moves, steeper<kThis.slope>(x.farthest[way], y.nearest),
                  way == 0 ? Move::east : Move::west);
      moves = add(moves, steeper<kThis.slope>(y.farthest[way], x.nearest),
                  way == 0 ? Move::south : Move::north);
    }
    for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
      const Signed far_x = x.farthest[quadrant % 2];
      const Signed far_y = y.farthest[quadrant / 2];
      Mask meets = hn::Gt(hn::Min(far_x, far_y), hn::Zero(SignedTag()));
      if constexpr (kThis.slope != Rule::kOnAxisOnly) {
        meets = hn::AndNot(
            hn::Or(steeper<kThis.slope>(x.nearest, far_y), steeper<kThis.slope>(y.nearest, far_x)),
            meets);
      }
      moves = add(moves, meets, kThis.by_quadrant[quadrant]);
    }
    return moves;
  }

  std::array<Vector, kRuleCount> moves_;
};

/// A graph has no rules.
struct NoRules {
  static constexpr bool kOnMap = false;
};

}  // namespace chase::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
