#include "cpd/harness/budget.h"

#include "cpd/harness/clock.h"

namespace chase {

Budget::Budget(const Limit& limit)
    : Budget(limit, limit.unit == Limit::Unit::nanoseconds ? &Clock::calibrated() : nullptr) {
  if (clock_ != nullptr) started_ = clock_->now();
}

std::uint64_t Budget::elapsed_ns() const { return clock_->ns_since(started_); }

}  // namespace chase
