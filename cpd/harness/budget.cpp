#include "cpd/harness/budget.h"

#include <algorithm>
#include <utility>

#include "cpd/harness/clock.h"
#include "cpd/harness/interruptions.h"

namespace chase {
namespace {

// Looking for an interruption is timed with the decision, and costs a hundredth of this.
constexpr std::uint64_t kSuspectGapNs = 50'000;

}  // namespace

Budget::Budget(const Limit& limit)
    : Budget(limit, limit.unit == Limit::Unit::nanoseconds ? &Clock::calibrated() : nullptr) {
  if (clock_ == nullptr) return;
  watch_for_interruptions(*clock_);
  started_ = clock_->now();
}

std::uint64_t Budget::elapsed_ns() const {
  const std::uint64_t ns = std::max(clock_->ns_since(started_), asked_at_ns_);
  if (ns > std::exchange(asked_at_ns_, ns) + kSuspectGapNs) deduct_interruptions(ns);
  return ns - interrupted_ns_;
}

void Budget::deduct_interruptions(std::uint64_t ns) const {
  interrupted_ns_ += take_interrupted_ns(*clock_, ns - interrupted_ns_);
}

}  // namespace chase
