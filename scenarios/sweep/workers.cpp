#include "scenarios/sweep/workers.h"

#include <poll.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <stdexcept>

#include "cpd/support/text.h"
#include "scenarios/sweep/child_process.h"
#include "scenarios/sweep/machine.h"
#include "scenarios/sweep/shared_memory.h"

namespace chase::sweep {
namespace {

constexpr std::uint64_t kSecondNs = 1'000'000'000;

std::uint64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Workers take their own heats and write their own rows, so the parent sleeps while they are timed.
class Pool {
 public:
  Pool(Pass& pass, PassSize size, const std::vector<bool>& wanted, const Crew& crew,
       const RowSink& sink)
      : pass_(pass),
        size_(size),
        crew_(crew),
        sink_(sink),
        wanted_count_(std::ranges::count(wanted, true)),
        pending_(size.jobs()),
        desks_(crew.processors.size()),
        workers_(crew.processors.size()) {
    for (std::size_t job = 0; job < wanted.size(); ++job) pending_[job] = wanted[job];
  }

  void run(const std::function<void(std::size_t)>& progress) {
    // A worker that dies leaves the rest of its heat for another lap.
    while (any_pending()) {
      counters_->next_heat = 0;
      for (std::size_t seat = 0; seat < std::min(workers_.size(), size_.heats); ++seat) hire(seat);
      while (std::ranges::any_of(workers_, [](const Worker& worker) { return !!worker.process; })) {
        wait_for_an_end();
        see_to_late_workers();
        progress(std::min<std::size_t>(counters_->done, wanted_count_));
      }
    }
  }

 private:
  static constexpr std::size_t kIdle = ~std::size_t{0};

  struct Counters {
    std::atomic<std::size_t> next_heat;
    std::atomic<std::size_t> done;
  };
  struct alignas(64) Desk {
    std::atomic<std::size_t> job;
    std::atomic<std::uint64_t> started_ns;
    std::atomic<bool> set_up;
  };
  struct Worker {
    std::unique_ptr<ChildProcess> process;
    std::size_t late_job = kIdle;
  };

  bool any_pending() const {
    for (std::size_t job = 0; job < size_.jobs(); ++job) {
      if (pending_[job]) return true;
    }
    return false;
  }

  void hire(std::size_t seat) {
    desks_[seat].job = kIdle;
    desks_[seat].set_up = false;
    workers_[seat] = {std::make_unique<ChildProcess>([&] { work(seat); })};
  }

  void work(std::size_t seat) {
    stay_on({crew_.processors[seat]});
    Desk& desk = desks_[seat];
    pass_.set_up_worker();
    desk.set_up = true;
    for (std::size_t heat = 0; (heat = counters_->next_heat++) < size_.heats;) {
      for (std::size_t turn = 0; turn < size_.jobs_in_heat; ++turn) {
        const std::size_t job = heat * size_.jobs_in_heat + (heat + turn) % size_.jobs_in_heat;
        if (!pending_[job]) continue;
        desk.started_ns = now_ns();
        desk.job = job;
        deliver(job, pass_.run(job));
        desk.job = kIdle;
      }
    }
  }

  void deliver(std::size_t job, const experiments::Row& row) {
    sink_(job, row);
    pending_[job] = false;
    ++counters_->done;
  }

  void wait_for_an_end() {
    std::vector<pollfd> ends;
    ends.reserve(workers_.size());
    for (const Worker& worker : workers_) {
      ends.push_back({worker.process ? worker.process->end_signal() : -1, POLLIN, 0});
    }
    const std::uint64_t timeout_ms = has_timeout() ? crew_.timeout.amount / 1'000'000 : kIdle;
    ::poll(ends.data(), ends.size(),
           static_cast<int>(std::clamp<std::uint64_t>(timeout_ms / 4, 1, 500)));
    for (std::size_t seat = 0; seat < ends.size(); ++seat) {
      if (ends[seat].revents != 0) see_off(seat);
    }
  }

  bool has_timeout() const { return crew_.timeout.unit != Limit::Unit::none; }

  void see_to_late_workers() {
    constexpr std::uint64_t kPatienceNs = 60 * kSecondNs;
    const std::uint64_t now = now_ns();
    // So long a gap means Ctrl-Z, or a job that its scheduler suspended. No run is to blame.
    if (now - std::exchange(last_look_ns_, now) > 2 * kSecondNs) woken_ns_ = now;
    for (std::size_t seat = 0; seat < workers_.size(); ++seat) {
      Worker& worker = workers_[seat];
      const std::size_t job = desks_[seat].job;
      const std::uint64_t started = std::max(desks_[seat].started_ns.load(), woken_ns_);
      if (!worker.process || job == kIdle || worker.late_job != kIdle || started > now) continue;
      if (has_timeout() && now - started > crew_.timeout.amount) {
        worker.late_job = job;
        worker.process->kill();
      } else if (now - started > kPatienceNs && crew_.on_long_job) {
        crew_.on_long_job();
      }
    }
  }

  void see_off(std::size_t seat) {
    const Worker worker = std::exchange(workers_[seat], {});
    const std::optional<std::string> death = worker.process->finish();
    if (!death) return;
    if (!desks_[seat].set_up) throw std::runtime_error(concat("a worker ", *death, " in set-up"));
    // A late job may have ended just before the kill; the next one is then not to blame.
    const bool late = worker.late_job != kIdle;
    const std::size_t job = late ? worker.late_job : desks_[seat].job.load();
    if (job != kIdle && pending_[job]) {
      deliver(job, pass_.failed(job, late ? concat("it passed the timeout of ", crew_.timeout.name)
                                          : concat("its process ", *death)));
    }
    if (counters_->next_heat < size_.heats) hire(seat);
  }

  Pass& pass_;
  PassSize size_;
  const Crew& crew_;
  const RowSink& sink_;
  std::size_t wanted_count_;
  SharedMemory<Counters> counters_{1};
  SharedMemory<std::atomic<bool>> pending_;
  SharedMemory<Desk> desks_;
  std::vector<Worker> workers_;
  std::uint64_t last_look_ns_ = now_ns();
  std::uint64_t woken_ns_ = 0;
};

}  // namespace

void run_in_workers(Pass& pass, PassSize size, const std::vector<bool>& wanted, const Crew& crew,
                    const RowSink& sink, const std::function<void(std::size_t)>& progress) {
  Pool(pass, size, wanted, crew, sink).run(progress);
}

}  // namespace chase::sweep
