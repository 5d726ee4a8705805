#include "scenarios/cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cpd/support/error.h"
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
} progress_bar;

void wipe_progress() {
  if (std::exchange(progress_bar.shown, false)) std::fputs("\r\x1b[K", stderr);
}

[[noreturn]] void fail_output() {
  throw IoError("cannot write to standard output: " + std::generic_category().message(errno));
}

std::string field_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  return value.dump();
}

}  // namespace

void print(std::string_view text) {
  wipe_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_output();
}

void print_json(const Json& object) {
  // A file's name need not be UTF-8, but JSON must.
  print(object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

void print_table(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += (i < text_columns ? row[i] + padding : padding + row[i]) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    print(line + "\n");
  }
}

void print_fields(const Json& object, bool as_json) {
  if (as_json) return print_json(object);
  std::vector<std::vector<std::string>> rows;
  for (const auto& field : object.items()) {
    rows.push_back({field.key(), field_text(field.value())});
    std::ranges::replace(rows.back().front(), '_', ' ');
  }
  print_table(rows, 2);
}

void print_aside(std::string_view text) {
  wipe_progress();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void warn(std::string_view text) { print_aside(fmt::format("chase: warning: {}\n", text)); }

void finish_output() {
  wipe_progress();
  if (std::fflush(stdout) != 0) fail_output();
}

const Observer& terminal() {
  static const bool is_terminal = ::isatty(STDERR_FILENO) != 0;
  static const Observer observer{[](const std::string& task, std::size_t done, std::size_t total) {
                                   if (is_terminal) progress_bar.draw(task, done, total);
                                 },
                                 warn, set_last_words};
  return observer;
}

}  // namespace chase::cli
