#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cpd/build/shards.h"
#include "cpd/harness/limit.h"
#include "scenarios/observer.h"

namespace chase {

/// Each field is the option of `chase sweep` of that name; see docs/reference/experiments.md.
struct SweepOptions {
  std::filesystem::path suite{};
  std::filesystem::path output{};
  std::string profile{};
  std::vector<std::string> set{};  ///< Each is "KEY=VALUE".
  std::vector<std::filesystem::path> maps{};
  std::optional<std::size_t> workers{};
  Limit timeout = parse_limit("3600s");
  std::optional<Shard> shard{};
  bool restart = false;
  std::vector<std::string> keep{};
  std::vector<std::string> keep_prey{};
  bool alone = false;
  std::filesystem::path cache{};
};

struct SweepSummary {
  std::size_t rows = 0;       ///< In the whole sweep.
  std::size_t resumed = 0;    ///< Those that the folder had already.
  std::size_t done = 0;       ///< Those that it has now.
  std::size_t failures = 0;   ///< Unknown to a shard.
  bool was_finished = false;  ///< Before this call, which then ran nothing.
  bool leads = true;  ///< False in every MPI rank but the first, which alone has the counts.
};

/// Runs or resumes a suite as `chase sweep` does, in processes that it forks. Throws
/// std::invalid_argument for a bad option, InputError for a bad file or a folder that holds another
/// sweep, and IoError.
SweepSummary run_sweep(const SweepOptions& options, const Observer& observer = {});

}  // namespace chase
