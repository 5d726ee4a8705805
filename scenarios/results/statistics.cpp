#include "scenarios/results/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

namespace chase::experiments {
namespace {

constexpr double kTail = 0.025;
constexpr std::size_t kMostExactRanks = 50;

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

// Ranks are doubled, which keeps the mean rank of a tie whole.
struct SignedRanks {
  std::vector<std::size_t> ranks;
  std::size_t positive = 0;
  std::size_t negative = 0;
};

SignedRanks signed_ranks(std::vector<double> values) {
  const auto size_of = [](double value) { return std::abs(value); };
  std::erase(values, 0.0);
  std::ranges::sort(values, {}, size_of);
  SignedRanks result;
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && size_of(values[end]) == size_of(values[first])) ++end;
    for (std::size_t i = first; i < end; ++i) {
      result.ranks.push_back(first + 1 + end);
      (values[i] > 0 ? result.positive : result.negative) += result.ranks.back();
    }
  }
  return result;
}

// The share of all choices of signs whose positive ranks add up to `most` or less.
double exact_tail(std::span<const std::size_t> ranks, std::size_t most) {
  std::vector<double> ways{1};
  ways.resize(most + 1);
  for (const std::size_t rank : ranks) {
    for (std::size_t sum = most; sum >= rank; --sum) ways[sum] += ways[sum - rank];
  }
  return std::ldexp(std::reduce(ways.begin(), ways.end()), -static_cast<int>(ranks.size()));
}

/// What counts as independent: a map among several, or else a single value.
struct Unit {
  double sum;
  double size;

  auto operator<=>(const Unit&) const = default;
};

bool spans_maps(std::span<const Observation> values) {
  return std::ranges::any_of(values, [&](Observation one) { return one.map != values[0].map; });
}

std::vector<Unit> units_of(std::vector<Observation> values) {
  const bool by_map = spans_maps(values);
  std::ranges::sort(values);
  std::vector<Unit> units;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!by_map || i == 0 || values[i].map != values[i - 1].map) units.push_back({0, 0});
    units.back() = {units.back().sum + values[i].value, units.back().size + 1};
  }
  if (by_map) std::ranges::sort(units);
  return units;
}

std::vector<Observation> differences_of(std::span<const Pair> pairs) {
  std::vector<Observation> differences;
  for (const auto [subject, baseline, map] : pairs) {
    if (!std::isnan(subject - baseline)) differences.push_back({map, subject - baseline});
  }
  return differences;
}

struct Totals {
  explicit Totals(std::span<const Unit> units) {
    double squares = 0;
    for (const Unit& unit : units) {
      sum += unit.sum;
      size += unit.size;
      squares += unit.size * unit.size;
    }
    effective_units = size * size / squares;
  }

  double sum = 0;
  double size = 0;
  double effective_units;  ///< Kish's: how many units of equal size would tell as much.
};

Difference without_interval(std::span<const Unit> units) {
  std::vector<double> means;
  means.reserve(units.size());
  for (const Unit& unit : units) means.push_back(unit.sum / unit.size);
  const Totals all(units);
  return {{.value = quotient(all.sum, all.size)}, signed_rank_p(std::move(means))};
}

// How many units differ from the commonest value.
std::size_t differing(std::span<const Unit> units) {
  std::vector<double> means;
  means.reserve(units.size());
  for (const Unit& unit : units) means.push_back(unit.sum / unit.size);
  std::ranges::sort(means);
  std::size_t most = 0;
  for (std::size_t first = 0, i = 0; i < means.size(); ++i) {
    if (means[i] != means[first]) first = i;
    most = std::max(most, i + 1 - first);
  }
  return means.size() - most;
}

// Student's t, with the jackknife's standard error. That alone covers too little where values are
// skewed, so both sides are widened for the skew that few units may hide, and the side of the long
// tail for the skew that they show. The factors were fitted by simulation.
Difference student(std::span<const Unit> units) {
  constexpr double kFewestEffective = 4;
  constexpr std::size_t kFewestDiffering = 4;  // ties tell nothing of how far the others spread
  constexpr double kRoundingError = 1e-12;
  const Totals all(units);
  if (units.size() < kFewestUnits || all.effective_units < kFewestEffective ||
      differing(units) < kFewestDiffering) {
    return without_interval(units);
  }
  const double mean = all.sum / all.size;
  double squares = 0;
  double cubes = 0;
  double largest = 0;
  for (const Unit& unit : units) {
    const double pull = (unit.sum - mean * unit.size) / (all.size - unit.size);
    squares += pull * pull;
    cubes += pull * pull * pull;
    largest = std::max(largest, std::abs(unit.sum / unit.size));
  }
  const double error = std::sqrt(squares * (1 - 1 / static_cast<double>(units.size())));
  const double skew = cubes / std::pow(squares, 1.5);  // of the mean
  if (error <= kRoundingError * largest || !std::isfinite(skew)) return without_interval(units);

  const auto scale = [&](bool upward) {
    const double tail = (skew > 0) == upward ? std::abs(skew) + 4 * skew * skew : 0;
    return error * (1 + 4 / (all.effective_units - 3) + tail);
  };
  const boost::math::students_t_distribution<double, InDoubles> t(all.effective_units - 1);
  const double reach = -quantile(t, kTail);
  return {{mean, mean - reach * scale(false), mean + reach * scale(true)},
          2 * cdf(t, -std::abs(mean) / scale(mean < 0))};
}

// Whether a few large values make most of the mean, so that larger ones are probably still unseen.
bool has_heavy_tail(std::span<const Unit> sorted) {
  constexpr std::size_t kEnough = 1000;
  if (sorted.empty() || sorted.size() >= kEnough) return false;
  const bool one_sign = sorted.front().sum >= 0 || sorted.back().sum <= 0;
  const double median = (sorted[(sorted.size() - 1) / 2].sum + sorted[sorted.size() / 2].sum) / 2;
  const Totals all(sorted);
  return one_sign && median != 0 && all.sum / all.size / median > 2;
}

Estimate clopper_pearson(double successes, double trials) {
  const auto least = [&](double count) {
    return count <= 0 ? 0 : boost::math::ibeta_inv(count, trials - count + 1, kTail, InDoubles());
  };
  return {quotient(successes, trials), least(successes), 1 - least(trials - successes)};
}

// The difference is the share of pairs that disagree, times their balance. The interval spans the
// products of both exact intervals, so it leaves out 0 just if McNemar's exact test rejects.
Difference mcnemar(double gains, double losses, double pairs) {
  const Estimate share = clopper_pearson(gains + losses, pairs);
  const Estimate gained = clopper_pearson(gains, gains + losses);
  const double low = 2 * gained.low - 1;
  const double high = 2 * gained.high - 1;
  const auto [fewer, more] = std::minmax(gains, losses);
  const double tail = more == 0 ? 1 : boost::math::ibeta(more, fewer + 1, 0.5, InDoubles());
  return {{(gains - losses) / pairs, low * (low < 0 ? share.high : share.low),
           high * (high > 0 ? share.high : share.low)},
          std::min(1.0, 2 * tail)};
}

}  // namespace

Difference mean_of(std::span<const double> values) {
  std::vector<Unit> units;
  units.reserve(values.size());
  for (const double value : values) units.push_back({value, 1});
  std::ranges::sort(units);
  return has_heavy_tail(units) ? without_interval(units) : student(units);
}

Difference geometric_mean_ratio(std::span<const Pair> pairs) {
  std::vector<Observation> logs;
  logs.reserve(pairs.size());
  for (const auto [subject, baseline, map] : pairs) {
    if (!(subject > 0 && baseline > 0)) continue;
    // In this way a ratio and its inverse tie exactly.
    logs.push_back(
        {map, subject < baseline ? -std::log(baseline / subject) : std::log(subject / baseline)});
  }
  if (logs.empty()) return {.p = without_interval(units_of(differences_of(pairs))).p};
  const auto [mean, p] = student(units_of(std::move(logs)));
  return {{std::exp(mean.value), std::exp(mean.low), std::exp(mean.high)}, p};
}

Difference mean_difference(std::span<const Pair> pairs) {
  return student(units_of(differences_of(pairs)));
}

Estimate rate_of(std::span<const Count> maps) {
  std::vector<Unit> units;
  for (const auto [successes, trials] : maps) {
    if (trials > 0) units.push_back({static_cast<double>(successes), static_cast<double>(trials)});
  }
  if (units.empty()) return {};
  const Totals all(units);
  if (units.size() == 1) return clopper_pearson(all.sum, all.size);
  // A map's rate lies between 0 and 1, so it varies no more than one trial does.
  const double rate = all.sum / all.size;
  const Estimate by_map = clopper_pearson(rate * all.effective_units, all.effective_units);
  return {rate, by_map.low, by_map.high};
}

Difference rate_difference(std::vector<Observation> differences) {
  if (differences.empty()) return {};
  if (spans_maps(differences)) return student(units_of(std::move(differences)));
  const auto count = [&](double value) {
    return static_cast<double>(std::ranges::count(differences, value, &Observation::value));
  };
  return mcnemar(count(1), count(-1), static_cast<double>(differences.size()));
}

double signed_rank_p(std::vector<double> differences) {
  if (differences.empty()) return kNone;
  const auto [ranks, positive, negative] = signed_ranks(std::move(differences));
  if (ranks.size() <= kMostExactRanks) {
    return std::min(1.0, 2 * exact_tail(ranks, std::min(positive, negative)));
  }
  // The signed sum has the sum of the squared ranks for its variance, with ties as without.
  double variance = 0;
  for (const std::size_t rank : ranks) variance += std::pow(static_cast<double>(rank), 2);
  const double sum = static_cast<double>(positive) - static_cast<double>(negative);
  return std::erfc(std::abs(sum) / std::sqrt(2 * variance));
}

std::vector<double> holm(std::vector<double> family) {
  std::vector<double*> ascending;
  for (double& p : family) {
    if (!std::isnan(p)) ascending.push_back(&p);
  }
  std::ranges::sort(ascending, {}, [](const double* p) { return *p; });
  double least = 0;
  std::size_t left = ascending.size();
  for (double* const p : ascending)
    *p = least = std::clamp(*p * static_cast<double>(left--), least, 1.0);
  return family;
}

}  // namespace chase::experiments
