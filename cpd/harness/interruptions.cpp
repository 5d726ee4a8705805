#include "cpd/harness/interruptions.h"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <ctime>
#include <mutex>
#include <utility>

namespace chase {
namespace {

// An interruption before an interval could pass for one within it, so no reading is much older.
constexpr std::uint64_t kOldestReadingNs = 200'000;

// The two clocks are calibrated apart, so they drift by some parts in this many.
constexpr std::uint64_t kDriftShare = 200;

struct Reading {
  Clock::Ticks wall = 0;
  std::int64_t processor_ns = 0;
  long waits = 0;
  unsigned suspensions = 0;
};

std::atomic<unsigned> suspensions = 0;
thread_local Reading last_reading;

std::mutex watches_mutex;
std::size_t watches = 0;

std::uint64_t excess(std::uint64_t a, std::uint64_t b) { return a - std::min(a, b); }

void note_suspension(int /*signal*/) { ++suspensions; }

void replace_handler(void (*old)(int), void (*handler)(int)) {
  struct sigaction action {};
  if (::sigaction(SIGCONT, nullptr, &action) != 0 || action.sa_handler != old) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGCONT, &action, nullptr);
}

Reading take_reading(const Clock& clock) {
  const Clock::Ticks wall = clock.now();
  timespec ran{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
  rusage usage{};
  ::getrusage(RUSAGE_THREAD, &usage);
  return {wall, ran.tv_sec * 1'000'000'000 + ran.tv_nsec, usage.ru_nvcsw, suspensions};
}

}  // namespace

std::uint64_t interrupted_ns(const Stretch& stretch, std::uint64_t floor_ns) {
  const auto [passed, ran, interval] = stretch;
  const std::uint64_t lost = excess(passed, ran);
  // An interruption that fits only before the interval came there.
  if (lost >= interval && lost <= excess(passed, interval)) return 0;
  const std::uint64_t within = std::min(lost, excess(interval, floor_ns));
  return within >= std::max(kShortestInterruptionNs, passed / kDriftShare) ? within : 0;
}

void watch_for_interruptions(const Clock& clock) {
  // A thread whose turn is up loses the processor in these very calls, hence the second try.
  for (int tries = 0; tries < 2; ++tries) {
    if (clock.ns_between(last_reading.wall, clock.glance()) <= kOldestReadingNs) return;
    last_reading = take_reading(clock);
  }
}

std::uint64_t take_interrupted_ns(const Clock& clock, std::uint64_t ns) {
  const Reading now = take_reading(clock);
  const Reading before = std::exchange(last_reading, now);
  if (now.waits != before.waits && now.suspensions == before.suspensions) return 0;
  return interrupted_ns({.passed = clock.ns_between(before.wall, now.wall),
                         .ran = static_cast<std::uint64_t>(now.processor_ns - before.processor_ns),
                         .interval = ns},
                        static_cast<std::uint64_t>(clock.floor_ns()));
}

SuspensionWatch::SuspensionWatch() {
  const std::scoped_lock lock(watches_mutex);
  if (watches++ == 0) replace_handler(SIG_DFL, note_suspension);
}

SuspensionWatch::~SuspensionWatch() {
  const std::scoped_lock lock(watches_mutex);
  if (--watches == 0) replace_handler(note_suspension, SIG_DFL);
}

}  // namespace chase
