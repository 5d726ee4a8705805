#include "cpd/build/min_plus.h"

#include <algorithm>
#include <tuple>

#include "cpd/build/kernels.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpd/build/min_plus.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace chase::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class W>
using LineTag = hn::CappedTag<W, WeightRows<W>::kPerLine>;

template <class W>
void relax_row(W* row, std::uint32_t i, const WeightRows<W>& along, const WeightRows<W>& across) {
  constexpr LineTag<W> d;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  constexpr std::size_t kVectors = WeightRows<W>::kPerLine / kLanes;
  // A few rows at a time, so that the sums stay in registers and absent arcs cost nothing.
  constexpr std::size_t kGroup = 16;
  std::array<const W*, kGroup> rows;
  std::array<W, kGroup> weights;
  for (std::uint32_t k = std::max(i + 1, along.rows().first); k < along.rows().last;) {
    std::size_t count = 0;
    for (; k < along.rows().last && count < kGroup; ++k) {
      rows[count] = along[k];
      weights[count] = across[k][i];
      count += weights[count] < kFar<W> ? 1 : 0;
    }
    for (std::size_t j = 0; j < i; j += kVectors * kLanes) {
      std::array<hn::Vec<LineTag<W>>, kVectors> best;
      for (std::size_t v = 0; v < kVectors; ++v) best[v] = hn::Load(d, row + j + v * kLanes);
      for (std::size_t via = 0; via < count; ++via) {
        const auto weight = hn::Set(d, weights[via]);
        for (std::size_t v = 0; v < kVectors; ++v) {
          best[v] = hn::Min(best[v], hn::Add(weight, hn::Load(d, rows[via] + j + v * kLanes)));
        }
      }
      for (std::size_t v = 0; v < kVectors; ++v) hn::Store(best[v], d, row + j + v * kLanes);
    }
  }
  std::fill(row + i, row + hwy::RoundUpTo(i, WeightRows<W>::kPerLine), kFar<W>);
}

// An arc can only be matched by a path that starts with a lighter one. So take the lightest arc
// that is not yet matched, until none is left: the work follows the arcs kept, which are few.
template <class W>
void prune_row(const W* row, std::uint32_t i, WeightRows<W>& distances,
               std::vector<std::uint32_t>& kept) {
  constexpr LineTag<W> d;
  constexpr std::uint32_t kLanes = hn::MaxLanes(d);
  const auto far = hn::Set(d, kFar<W>);
  const auto unmatched = [&](std::uint32_t j, auto distance) {
    const auto weight = hn::Load(d, row + j);
    return hn::IfThenElse(hn::Eq(hn::Min(weight, distance), distance), far, weight);
  };
  W* const own = distances[i];
  auto lightest = far;
  for (std::uint32_t j = 0; j < i; j += kLanes) lightest = hn::Min(lightest, hn::Load(d, row + j));
  kept.clear();
  while (hn::GetLane(lightest = hn::MinOfLanes(d, lightest)) < kFar<W>) {
    std::uint32_t arc = 0;
    std::intptr_t lane = 0;
    while ((lane = hn::FindFirstTrue(d, hn::Eq(unmatched(arc, hn::Load(d, own + arc)), lightest))) <
           0) {
      arc += kLanes;
    }
    arc += static_cast<std::uint32_t>(lane);
    kept.push_back(arc);
    const W* const onward = distances[arc];
    const auto weight = lightest;
    lightest = far;
    for (std::uint32_t j = 0; j < i; j += kLanes) {
      const auto distance = hn::Min(hn::Load(d, own + j), hn::Add(weight, hn::Load(d, onward + j)));
      hn::Store(distance, d, own + j);
      lightest = hn::Min(lightest, unmatched(j, distance));
    }
  }
  own[i] = 0;
}

template <class W>
void extend_row(std::span<const typename Shortcuts<W>::Arc> arcs, std::uint32_t i,
                WeightRows<W>& distances) {
  constexpr LineTag<W> d;
  W* const own = distances[i];
  std::fill_n(own, i, kFar<W>);
  for (const auto& arc : arcs) {
    const W* const onward = distances[arc.higher];
    const auto weight = hn::Set(d, arc.weight);
    for (std::size_t j = 0; j < i; j += hn::MaxLanes(d))
      hn::Store(hn::Min(hn::Load(d, own + j), hn::Add(weight, hn::Load(d, onward + j))), d,
                own + j);
  }
  own[i] = 0;
}

template <class W>
constexpr MinPlus<W> kKernels{relax_row<W>, prune_row<W>, extend_row<W>};

}  // namespace

auto all_kernels() {
  return std::tuple(kKernels<std::uint16_t>, kKernels<std::uint32_t>, kKernels<std::uint64_t>);
}

}  // namespace chase::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace chase {

template <class W>
MinPlus<W> min_plus() {
  return std::get<MinPlus<W>>(CHASE_KERNEL(all_kernels)());
}

template MinPlus<std::uint16_t> min_plus();
template MinPlus<std::uint32_t> min_plus();
template MinPlus<std::uint64_t> min_plus();

}  // namespace chase
#endif
