#include "scenarios/sweep/core_claim.h"

#include <sys/file.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cpd/support/text.h"
#include "scenarios/sweep/cluster.h"

namespace chase::sweep {
namespace {

// The first of each core, then the second of each, and so on.
std::vector<int> processors_of(const std::vector<Core>& cores) {
  std::vector<int> processors;
  for (std::size_t thread = 0;; ++thread) {
    const std::size_t before = processors.size();
    for (const Core& core : cores) {
      if (thread < core.processors.size()) processors.push_back(core.processors[thread]);
    }
    if (processors.size() == before) return processors;
  }
}

}  // namespace

std::size_t worker_count(std::size_t asked, bool timed) {
  const std::vector<Core> cores = available_cores();
  const std::vector<int> processors = processors_of(cores);
  // Ranks that mpirun has bound to different cores have nothing to share out.
  utsname system{};
  ::uname(&system);
  const std::string place = fmt::format("{} {}", system.nodename, fmt::join(processors, " "));
  const std::size_t neighbours = std::ranges::count(ranks_giving(place, place), true);
  if (timed && asked > processors.size()) {
    throw std::invalid_argument(concat("under time limits each worker needs a processor, but ",
                                       asked, " would share ", processors.size()));
  }
  return asked > 0 ? asked : std::max<std::size_t>(cores.size() / neighbours, 1);
}

std::vector<Core> CoreClaim::take(std::size_t count, int lock_kind) {
  std::vector<Core> taken;
  for (const Core& core : allowed_) {
    if (taken.size() == count) break;
    // The kernel's own folder needs no making, and every user may lock it.
    Descriptor lock = Descriptor::of_folder(core.folder);
    if (::flock(lock.number(), lock_kind | LOCK_NB) != 0 && errno == EWOULDBLOCK) continue;
    locks_.push_back(std::move(lock));
    taken.push_back(core);
  }
  return taken;
}

CoreClaim::CoreClaim(std::size_t workers, Use use, const std::function<void()>& on_wait) {
  constexpr std::chrono::milliseconds kPause(50);
  constexpr int kQuietTries = 20;
  const std::size_t wanted = std::min(workers, allowed_.size());
  std::vector<Core> taken;
  for (int tries = 0; taken.empty(); ++tries) {
    if (tries > 0) std::this_thread::sleep_for(kPause);
    if (tries >= 2 * kQuietTries) on_wait();
    taken = take(wanted, LOCK_EX);
    shared_ =
        taken.empty() && (use == Use::sharing || (use == Use::untimed && tries >= kQuietTries));
    if (shared_) taken = take(wanted, LOCK_SH);
  }
  if (use != Use::timed) {
    for (const Descriptor& lock : locks_) ::flock(lock.number(), LOCK_SH);
  }
  const std::vector<int> processors = processors_of(taken);
  std::size_t count = workers * taken.size() / wanted;
  if (workers <= processors_of(allowed_).size()) count = std::min(count, processors.size());
  for (std::size_t slot = 0; slot < count; ++slot) {
    slots_.push_back(processors[slot % processors.size()]);
  }
  stay_on(processors);
}

CoreClaim::~CoreClaim() { stay_on(processors_of(allowed_)); }

}  // namespace chase::sweep
