#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "cpd/harness/limit.h"
#include "scenarios/sweep/experiment.h"

namespace chase::sweep {

struct WorkerOptions {
  std::vector<int> processors{};  ///< That of each worker.
  Limit timeout{};                ///< For one job.
  /// Called again and again while a job is over a minute old.
  std::function<void()> on_long_job{};
};

/// Takes a job's row, in whichever process made it.
using RowSink = std::function<void(std::size_t job, const experiments::Row& row)>;

/// Runs the `wanted` jobs of a pass in forked processes. A worker that dies or passes the timeout
/// fails its job and is replaced; one that throws ends the pass, and its error is thrown here.
/// `progress` is told how many jobs are done.
void run_in_workers(Pass& pass, PassSize size, const std::vector<bool>& wanted,
                    const WorkerOptions& options, const RowSink& sink,
                    const std::function<void(std::size_t)>& progress);

}  // namespace chase::sweep
