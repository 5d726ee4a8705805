#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "cpd/harness/budget.h"
#include "cpd/harness/clock.h"
#include "cpd/harness/effort.h"
#include "cpd/harness/interruptions.h"

namespace chase {

/// Runs decisions under a limit, and keeps their statistics.
class Meter {
 public:
  /// Without `timed` it reads no clock and every time is 0, unless the limit is a time.
  Meter(const Limit& limit, bool timed);

  /// Calls `prepare()`, whose time is kept apart from the decisions'.
  template <class Prepare>
  void set_up(Prepare prepare) {
    effort_.setup_ns += time(prepare);
  }

  /// The same for choosing the agents' targets.
  template <class Choose>
  void assign(Choose choose) {
    effort_.assign_ns += time(choose);
  }

  /// Calls `decide(budget)`. Returns 0 if it kept to the limit, else the whole limits that it used.
  /// Time in which the system interrupted it is recorded, but not held against it.
  template <class Decide>
  std::uint64_t measure(Decide decide) {
    budget_.searches_ = budget_.expansions_ = 0;
    std::uint64_t ns = 0;
    if (clock() == nullptr) {
      decide(budget_);
    } else {
      budget_.asked_at_ns_ = budget_.interrupted_ns_ = 0;
      watch_for_interruptions(*clock());
      budget_.started_ = clock()->now();
      decide(budget_);
      ns = clock()->ns_since(budget_.started_);
      effort_.think_ns += ns;
      effort_.max_move_ns = std::max(effort_.max_move_ns, ns);
      effort_.move_ns.add(ns);
      if (ns >= kShortestInterruptionNs) ns -= count_interruption(ns);
    }
    ++effort_.decisions;
    effort_.searches += budget_.searches();
    effort_.expansions += budget_.expansions();
    if (budget_.unit_ == Limit::Unit::none) return 0;
    const std::uint64_t used = budget_.unit_ == Limit::Unit::expansions ? budget_.expansions() : ns;
    if (used <= budget_.amount_) return 0;
    ++effort_.overruns;
    return used / budget_.amount_;
  }

  const Effort& effort() const& { return effort_; }
  Effort effort() && { return std::move(effort_); }

 private:
  const Clock* clock() const { return budget_.clock_; }

  std::uint64_t count_interruption(std::uint64_t ns);

  template <class Work>
  std::uint64_t time(Work& work) const {
    const Clock::Ticks started = clock() != nullptr ? clock()->now() : 0;
    work();
    return clock() != nullptr ? clock()->ns_since(started) : 0;
  }

  Budget budget_;
  Effort effort_;
};

}  // namespace chase
