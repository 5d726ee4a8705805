#include "scenarios/report/scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "cpd/support/text.h"
#include "scenarios/results/numerals.h"

namespace chase::report {
namespace {

constexpr double kLargest = 1e100;

// 1, 2 or 5 times a power of ten, and not far below `wish`.
double round_step(double wish) {
  const double power = std::pow(10, std::floor(std::log10(wish)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= 0.85 * wish) return factor * power;
  }
  return 10 * power;
}

std::string tick_text(double value) {
  const double size = std::abs(value);
  if (size >= 1e3 && size < 1e7 && value == std::floor(value))
    return experiments::number_text(value);
  return concat(value < 0 ? "−" : "", fmt::format("{:.6g}", size));
}

std::string power_text(int exponent) {
  constexpr std::array kDigits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = exponent < 0 ? "10⁻" : "10";
  for (const char digit : std::to_string(std::abs(exponent))) text += kDigits[digit - '0'];
  return text;
}

std::string duration_tick(double value) {
  constexpr std::array kUnits{" ns", " µs", " ms", " s"};
  std::size_t unit = 0;
  for (; value >= 1e3 && unit + 1 < kUnits.size(); ++unit) value /= 1e3;
  return tick_text(value) + kUnits[unit];
}

std::string log_tick(double value, bool nanoseconds, bool as_power) {
  if (nanoseconds) return duration_tick(value);
  return as_power ? power_text(static_cast<int>(std::lround(std::log10(value)))) : tick_text(value);
}

}  // namespace

Scale::Scale(const Axis& axis, std::vector<double> values, int ticks) : log_(axis.log) {
  if (!axis.categories.empty()) {
    start_ = static_cast<double>(axis.categories.size()) - 0.4;
    end_ = -0.6;
    for (const std::string& name : axis.categories) {
      ticks_.push_back({static_cast<double>(ticks_.size()), name});
    }
    return;
  }
  std::erase_if(values, [&](double value) { return !shows(value); });
  if (values.empty()) values.push_back(1);
  const auto [least, most] = std::ranges::minmax(values);
  if (log_) {
    fit_log(std::log10(least), std::log10(most), ticks, axis.nanoseconds);
  } else {
    fit_linear(least, most, ticks);
  }
}

bool Scale::shows(double value) const { return std::abs(value) < kLargest && (!log_ || value > 0); }

double Scale::position(double value) const {
  return ((log_ ? std::log10(value) : value) - start_) / (end_ - start_);
}

void Scale::fit_linear(double least, double most, int ticks) {
  if (least > 0 && least < most / 4) least = 0;
  const double size = std::max(std::abs(least), std::abs(most));
  const double range = most - least;
  const double margin = range > std::max(size * 1e-5, 1 / kLargest) ? range * 0.06
                        : size > 1 / kLargest                       ? size * 0.1
                                                                    : 1;
  start_ = least == 0 ? 0 : least - margin;
  end_ = most + margin;
  const double step = round_step((end_ - start_) / ticks);
  const auto first = std::llround(std::ceil(start_ / step));
  for (auto i = first; static_cast<double>(i) * step <= end_; ++i) {
    const double value = static_cast<double>(i) * step;
    ticks_.push_back({value, tick_text(value)});
  }
}

// At least a decade, so that two ticks have labels.
void Scale::fit_log(double least, double most, int ticks, bool nanoseconds) {
  const double margin = std::max((most - least) * 0.04, (1 - (most - least)) / 2);
  start_ = least - margin;
  end_ = most + margin;
  const double decades = end_ - start_;
  const int stride = static_cast<int>(std::ceil(decades / (ticks + 1)));
  const bool powers = start_ < -4 || end_ > 6;
  for (int exponent = static_cast<int>(std::floor(start_)); exponent <= end_; ++exponent) {
    for (int digit = 1; digit <= (stride == 1 ? 9 : 1); ++digit) {
      const double value = digit * std::pow(10, exponent);
      if (position(value) < 0 || position(value) > 1) continue;
      const bool between = (digit == 2 || digit == 5) && decades < 2.2;
      const bool labelled = between || (digit == 1 && exponent % stride == 0);
      ticks_.push_back({value, labelled ? log_tick(value, nanoseconds, powers && !between) : ""});
    }
  }
}

}  // namespace chase::report
