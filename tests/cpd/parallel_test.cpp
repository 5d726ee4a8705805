#include "cpd/support/parallel.h"

#include <gmock/gmock.h>

#ifndef _WIN32
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <atomic>
#include <cfenv>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace chase::testing {
namespace {

bool does_each_job_once(std::size_t count, unsigned threads) {
  std::vector<int> visits(count);
  std::vector<std::atomic<int>> users(threads);
  parallel_for(count, threads, [&](std::size_t index, unsigned worker) {
    visits[index] += ++users.at(worker);
    --users[worker];
  });
  return visits == std::vector(count, 1);
}

// The caller stays in its job until a helper has taken the other one.
void on_a_helper(const std::function<void()>& action) {
  std::atomic<int> begun = 0;
  parallel_for(2, 2, [&](std::size_t /*index*/, unsigned worker) {
    for (++begun; begun < 2;) std::this_thread::yield();
    if (worker == 1) action();
  });
}

TEST(ParallelFor, DoesEachJobOnceWithAWorkerOfItsOwnForAnyNumberOfCallers) {
  std::vector<std::jthread> callers(3);
  for (std::jthread& caller : callers) {
    caller = std::jthread([] {
      for (unsigned call = 0; call < 1000; ++call)
        ASSERT_TRUE(does_each_job_once(call % 37, 1 + call % 5));
    });
  }
}

TEST(ParallelFor, MayBeCalledWithinAJob) {
  std::atomic<int> sound = 0;
  parallel_for(20, 3, [&](std::size_t index) { sound += does_each_job_once(index, 2) ? 1 : 0; });
  EXPECT_EQ(sound, 20);
}

TEST(ParallelFor, AHelpersExceptionReachesTheCallerAndSpoilsNoLaterCall) {
  EXPECT_THROW(on_a_helper([] { throw std::domain_error(""); }), std::domain_error);
  EXPECT_TRUE(does_each_job_once(100, 2));
}

TEST(ParallelFor, HelpersRoundAsTheCallerDoes) {
  for (const int mode : {FE_TONEAREST, FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(mode);
    on_a_helper([&] { EXPECT_EQ(std::fegetround(), mode); });
  }
}

#ifndef _WIN32
std::atomic<bool> helper_is_held = false;

TEST(ParallelFor, DoesNotWaitForAHelperThatGetsNoProcessor) {
  pthread_t helper{};
  on_a_helper([&] { helper = pthread_self(); });
  const auto before = std::signal(SIGPROF, [](int) {
    for (helper_is_held = true; helper_is_held;) sched_yield();
  });
  // By then the helper is asleep, and not within the few instructions that hold its bell's lock.
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  pthread_kill(helper, SIGPROF);
  while (!helper_is_held) std::this_thread::yield();
  for (int call = 0; call < 10; ++call) EXPECT_TRUE(does_each_job_once(100, 2));
  helper_is_held = false;
  std::signal(SIGPROF, before);
}

TEST(ParallelFor, HasHelpersOnBothSidesOfAFork) {
  on_a_helper([] {});
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    on_a_helper([] { _exit(7); });
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 7);
  EXPECT_THROW(on_a_helper([] { throw std::domain_error(""); }), std::domain_error);
}

TEST(ParallelFor, HelpersTakeNoSignalOfTheHosts) {
  const auto holds_sigterm = [] {
    sigset_t held;
    pthread_sigmask(SIG_BLOCK, nullptr, &held);
    return sigismember(&held, SIGTERM) == 1;
  };
  on_a_helper([&] { EXPECT_TRUE(holds_sigterm()); });
  EXPECT_FALSE(holds_sigterm());
}

TEST(ParallelFor, HelpersEndWithTheirCallingThread) {
  static std::atomic<bool> ended;
  ended = false;
  struct Witness {
    ~Witness() { ended = true; }
  };
  std::jthread([] { on_a_helper([] { thread_local const Witness witness; }); }).join();
  EXPECT_TRUE(ended);
}

TEST(ParallelFor, ByDefaultUsesOnlyTheProcessorsThatItMay) {
  const std::jthread pinned([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(available_threads(), 1);
  });
}
#endif

}  // namespace
}  // namespace chase::testing
