#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>

#include "cpd/support/progress.h"

namespace chase {

/// What a race, a scene, a sweep or a report tells its caller while it works. Each member does
/// nothing until you replace it. They are called by one thread at a time, and an exception from one
/// cancels the work and reaches the caller.
struct Observer {
  /// How far a task, such as "building" or "chasing", has come. It may be told the same again, so
  /// that it can cancel. `total` is 0 where there is nothing to show, as in a wait.
  std::function<void(const std::string& task, std::size_t done, std::size_t total)> progress =
      [](const std::string&, std::size_t, std::size_t) {};

  std::function<void(const std::string& text)> warning = [](const std::string&) {};

  /// What a user should be told if the process ended now: which chase it plays, or how to resume.
  /// The text goes on from a word such as "interrupted", and may be empty.
  std::function<void(const std::string& text)> last_words = [](const std::string&) {};

  /// `progress`, for one task. It must not outlive this.
  Progress progress_of(std::string task) const {
    return [this, task = std::move(task)](std::size_t done, std::size_t total) {
      progress(task, done, total);
    };
  }
};

}  // namespace chase
