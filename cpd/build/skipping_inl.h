// Highway includes this file once for each instruction set, hence the guard that toggles.
#if defined(CHASE_SKIPPING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CHASE_SKIPPING_INL_H
#undef CHASE_SKIPPING_INL_H
#else
#define CHASE_SKIPPING_INL_H
#endif

#include <limits>

#include "cpd/build/batch_search_inl.h"

HWY_BEFORE_NAMESPACE();
namespace chase::HWY_NAMESPACE {

/// What the labels of a cell's gates tell of the symbols that suit all its columns, for one vector
/// of sources. Every path into the cell passes a gate, so a column's moves are those of some gates.
template <class W, class Rules>
class CellSymbols {
 public:
  using Tag = typename Lanes<W>::Tag;
  using Vector = typename Lanes<W>::Vector;

  HWY_INLINE CellSymbols(const BatchSearch<W>& search, const SweepInput<W>& input,
                         std::uint32_t index, std::size_t v)
      : search_(search), input_(input), index_(index), v_(v) {
    const Gates& gates = input.hierarchy.gates[index];
    Vector all = constant(std::numeric_limits<W>::max());
    any_ = hn::Zero(Tag());
    gather(gates.inside, all);
    possible_ = all;
    gather(gates.outside, all);
    if constexpr (Rules::kOnMap) {
      judge_rules(all);
    } else {
      const Vector no_path = constant(static_cast<W>(W{1} << input.graph.no_path));
      sure_ = gates.reach_interior ? all : hn::And(all, no_path);
      if (!gates.reach_interior) any_ = hn::Or(any_, no_path);
      possible_ = hn::And(possible_, any_);
    }
  }

  /// Some of those that suit every column.
  HWY_INLINE Vector sure() const { return sure_; }

  /// Whether each of `symbols` is either sure, or known to fail at some column.
  HWY_INLINE bool decides(Vector symbols) const {
    Vector doubtful = hn::AndNot(sure_, hn::And(symbols, possible_));
    if constexpr (Rules::kOnMap) {
      // A rule changes its move across straight lines, so it fails first at the cell's extremes.
      for (const Cell at : input_.ground.shape(index_).extremes) {
        if (is_zero(doubtful)) return true;
        doubtful = hn::And(doubtful, possible_at(at));
      }
    }
    return is_zero(doubtful);
  }

  /// All that could suit one of the columns.
  HWY_INLINE Vector possible_at(const Target& column) const {
    if (column.slot < input_.layout.cells[index_].first_slot)
      return search_.label(column.slot).moves.vector(v_);
    return possible_at(column.at);
  }

 private:
  static HWY_INLINE Vector constant(W value) { return hn::Set(Tag(), value); }
  static HWY_INLINE bool is_zero(Vector vector) {
    return hn::AllTrue(Tag(), hn::Eq(vector, hn::Zero(Tag())));
  }

  HWY_INLINE Vector possible_at(Cell at) const {
    if constexpr (Rules::kOnMap) {
      const Vector x = search_.x(v_);
      const Vector y = search_.y(v_);
      const Vector moves = hn::And(any_, hn::Or(indirect_, Rules::direct_moves(x, y, at)));
      return hn::Or(moves, Rules::suited_at(x, y, at, moves));
    } else {
      return any_;
    }
  }

  HWY_INLINE void gather(IndexRange gates, Vector& all) {
    for (const std::uint32_t gate : gates) {
      const Vector symbols = search_.label(input_.hierarchy.gate_slots[gate]).moves.vector(v_);
      all = hn::And(all, symbols);
      any_ = hn::Or(any_, symbols);
    }
  }

  // A rule holds if all that it suggests in the cell suits every gate. It also holds, however often
  // its move changes, if it holds at every gate, if their paths are direct, and if nothing in the
  // interior is in the way: each node there has a neighbour, one direct step nearer to the source,
  // for which the rule suggests the same move.
  HWY_INLINE void judge_rules(Vector all) {
    const FlatCell& cell = input_.layout.cells[index_];
    const Rules box(search_.x(v_), search_.y(v_), cell.low, cell.high);
    auto direct = hn::TestBit(all, constant(Rules::kDirect));
    if (const auto& shape = input_.ground.shape(index_);
        shape.hindered != 0 && !hn::AllFalse(Tag(), direct))
      direct = hn::AndNot(Rules::is_hindered(search_.x(v_), search_.y(v_), shape), direct);
    indirect_ = hn::VecFromMask(Tag(), hn::Not(direct));
    const Vector moves = hn::And(all, constant(Rules::kMoveSymbols));
    const Vector rules = hn::Or(box.suited(moves),
                                hn::AndNot(indirect_, hn::And(all, constant(Rules::kRuleSymbols))));
    sure_ = hn::Or3(moves, rules, box.only_moves(rules));
    any_ = hn::And(any_, constant(Rules::kMoveSymbols));
    possible_ = hn::And(possible_, hn::Or(any_, constant(Rules::kRuleSymbols)));
  }

  Vector any_;  // the moves of any gate
  Vector sure_;
  Vector possible_;
  Vector indirect_;  // all ones, but in the lanes where every column's path is direct
  const BatchSearch<W>& search_;
  const SweepInput<W>& input_;
  std::uint32_t index_;
  std::size_t v_;
};

}  // namespace chase::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
