#include "scenarios/cli/signals.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "scenarios/cli/commands.h"

namespace chase::cli {
namespace {

struct FatalSignal {
  int number;
  std::string_view verdict;
};

constexpr std::array kFatalSignals{FatalSignal{SIGINT, "interrupted"},
                                   FatalSignal{SIGTERM, "terminated"},
                                   FatalSignal{SIGHUP, "hung up"},
                                   FatalSignal{SIGXCPU, "out of CPU time"},
                                   FatalSignal{SIGABRT, "crashed (abort)"},
                                   FatalSignal{SIGBUS, "crashed (bus error)"},
                                   FatalSignal{SIGFPE, "crashed (arithmetic error)"},
                                   FatalSignal{SIGILL, "crashed (illegal instruction)"},
                                   FatalSignal{SIGSEGV, "crashed (segmentation fault)"}};

// A handler may not allocate, so the words have a fixed place.
std::array<char, 1024> last_words;
std::atomic<std::size_t> last_words_size = 0;
std::atomic<pid_t> guarded_process = 0;
thread_local bool thread_is_guarded = false;

void say_last_words(std::string_view verdict) {
  const auto say = [](std::string_view text) {
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, text.data(), text.size());
  };
  if (::isatty(STDERR_FILENO) != 0) say("\r\x1b[K");  // a progress bar, or the echo of Ctrl-C
  say("chase: ");
  say(verdict);
  say({last_words.data(), last_words_size});
  say("\n");
}

// A hunter's exit(0) would pass for a command that was done.
void refuse_early_exit() {
  if (!thread_is_guarded || ::getpid() != guarded_process) return;
  say_last_words("exit() was called");
  std::fflush(nullptr);
  ::_exit(static_cast<int>(ExitCode::failure));
}

// Dying of the signal itself tells a shell to stop its script too, and keeps the core dump.
void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  if (::getpid() == guarded_process) {  // and not in a forked worker
    say_last_words(std::ranges::find(kFatalSignals, signal, &FatalSignal::number)->verdict);
  }
  std::raise(signal);
  ::_exit(128 + signal);  // a container's first process does not die of its own signal
}

}  // namespace

SignalGuard::SignalGuard() {
  [[maybe_unused]] static const int once = std::atexit(refuse_early_exit);
  guarded_process = ::getpid();
  thread_is_guarded = true;
  set_last_words("");
  for (const int signal : {SIGPIPE, SIGXFSZ}) take_over(signal, SIG_IGN);
  for (const FatalSignal& signal : kFatalSignals) take_over(signal.number, die_of);
}

SignalGuard::~SignalGuard() {
  thread_is_guarded = false;
  for (const int signal : taken_) std::signal(signal, SIG_DFL);
}

void SignalGuard::take_over(int signal, void (*handler)(int)) {
  struct sigaction action {};
  if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = SA_NODEFER;
  ::sigaction(signal, &action, nullptr);
  taken_.push_back(signal);
}

void set_last_words(std::string_view words) {
  last_words_size = 0;
  last_words_size = words.copy(last_words.data(), last_words.size());
}

}  // namespace chase::cli
