#include "scenarios/cli/terminal.h"

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <utility>

#include <fmt/core.h>

#include "scenarios/cli/output.h"
#include "scenarios/cli/signals.h"

namespace chase::cli {
namespace {

struct ProgressBar {
  using Clock = std::chrono::steady_clock;

  void draw(const std::string& now_task, std::size_t done, std::size_t total) {
    constexpr std::size_t kWidth = 30;
    const Clock::time_point now = Clock::now();
    if (task != now_task) {
      task = now_task;
      started = drawn = now;
    }
    if (done == 0 || total == 0 || now - drawn < std::chrono::milliseconds(100)) return;
    drawn = now;
    const double spent = std::chrono::duration<double>(now - started).count();
    const long left =
        std::lround(spent * static_cast<double>(total - done) / static_cast<double>(done));
    print_aside(fmt::format("{} [{:<{}}] {:>3}%  {}:{:02} left", task,
                            std::string(kWidth * done / total, '#'), kWidth, 100 * done / total,
                            left / 60, left % 60));
    shown = true;
  }

  std::string task;
  Clock::time_point started;
  Clock::time_point drawn;
  bool shown = false;
};

ProgressBar& progress_bar() {
  static ProgressBar bar;
  return bar;
}

}  // namespace

const Observer& terminal() {
  static const Observer observer{[is_terminal = ::isatty(STDERR_FILENO) != 0](
                                     const std::string& task, std::size_t done, std::size_t total) {
                                   if (is_terminal) progress_bar().draw(task, done, total);
                                 },
                                 warn, set_last_words};
  return observer;
}

void wipe_progress() {
  if (std::exchange(progress_bar().shown, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace chase::cli
