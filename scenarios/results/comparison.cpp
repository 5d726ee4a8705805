#include "scenarios/results/comparison.h"

#include <algorithm>
#include <cmath>

namespace chase::experiments {
namespace {

bool both_captured(const ScorePair& pair) {
  return pair.subject->captured && pair.baseline->captured;
}

// How badly a side does against the other when it does catch the prey: the ninth decile of its
// ratios, since the very worst is often noise. Captures within the cap need no such allowance.
double bad_ratio(std::span<const ScorePair> pairs, bool of_subject, std::size_t measure) {
  std::vector<double> ratios;
  for (const ScorePair& pair : pairs) {
    const Score& ours = of_subject ? *pair.subject : *pair.baseline;
    const Score& theirs = of_subject ? *pair.baseline : *pair.subject;
    const double value = ours.value(measure);
    if (both_captured(pair) && value > (measure == by_rounds ? ours.cap : 0) &&
        theirs.value(measure) > 0) {
      ratios.push_back(value / theirs.value(measure));
    }
  }
  if (ratios.empty()) return 1;
  const auto decile = ratios.begin() + std::ssize(ratios) * 9 / 10;
  std::ranges::nth_element(ratios, decile);
  return std::max(*decile, 1.0);
}

// What a miss is known to need at least.
double least_need(const Score& miss, std::size_t measure) {
  return std::fmax(miss.value(measure), measure == by_rounds ? miss.cap + miss.forfeited : kNone);
}

double charge(const Score& ours, const Score& theirs, std::size_t measure, double ratio) {
  if (ours.captured) return ours.value(measure);
  const double guess = std::fmax(theirs.value(measure), ratio * theirs.value(measure));
  return std::fmax(least_need(ours, measure), guess);
}

// A charge above the known need may be above the truth too. Nor need a metric grow with the chase.
Bound bound_of(std::span<const ScorePair> pairs, std::span<const Pair> charged,
               std::size_t measure) {
  Bound bound = Bound::exact;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].subject->captured == pairs[i].baseline->captured) continue;
    const bool ours = pairs[i].baseline->captured;
    const Bound side = ours ? Bound::at_least : Bound::at_most;
    const bool known = measure < kFirstMetric &&
                       (ours ? charged[i].subject : charged[i].baseline) <=
                           least_need(ours ? *pairs[i].subject : *pairs[i].baseline, measure);
    if (!known || (bound != Bound::exact && bound != side)) return Bound::mixed;
    bound = side;
  }
  return bound;
}

Comparison compare(std::span<const Pair> pairs) {
  const auto [ratio, p] = geometric_mean_ratio(pairs);
  Comparison comparison{ratio, p};
  Pair sums{0, 0};
  for (const Pair& pair : pairs) {
    if (std::isnan(pair.subject - pair.baseline)) continue;
    sums = {sums.subject + pair.subject, sums.baseline + pair.baseline};
    comparison.zeros += pair.subject <= 0 || pair.baseline <= 0 ? 1 : 0;
  }
  comparison.ratio_of_sums = quotient(sums.subject, sums.baseline);
  return comparison;
}

// To leave out a pair with a zero on one side would drop just the largest wins and losses.
Comparison compare_all(std::span<const Pair> pairs) {
  Comparison comparison = compare(pairs);
  const auto lacks_ratio = [](const Pair& pair) {
    return !std::isnan(pair.subject - pair.baseline) &&
           std::min(pair.subject, pair.baseline) <= 0 && (pair.subject != 0 || pair.baseline != 0);
  };
  const bool only_zeros = comparison.zeros > 0 && std::isnan(comparison.ratio.value);
  if (!only_zeros && std::ranges::none_of(pairs, lacks_ratio)) return comparison;
  const auto [difference, p] = mean_difference(pairs);
  const bool negative = std::ranges::any_of(
      pairs, [](const Pair& pair) { return pair.subject < 0 || pair.baseline < 0; });
  comparison.by_sums = true;
  comparison.ratio = {.value = negative ? kNone : comparison.ratio_of_sums};
  comparison.difference = difference;
  comparison.p = p;
  return comparison;
}

}  // namespace

Score::Score(mts::Outcome outcome, const Tally::Sums& sums, std::uint64_t max_rounds,
             std::uint64_t forfeited_rounds)
    : captured(outcome == mts::Outcome::captured),
      cap(static_cast<double>(max_rounds)),
      forfeited(static_cast<double>(forfeited_rounds)),
      measures{static_cast<double>(sums.rounds), static_cast<double>(sums.net_think_ns()),
               static_cast<double>(sums.think_ns), static_cast<double>(sums.moves)} {}

std::vector<Pair> charged_pairs(std::span<const ScorePair> pairs, std::size_t measure) {
  const bool any_captured = std::ranges::any_of(pairs, both_captured);
  const bool all_captured = std::ranges::all_of(pairs, both_captured);
  const double ours = all_captured ? 1 : bad_ratio(pairs, true, measure);
  const double theirs = all_captured ? 1 : bad_ratio(pairs, false, measure);
  std::vector<Pair> values;
  values.reserve(pairs.size());
  for (const auto& [subject, baseline, map] : pairs) {
    // With no cap and no capture to go by, a hunter that fails at once would equal the baseline.
    const bool chargeable = any_captured || (measure == by_rounds && subject->cap > 0);
    values.push_back(chargeable && (subject->captured || baseline->captured)
                         ? Pair{charge(*subject, *baseline, measure, ours),
                                charge(*baseline, *subject, measure, theirs), map}
                         : Pair{});
  }
  return values;
}

std::string_view name_of(Bound bound) {
  constexpr std::array<std::string_view, 4> kNames{"exact", "at_least", "at_most", "mixed"};
  return kNames.at(static_cast<std::size_t>(bound));
}

std::string_view Comparison::method() const {
  if (by_sums) return "sums";
  return std::isnan(ratio.value) ? "" : "geometric_mean";
}

Matchup match(std::span<const ScorePair> pairs, std::size_t metrics) {
  Matchup matchup;
  std::vector<ScorePair> caught;
  std::vector<Observation> gains;
  for (const ScorePair& pair : pairs) {
    const bool ours = pair.subject->captured;
    const bool theirs = pair.baseline->captured;
    ++(ours ? (theirs ? matchup.both : matchup.only_subject)
            : (theirs ? matchup.only_baseline : matchup.neither));
    gains.push_back({pair.map, static_cast<double>(ours) - static_cast<double>(theirs)});
    if (ours && theirs) caught.push_back(pair);
  }
  matchup.capture_rate = rate_difference(std::move(gains));
  for (std::size_t measure = 0; measure < kFirstMetric + metrics; ++measure) {
    const std::vector<Pair> charged = charged_pairs(pairs, measure);
    Comparison& one = matchup.charged.emplace_back(compare_all(charged));
    one.bound = bound_of(pairs, charged, measure);
    if (one.bound != Bound::mixed) continue;
    // An interval would know nothing of the error in the charges.
    one.ratio = {.value = one.ratio.value};
    one.difference = {.value = one.difference.value};
  }
  for (std::size_t measure = 0; measure < kFirstMetric; ++measure) {
    const bool same = caught.size() == pairs.size() && !matchup.charged[measure].by_sums;
    matchup.both_caught[measure] =
        same ? matchup.charged[measure] : compare(charged_pairs(caught, measure));
  }
  return matchup;
}

void correct_together(std::span<Matchup* const> matchups) {
  if (matchups.empty()) return;
  const auto correct = [&](auto raw_and_corrected) {
    std::vector<double> family;
    family.reserve(matchups.size());
    for (Matchup* const matchup : matchups) family.push_back(raw_and_corrected(*matchup).first);
    family = holm(std::move(family));
    for (std::size_t i = 0; i < family.size(); ++i)
      *raw_and_corrected(*matchups[i]).second = family[i];
  };
  const auto both_ps = [](Comparison& one) { return std::pair(one.p, &one.holm_p); };
  correct([](Matchup& one) { return std::pair(one.capture_rate.p, &one.capture_holm_p); });
  for (std::size_t measure = 0; measure < matchups.front()->charged.size(); ++measure) {
    correct([&](Matchup& one) { return both_ps(one.charged[measure]); });
  }
  for (std::size_t measure = 0; measure < kFirstMetric; ++measure) {
    correct([&](Matchup& one) { return both_ps(one.both_caught[measure]); });
  }
}

}  // namespace chase::experiments
