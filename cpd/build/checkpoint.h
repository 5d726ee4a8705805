#pragma once

#include <chrono>
#include <mutex>

#include "cpd/build/blocks.h"
#include "cpd/build/build.h"

namespace chase {

/// Saves a build's finished blocks from time to time. Each save is a new file, written atomically,
/// with the blocks since the last one. Without a folder in the options it does nothing.
class Checkpoint {
 public:
  /// Throws IoError if the folder is there, but could not take a save.
  Checkpoint(const Tables& frame, const BuildOptions& options);

  /// What earlier builds saved. A file that is damaged, or of another input or column order, is
  /// passed over: its rows can be made again.
  Blocks load() const;

  /// Threads may call this at once.
  void add(std::size_t block, const Rows& rows);

 private:
  using Clock = std::chrono::steady_clock;

  const Tables& frame_;
  const BuildOptions& options_;
  std::mutex mutex_;
  Blocks unsaved_;
  Clock::time_point last_save_ = Clock::now();
};

}  // namespace chase
