#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "cpd/harness/limit.h"
#include "cpd/support/progress.h"
#include "scenarios/sweep/earlier_sweep.h"
#include "scenarios/sweep/experiment.h"

// Running an experiment into a folder; docs/reference/experiments.md has the rules.
namespace chase::sweep {

struct SweepOptions {
  std::filesystem::path folder{};
  std::string program{};    ///< program_code(), from before MPI has loaded its plug-ins.
  std::size_t workers = 0;  ///< In this process's crew; 0 means one a core.
  Limit timeout{};
  bool restart = false;
  Keep keep{};
  std::optional<Shard> shard{};  ///< Run this share, and leave its rows in the journal.
  Progress progress{};
  std::function<void(const std::string&)> warn{};
  std::function<void()> on_long_job{};  ///< See Crew.
  std::function<void()> on_journal{};   ///< From this call on, a sweep that stops can be resumed.
};

struct SweepSummary {
  std::size_t rows = 0;       ///< In the whole sweep.
  std::size_t resumed = 0;    ///< Those that the folder had already.
  std::size_t done = 0;       ///< Those that it has now.
  std::size_t failures = 0;   ///< Known once the results are written.
  bool was_finished = false;  ///< Before this call, which then ran nothing.
  bool leads = true;          ///< False in every MPI rank but the first.
};

/// `manifest` holds what the suite says of itself. Throws InputError if the folder holds another
/// sweep, and IoError if it is in use or cannot be written.
SweepSummary run_sweep(Experiment& experiment, Json manifest, SweepOptions options);

}  // namespace chase::sweep
