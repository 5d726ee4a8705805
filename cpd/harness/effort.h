#pragma once

#include <cstdint>

#include "cpd/harness/histogram.h"

namespace chase {

/// What a series of decisions took.
struct Effort {
  std::uint64_t decisions = 0;
  std::uint64_t overruns = 0;  ///< The decisions that themselves used more than their limit.
  std::uint64_t searches = 0;
  std::uint64_t expansions = 0;
  std::uint64_t setup_ns = 0;
  std::uint64_t think_ns = 0;
  std::uint64_t max_move_ns = 0;
  Histogram move_ns{};
  std::uint64_t assign_ns = 0;       ///< Choosing the agents' targets, which no limit bounds.
  std::uint64_t interruptions = 0;   ///< The decisions during which the system held the thread up.
  std::uint64_t interrupted_ns = 0;  ///< How much of `think_ns` that was.

  /// The time that the decisions themselves took, by which they are compared.
  std::uint64_t net_think_ns() const { return think_ns - interrupted_ns; }

  void merge(const Effort& other);
};

}  // namespace chase
