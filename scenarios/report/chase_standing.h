#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scenarios/report/chase_groups.h"

namespace chase::report {

/// What the runs show of a hunter against the baseline, in one respect.
enum class Stand : std::uint8_t {
  better,
  worse,
  chance,     ///< Holm's p is 0.05 or more.
  unbounded,  ///< Uncaught chases leave the true ratio open on the side that matters.
  divided,    ///< The mean points one way, and most pairs or maps the other.
  unknown,    ///< There is nothing to compare.
};

inline bool is_decided(Stand stand) { return stand == Stand::better || stand == Stand::worse; }

struct Finding {
  Stand stand = Stand::unknown;
  double holm_p = kNone;

  /// The test over the maps showed nothing, but each map alone shows `stand`, which therefore says
  /// nothing of other maps. `holm_p` is then the greatest of theirs.
  bool by_each_map = false;

  // The maps that alone show the hunter to be so.
  std::size_t better_on = 0;
  std::size_t worse_on = 0;
};

struct Standing {
  explicit Standing(const Group& of);

  /// Of a group that pools these standings on single maps.
  Standing(const Group& of, const std::vector<const Standing*>& maps);

  const Group* group;
  Finding rounds;
  Finding time;
  Finding overall;  ///< That of the rounds, or of the captures where they alone decide.
};

}  // namespace chase::report
