#include "cpd/harness/meter.h"

#include <stdexcept>

namespace chase {

Meter::Meter(const Limit& limit, bool timed)
    : budget_(limit,
              timed || limit.unit == Limit::Unit::nanoseconds ? &Clock::calibrated() : nullptr) {
  if (limit.unit != Limit::Unit::none && limit.amount == 0) {
    throw std::invalid_argument("a limit must be positive");
  }
}

// Returns how much of a decision's time it took.
std::uint64_t Meter::count_interruption(std::uint64_t ns) {
  if (ns > budget_.interrupted_ns_) budget_.deduct_interruptions(ns);
  const std::uint64_t lost = std::min(budget_.interrupted_ns_, ns);
  effort_.interruptions += lost > 0 ? 1 : 0;
  effort_.interrupted_ns += lost;
  return lost;
}

}  // namespace chase
