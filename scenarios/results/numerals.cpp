#include "scenarios/results/numerals.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cpd/support/text.h"

namespace chase::experiments {

std::string number_text(double value) {
  if (!std::isfinite(value)) return "–";
  if (needs_exponent(value)) return fmt::format("{:.2e}", value);
  return fixed_text(value, decimals_for(value));
}

std::string duration_text(double nanoseconds) {
  if (nanoseconds < 999.5) return fixed_text(nanoseconds, 0) + " ns";
  if (nanoseconds < 999.5e3) return number_text(nanoseconds / 1e3) + " µs";
  if (nanoseconds < 999.5e6) return number_text(nanoseconds / 1e6) + " ms";
  return number_text(nanoseconds / 1e9) + " s";
}

std::string fixed_text(double value, int decimals) {
  std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
  const bool negative = value < 0 && digits.find_first_not_of("0.") != std::string::npos;
  return concat(negative ? "−" : "", digits);
}

std::string p_text(double p) { return p < 0.001 ? "< 0.001" : fixed_text(p, 3); }

int decimals_for(double value) {
  if (value == 0) return 0;
  // The factor sees that 9.996 rounds to 10.0, which needs one decimal fewer.
  return std::max(0, 2 - static_cast<int>(std::floor(std::log10(std::abs(value) * 1.0005))));
}

bool needs_exponent(double value) {
  return value != 0 && (std::abs(value) < 1e-4 || std::abs(value) >= 1e15);
}

}  // namespace chase::experiments
