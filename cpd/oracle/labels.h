#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cpd/oracle/context.h"
#include "cpd/oracle/front.h"
#include "cpd/oracle/lanes.h"
#include "cpd/support/compiler.h"
#include "cpd/support/platform.h"

namespace chase::oracle {

/// Where a search starts, and at what weight.
template <class W>
struct Seed {
  Cell cell;
  W weight;
};

/// The scratch memory of a query. A label has a weight for each cell of a front.
template <class W>
class Labels {
 public:
  using Id = std::size_t;
  static constexpr Id kNone = ~Id{0};

  /// A thread has one query at a time, and keeps its memory for the next.
  static Labels& emptied() {
    auto& labels = platform::of_this_thread<Labels>();
    labels.used_ = 0;
    return labels;
  }

  /// With no path to any cell. Pointers into other labels do not outlast this call.
  Id add(const Front<W>& front) {
    const Id label = used_;
    used_ += front.size();
    if (weights_.size() < used_) weights_.resize(2 * used_);
    if (terms_.size() < front.own()) terms_.resize(front.own());
    std::fill_n((*this)[label], front.size(), kNoPath<W>);
    return label;
  }

  W* operator[](Id label) { return weights_.data() + label; }

  void plant(Id label, const Front<W>& front, Cell corner, const Seed<W>& seed) {
    W& weight = (*this)[label][front.border() + front.index_of(relative(seed.cell, corner))];
    weight = std::min(weight, seed.weight);
  }

  /// Lowers a label to that of one of its node's parts.
  template <class L>
  CHASE_INLINE void lift(L /*lanes*/, Id label, std::span<const Run> runs, Id part) {
    for (const Run& run : runs)
      L::lower((*this)[label] + run.in_parent, run.size, (*this)[part] + run.in_part);
  }

  /// The own cells from which paths below `limit` may go on. They last until the next call.
  CHASE_INLINE std::span<Term<W>> terms(Id label, const Front<W>& front, W limit) {
    return {terms_.data(), needed_terms((*this)[label] + front.border(), front.links(), front.own(),
                                        limit, terms_.data())};
  }

  /// Takes those paths on to the first `width` cells of the front.
  template <class L>
  CHASE_INLINE void spread(L /*lanes*/, Id label, const Front<W>& front,
                           std::span<const Term<W>> terms, std::size_t width) {
    L::lower((*this)[label], width, front.row(0), front.size(), terms.data(), terms.size());
  }

 private:
  std::vector<W> weights_;
  std::size_t used_ = 0;
  std::vector<Term<W>> terms_;
};

}  // namespace chase::oracle
