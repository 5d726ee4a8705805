#pragma once

#include <cstdint>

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

struct Standing {
  explicit Standing(const Group& of);

  const Group* group;
  Stand rounds;
  Stand time;
  Stand overall;  ///< That of the rounds, or of the captures where they alone decide.
};

}  // namespace chase::report
