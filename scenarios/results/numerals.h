#pragma once

#include <string>

// Numbers as people read them, in pages, tables and pictures.
namespace chase::experiments {

/// Three significant digits, or all of the whole part. A dash if it is not finite.
std::string number_text(double value);

/// The same in the unit that suits it, as in "1.25 µs".
std::string duration_text(double nanoseconds);

/// With commas, and a true minus sign.
std::string fixed_text(double value, int decimals);

/// Three decimals, or "< 0.001".
std::string p_text(double p);

// How number_text() chooses its form.
int decimals_for(double value);
bool needs_exponent(double value);

}  // namespace chase::experiments
