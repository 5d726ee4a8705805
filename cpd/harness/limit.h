#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace chase {

/// What one decision may use.
struct Limit {
  enum class Unit : std::uint8_t { none, nanoseconds, expansions };

  Unit unit = Unit::none;
  std::uint64_t amount = 0;   ///< Positive, unless the unit is `none`.
  std::string name = "none";  ///< For reports. parse_limit() keeps the text that it read.
};

/// Reads "none", a duration ("3us", "0.5ms") or expansions ("500exp"). Throws
/// std::invalid_argument for anything else.
Limit parse_limit(std::string_view text);

/// What becomes of a decision that passes its limit.
enum class Overrun : std::uint8_t {
  count,    ///< It stands, and is counted.
  forfeit,  ///< It also waits a round for each whole limit that it used.
};

constexpr std::string_view name_of(Overrun overrun) {
  return overrun == Overrun::count ? "count" : "forfeit";
}

}  // namespace chase
