#pragma once

#include <cstdint>
#include <vector>

#include "cpd/harness/parameters.h"

namespace chase::mts {

/// When a prey steps. A hunter takes one step in every round.
struct Pace {
  static constexpr std::uint32_t kHuntersSpeed = 100;

  std::uint32_t rest = 0;               ///< It sits out every such round; 0 for never.
  std::uint32_t speed = kHuntersSpeed;  ///< Its steps in a hundred of the other rounds.

  /// Rounds count from 1.
  std::uint32_t steps_in(std::uint64_t round) const {
    if (rest > 0 && round % rest == 0) return 0;
    if (speed == kHuntersSpeed) return 1;
    const std::uint64_t awake = round - (rest > 0 ? round / rest : 0);
    return static_cast<std::uint32_t>(awake * speed / 100 - (awake - 1) * speed / 100);
  }
};

/// Adds `rest` and `speed` to a prey's own parameters.
std::vector<Parameter> with_pace(std::vector<Parameter> parameters = {}, double default_rest = 10);
Pace pace_of(const Arguments& arguments);

}  // namespace chase::mts
