#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string_view>

namespace chase {

/// Times single decisions: by the cycle counter where its rate is constant, else by steady_clock.
class Clock {
 public:
  using Ticks = std::int64_t;

  /// The first call takes about 10 ms.
  static const Clock& calibrated();

  /// Starts an interval. No later work begins before the reading.
  Ticks now() const {
    const Ticks ticks = read();
    fence();
    return ticks;
  }

  /// A cheaper reading, which nearby work may overtake.
  Ticks glance() const {
#if defined(__x86_64__)
    if (cycle_counter_) [[likely]] {
      std::uint32_t low = 0;
      std::uint32_t high = 0;
      asm volatile("rdtsc" : "=a"(low), "=d"(high) : : "memory");
      return static_cast<Ticks>(std::uint64_t{high} << 32 | low);
    }
#endif
    return steady_ns();
  }

  std::uint64_t ns_since(Ticks start) const { return ns_between(start, read()); }

  std::uint64_t ns_between(Ticks start, Ticks end) const {
    const Ticks ticks = std::max<Ticks>(end - start, 0);  // two cores may be a little apart
    return static_cast<std::int64_t>(static_cast<double>(ticks) * ns_per_tick_);
  }

  /// "tsc" or "steady_clock".
  std::string_view name() const { return cycle_counter_ ? "tsc" : "steady_clock"; }

  /// What an empty interval measures. Every time includes it; none has it taken off.
  double floor_ns() const { return floor_ns_; }

 private:
  Clock();

  // Without it, the processor would overlap the timed work with the readings.
  static void fence() {
#if defined(__x86_64__)
    asm volatile("lfence" : : : "memory");
#endif
  }

  // Waits for all earlier work.
  Ticks read() const {
    fence();
    return glance();
  }

  static Ticks steady_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  double measure_tick() const;
  double measure_floor() const;

  bool cycle_counter_;
  double ns_per_tick_ = 1;
  double floor_ns_ = 0;
};

}  // namespace chase
