#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

// No result here depends on the order of the values. docs/reference/reports.md states each
// method.
namespace chase::report {

/// A figure that does not exist, such as the mean of nothing.
inline constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

/// A value, and its 95% interval.
struct Estimate {
  double value = kNone;
  double low = kNone;
  double high = kNone;
};

/// One instance or seed, as the subject and the baseline met it.
struct Pair {
  double subject;
  double baseline;
};

inline double quotient(double dividend, double divisor) {
  return divisor == 0 ? kNone : dividend / divisor;
}

/// With a seeded percentile bootstrap. One value has no interval.
Estimate mean_of(std::vector<double> values);

/// Subject over baseline, without the pairs that hold a zero.
Estimate geometric_mean_ratio(std::span<const Pair> pairs);

std::size_t pairs_with_zero(std::span<const Pair> pairs);
double ratio_of_sums(std::span<const Pair> pairs);
std::vector<double> differences(std::span<const Pair> pairs);

/// The two-sided p of Wilcoxon's signed-rank test.
double signed_rank_p(std::vector<double> differences);

}  // namespace chase::report
