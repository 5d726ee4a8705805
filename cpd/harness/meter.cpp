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

}  // namespace chase
