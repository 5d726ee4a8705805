#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "scenarios/report/table.h"
#include "scenarios/results/numerals.h"

// What the verdicts on chases and on scenes share.
namespace chase::report {

inline constexpr double kSignificance = 0.05;

/// Whether the runs show that the true difference has the sign of `difference`. Without an interval
/// the test was one of ranks, which may point against the mean, so most of the independent
/// differences that `units()` gives must then have that sign too.
template <class Units>
bool is_shown(const Estimate& difference, double holm_p, Units units) {
  if (!(holm_p < kSignificance && std::abs(difference.value) > 0)) return false;
  if (!std::isnan(difference.low)) return true;
  std::ptrdiff_t majority = 0;
  for (const double unit : units()) {
    if (std::abs(unit) > 0) majority += (unit < 0) == (difference.value < 0) ? 1 : -1;
  }
  return majority > 0;
}

/// "Holm's p = 0.012" or "Holm's p < 0.001". `relation` stands for "=".
inline std::string holm_text(double p, const char* relation = "=") {
  const std::string digits = experiments::p_text(p);
  return std::string("Holm's p ") + (digits.starts_with('<') ? "" : relation + std::string(" ")) +
         digits;
}

/// "95% interval [LOW, HIGH], ", or nothing.
inline std::string interval_clause(const Estimate& estimate) {
  return std::isnan(estimate.low) ? "" : "95% interval " + interval_text(estimate) + ", ";
}

/// "a", "a and b", "a, b and c".
inline std::string in_prose(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i)
    text += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
  return text;
}

}  // namespace chase::report
