#pragma once

#include <cstdint>

#include "cpd/harness/clock.h"

// Tells the time in which the system kept a thread from running from the time of its own work, by
// comparing the clock with the thread's processor time. That takes system calls, so callers ask
// only after an interval that is long enough to hide an interruption.
namespace chase {

/// No shorter interruption can be told from the cost of looking for it.
inline constexpr std::uint64_t kShortestInterruptionNs = 5'000;

/// Nanoseconds between two readings of a thread's clocks, which end with an interval.
struct Stretch {
  std::uint64_t passed;    ///< By the clock.
  std::uint64_t ran;       ///< By the thread's processor time.
  std::uint64_t interval;  ///< It may begin before the first reading, or after it.
};

/// How much of the interval the thread was kept from running. It leaves the clock's `floor_ns`,
/// which every interval takes.
std::uint64_t interrupted_ns(const Stretch& stretch, std::uint64_t floor_ns);

/// Must directly precede an interval on this thread.
void watch_for_interruptions(const Clock& clock);

/// How much of the last `ns` of that interval the thread was kept from running. Time that an
/// earlier call has counted is not counted again. If the thread chose to wait, as for a lock, a
/// file or a sleep, all the time is its own.
std::uint64_t take_interrupted_ns(const Clock& clock, std::uint64_t ns);

/// The system counts a process that it stops as one that chose to wait. While one of these lives,
/// SIGCONT tells the two apart, unless the host handles that signal itself.
struct SuspensionWatch {
  SuspensionWatch();
  ~SuspensionWatch();
  SuspensionWatch(const SuspensionWatch&) = delete;
  SuspensionWatch& operator=(const SuspensionWatch&) = delete;
};

}  // namespace chase
