#include "cpd/support/parallel.h"

#ifndef _WIN32
#include <pthread.h>
#include <sched.h>
#endif

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace chase {
namespace {

using WorkerJob = std::function<void(std::size_t, unsigned)>;

// Where one thread waits. It polls for a moment first, since waking takes as long as a small job.
class Doorbell {
 public:
  template <class Ready, class Pause>
  void wait(Ready ready, Pause pause) {
    constexpr std::chrono::microseconds kPolling(300);
    const auto deadline = std::chrono::steady_clock::now() + kPolling;
    while (!ready() && std::chrono::steady_clock::now() < deadline) pause();
    while (!ready()) {
      std::unique_lock lock(mutex_);
      asleep_ = true;
      rung_.wait(lock, [&] { return !asleep_ || ready(); });
      asleep_ = false;
    }
  }

  /// Call it after making the waiter's condition true.
  void ring() {
    if (!asleep_.exchange(false)) return;
    mutex_.lock();  // the waiter is then past its test
    mutex_.unlock();
    rung_.notify_one();
  }

 private:
  std::atomic<bool> asleep_ = false;
  std::mutex mutex_;
  std::condition_variable rung_;
};

#ifndef _WIN32
// A thread that starts meanwhile takes none of the signals that are meant for the host's threads.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t held;
    sigfillset(&held);
    for (const int own : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP})
      sigdelset(&held, own);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;

 private:
  sigset_t before_{};
};
#endif

thread_local bool works_alone = false;

// The helpers of one calling thread. The caller works too, and waits only for jobs that have
// begun, so a helper that gets no processor holds nobody up.
class Pool {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  ~Pool() {
    dismissed_ = true;
    for (const auto& helper : helpers_) helper->bell.ring();
    for (const auto& helper : helpers_) helper->thread.join();
  }

  void run(std::size_t count, std::size_t threads, const WorkerJob& job) {
    hire(std::min(threads, kMostThreads) - 1);
    const std::size_t helpers = std::min(threads - 1, helpers_.size());
    job_ = &job;
    count_ = count;
    std::fegetenv(&arithmetic_);
    failed_ = false;
    unfinished_ = count;
    works_alone = true;
    offer_ = std::uint64_t{helpers} << kCountBits | count;
    for (std::size_t i = 0; i < helpers; ++i) helpers_[i]->bell.ring();
    work(0);
    // To yield here would hand a whole time slice to another process.
    finished_.wait([&] { return unfinished_ == 0; }, [] {});
    works_alone = false;
    if (failed_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  static constexpr int kCountBits = 48;
  static constexpr std::size_t kMostThreads = 1 << (64 - kCountBits);

  struct Helper {
    Doorbell bell;
    std::thread thread;
  };

  static std::uint64_t jobs_left(std::uint64_t offer, unsigned worker) {
    return worker <= offer >> kCountBits ? offer % (std::uint64_t{1} << kCountBits) : 0;
  }

  void hire(std::size_t wanted) {
    if (helpers_.size() >= wanted) return;
    helpers_.reserve(wanted);
#ifndef _WIN32
    const SignalsHeld held;
#endif
    while (helpers_.size() < wanted) {
      auto helper = std::make_unique<Helper>();
      const auto worker = static_cast<unsigned>(helpers_.size() + 1);
      try {
        helper->thread = std::thread([this, &bell = helper->bell, worker] { help(bell, worker); });
      } catch (const std::system_error&) {
        return;  // fewer threads give the same result
      }
      helpers_.push_back(std::move(helper));
    }
  }

  void help(Doorbell& bell, unsigned worker) {
    works_alone = true;
    while (!dismissed_) {
      work(worker);
      // On a busy machine, it is better to lose the processor here than within a job.
      bell.wait([&] { return dismissed_ || jobs_left(offer_, worker) > 0; },
                std::this_thread::yield);
    }
  }

  // A call cannot end while a job is claimed, so only then may a helper read its members.
  void work(unsigned worker) {
    for (std::uint64_t offer = offer_; jobs_left(offer, worker) > 0; offer = offer_) {
      if (!offer_.compare_exchange_weak(offer, offer - 1)) continue;
      if (worker != 0) std::fesetenv(&arithmetic_);  // all threads round as the caller does
      try {
        if (!failed_) (*job_)(count_ - jobs_left(offer, worker), worker);
      } catch (...) {
        if (!failed_.exchange(true)) error_ = std::current_exception();
      }
      if (--unfinished_ == 0) finished_.ring();
    }
  }

  // The number of helpers that may take part, above the number of jobs that nobody has claimed.
  std::atomic<std::uint64_t> offer_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> dismissed_ = false;
  const WorkerJob* job_ = nullptr;
  std::size_t count_ = 0;
  std::fenv_t arithmetic_{};
  std::exception_ptr error_;
  Doorbell finished_;
  std::vector<std::unique_ptr<Helper>> helpers_;
};

#ifdef _WIN32
// There a pool lasts for one call: a thread that is ending holds a lock that its helpers need to
// end.
Pool pool_of_this_thread() { return {}; }
#else
thread_local Pool* own_pool = nullptr;

// A job that calls exit() or fork() leaves the pool as it is, since it may still be at work.
void dismiss_own_pool() {
  if (!works_alone) delete std::exchange(own_pool, nullptr);
}

// A pool ends with its thread, and before a fork, whose child would not inherit the helpers.
Pool& pool_of_this_thread() {
  struct Farewell {
    ~Farewell() {
      dismiss_own_pool();
      works_alone = true;
    }
  };
  thread_local const Farewell farewell;
  if (own_pool == nullptr) own_pool = new Pool;
  return *own_pool;
}

[[maybe_unused]] const int fork_hook = pthread_atfork(dismiss_own_pool, nullptr, nullptr);
#endif

}  // namespace

unsigned available_threads() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

void parallel_for(std::size_t count, unsigned threads, const WorkerJob& job) {
  const std::size_t team =
      std::min<std::size_t>(count, threads == 0 ? available_threads() : threads);
  if (team > 1 && !works_alone) return pool_of_this_thread().run(count, team, job);
  for (std::size_t index = 0; index < count; ++index) job(index, 0);
}

void parallel_for(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job,
                  const Progress& progress) {
  std::mutex mutex;
  std::size_t done = 0;
  parallel_for(count, threads, [&](std::size_t index, unsigned /*worker*/) {
    job(index);
    if (!progress) return;
    const std::scoped_lock lock(mutex);
    progress(++done, count);
  });
}

}  // namespace chase
