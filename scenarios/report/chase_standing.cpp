#include "scenarios/report/chase_standing.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "scenarios/report/verdicts.h"

namespace chase::report {
namespace {

// The independent differences, up to their sizes: those of the maps, or on one map of the pairs.
template <class Gap>
std::vector<double> unit_gaps(const Group& group, Gap gap_of_pair) {
  std::vector<double> pairs;
  std::map<std::size_t, double> maps;
  for (std::size_t i = 0; i < group.pairs.size(); ++i) {
    const double gap = gap_of_pair(i);
    if (std::isnan(gap)) continue;
    pairs.push_back(gap);
    maps[group.pairs[i].map] += gap;
  }
  if (maps.size() == 1) return pairs;
  pairs.clear();
  for (const auto& [map, sum] : maps) pairs.push_back(sum);
  return pairs;
}

Stand stand_in(const Group& group, std::size_t measure) {
  using experiments::Bound;
  const experiments::Comparison& one = group.matchup.charged[measure];
  if (std::isnan(one.ratio.value)) return Stand::unknown;
  if (!(one.holm_p < kSignificance)) return Stand::chance;
  const bool better = one.ratio.value < 1;
  if (one.bound != Bound::exact && one.bound != (better ? Bound::at_most : Bound::at_least))
    return Stand::unbounded;
  const Estimate gap = one.by_sums
                           ? one.difference
                           : Estimate{one.ratio.value - 1, one.ratio.low - 1, one.ratio.high - 1};
  const bool shown = is_shown(gap, one.holm_p, [&] {
    const auto values = charged_pairs(group.pairs, measure);
    return unit_gaps(group, [&](std::size_t i) {
      return one.by_sums ? values[i].subject - values[i].baseline
                         : std::log(values[i].subject / values[i].baseline);
    });
  });
  if (!shown) return Stand::divided;
  return better ? Stand::better : Stand::worse;
}

// Captures decide only if the estimate of the rounds does not speak against them.
Finding finding_by_captures(const Group& group, const Finding& otherwise) {
  const Estimate& gain = group.matchup.capture_rate.estimate;
  const double rounds = group.matchup.charged[experiments::by_rounds].ratio.value;
  const bool shown = is_shown(gain, group.matchup.capture_holm_p, [&] {
    return unit_gaps(group, [&](std::size_t i) {
      return static_cast<double>(group.pairs[i].subject->captured) -
             static_cast<double>(group.pairs[i].baseline->captured);
    });
  });
  if (!shown || (gain.value > 0 ? rounds > 1 : rounds < 1)) return otherwise;
  return {gain.value > 0 ? Stand::better : Stand::worse, group.matchup.capture_holm_p};
}

Finding finding_in(const Group& group, std::size_t measure) {
  return {stand_in(group, measure), group.matchup.charged[measure].holm_p};
}

void weigh_maps(Finding& pooled, const std::vector<const Standing*>& maps,
                Finding Standing::*respect) {
  double holm_p = 0;
  for (const Standing* map : maps) {
    const Finding& single = map->*respect;
    pooled.better_on += single.stand == Stand::better ? 1 : 0;
    pooled.worse_on += single.stand == Stand::worse ? 1 : 0;
    holm_p = std::fmax(holm_p, single.holm_p);
  }
  const bool agreed = std::max(pooled.better_on, pooled.worse_on) == maps.size();
  if (pooled.stand != Stand::chance || !agreed) return;
  pooled.stand = pooled.better_on > 0 ? Stand::better : Stand::worse;
  pooled.holm_p = holm_p;
  pooled.by_each_map = true;
}

}  // namespace

Standing::Standing(const Group& of)
    : group(&of),
      rounds(finding_in(of, experiments::by_rounds)),
      time(finding_in(of, experiments::by_time)),
      overall(is_decided(rounds.stand) ? rounds : finding_by_captures(of, rounds)) {}

Standing::Standing(const Group& of, const std::vector<const Standing*>& maps) : Standing(of) {
  if (maps.size() < 2) return;
  for (const auto respect : {&Standing::rounds, &Standing::time, &Standing::overall})
    weigh_maps(this->*respect, maps, respect);
}

}  // namespace chase::report
