#pragma once

#include <array>
#include <bit>
#include <span>

#include "cpd/oracle/labels.h"
#include "cpd/support/compiler.h"

namespace chase::oracle {

/// The query for one pair of cells. A label climbs the tree from each, and they meet on the cuts
/// above both. The start's label begins at its neighbours, and carries the ranks of the moves.
template <class W>
class BidirectionalQuery {
 public:
  /// The cells must differ and be on the map, and `to` must be open.
  BidirectionalQuery(const Context<W>& context, Cell from, Cell to)
      : context_(context), ends_{from, to} {
    const TileGrid::Id start = context.grid.id(from);
    for (std::size_t rank = 0; rank < kRanks; ++rank) {
      const Move move = kPreferredMoves[rank];
      if (!contains(context.grid.exits(start), move)) continue;
      seeds_[rank] = {step(from, move), context.weight(start, move) + W(rank)};
      exits_ |= 1U << rank;
    }
    seeds_[kRanks] = {to, 0};
  }

  /// The weight of a shortest path plus the rank of its first move, or kNoPath.
  W run(const Node<W>& root) {
    climb(root, {0, 0}, exits_ | kGoal);
    return best_;
  }

 private:
  using Id = typename Labels<W>::Id;
  using Pair = std::array<Id, 2>;  // the start's label and the goal's
  using Seeds = unsigned;          // a bit for each of seeds_

  static constexpr Id kNone = Labels<W>::kNone;
  static constexpr Seeds kGoal = 1U << kRanks;

  Pair climb(const Node<W>& node, Cell corner, Seeds seeds) {
    const auto [first, second] = divide(node.cut, corner, seeds);
    std::array<Pair, 2> below{{{kNone, kNone}, {kNone, kNone}}};
    if (first != 0) below[0] = climb(*node.parts[0], corner, first);
    if (second != 0) below[1] = climb(*node.parts[1], node.cut.second_corner(corner), second);

    const Front<W>& front = node.front;
    const Pair labels{(seeds & ~kGoal) != 0 ? labels_.add(front) : kNone,
                      (seeds & kGoal) != 0 ? labels_.add(front) : kNone};
    for (Seeds own = seeds & ~first & ~second; own != 0; own &= own - 1) {
      const int seed = std::countr_zero(own);
      labels_.plant(labels[seed / kRanks], front, corner, seeds_[seed]);
    }
    with_lanes<W>(context_.avx2, [&](auto lanes) {
      for (const int end : {0, 1}) {
        if (labels[end] == kNone) continue;
        for (const int side : {0, 1}) {
          if (below[side][end] != kNone)
            labels_.lift(lanes, labels[end], front.runs(side), below[side][end]);
        }
        cross(lanes, front, labels, end, relative(ends_[1 - end], corner));
      }
    });
    return labels;
  }

  // The seeds in each part.
  std::array<Seeds, 2> divide(Cut cut, Cell corner, Seeds seeds) const {
    std::array<Seeds, 2> parts{};
    if (const std::int32_t offset = cut.offset(ends_[0], corner); std::abs(offset) > 1) {
      parts[offset > 0] = seeds & ~kGoal;
      seeds &= kGoal;
    }
    for (; seeds != 0; seeds &= seeds - 1) {
      const std::int32_t offset = cut.offset(seeds_[std::countr_zero(seeds)].cell, corner);
      parts[offset > 0] |= offset != 0 ? seeds & -seeds : 0;
    }
    return parts;
  }

  // Takes one end's label across the box. The start's goes first, and on to the own cells too if
  // the goal's is there to meet it.
  template <class L>
  CHASE_INLINE void cross(L lanes, const Front<W>& front, Pair labels, int end, Cell other) {
    std::span<Term<W>> terms = labels_.terms(labels[end], front, best_);
    const bool both = labels[1 - end] != kNone;
    if (both && end == 1) {
      const W* const from_start = labels_[labels[0]] + front.border();
      for (const Term<W>& term : terms)
        best_ = std::min<W>(best_, term.weight + from_start[term.row]);
    }
    if (best_ != kNoPath<W>) {
      std::size_t kept = 0;
      for (const Term<W> term : terms) {
        const W rest = context_.scale.lower_bound(front.cells()[term.row], other);
        terms[kept] = term;
        kept += term.weight + rest < best_ ? 1 : 0;
      }
      terms = terms.first(kept);
    }
    if (terms.empty()) return;
    labels_.spread(lanes, labels[end], front, terms,
                   both && end == 0 ? front.size() : front.border());
    context_.work += terms.size();
  }

  const Context<W>& context_;
  Labels<W>& labels_ = Labels<W>::emptied();
  std::array<Cell, 2> ends_;
  std::array<Seed<W>, kRanks + 1> seeds_{};
  Seeds exits_ = 0;
  W best_ = kNoPath<W>;
};

}  // namespace chase::oracle
