#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

// No result here depends on the order of the values. docs/reference/reports.md states each
// method.
namespace chase::experiments {

/// A figure that does not exist, such as the mean of nothing.
inline constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

/// With fewer independent values or maps than this, a mean gets no interval.
inline constexpr std::size_t kFewestUnits = 6;

/// A value, and its 95% interval if one can be trusted.
struct Estimate {
  double value = kNone;
  double low = kNone;
  double high = kNone;
};

/// A difference, and the two-sided p of its being 0. An interval leaves out 0 just if p < 0.05.
struct Difference {
  Estimate estimate{};
  double p = kNone;
};

/// One instance or seed, as the subject and the baseline met it.
struct Pair {
  double subject = kNone;
  double baseline = kNone;
  std::size_t map = 0;
};

/// Values of one map are alike, so where there are several maps, only they count as independent.
struct Observation {
  std::size_t map;
  double value;

  auto operator<=>(const Observation&) const = default;
};

inline double quotient(double dividend, double divisor) {
  return divisor == 0 ? kNone : dividend / divisor;
}

/// Of independent values.
Difference mean_of(std::span<const double> values);

/// Subject over baseline, of the pairs in which both are positive. Its p is that of its being 1.
Difference geometric_mean_ratio(std::span<const Pair> pairs);

/// Subject less baseline, of the pairs in which both are known.
Difference mean_difference(std::span<const Pair> pairs);

/// The successes among the trials of one map.
struct Count {
  std::size_t successes;
  std::size_t trials;
};

Estimate rate_of(std::span<const Count> maps);

/// The mean of paired differences that are each -1, 0 or 1.
Difference rate_difference(std::vector<Observation> differences);

/// The two-sided p of Wilcoxon's signed-rank test.
double signed_rank_p(std::vector<double> differences);

/// Holm's correction of each p of one family. One that is kNone is no part of it.
std::vector<double> holm(std::vector<double> family);

}  // namespace chase::experiments
