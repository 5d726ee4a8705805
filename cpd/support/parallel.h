#pragma once

#include <cstddef>
#include <functional>

#include "cpd/support/progress.h"

namespace chase {

/// How many processors the calling thread may run on.
unsigned available_threads();

/// Calls `job` with each index below `count`, in ascending order of start, on the calling thread
/// and on up to `threads` - 1 others (0: available_threads() in all). No job may wait for another,
/// since on a busy machine, or within a job, the caller may do them all. The first exception stops
/// further jobs and is thrown to the caller.
void parallel_for(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job,
                  const Progress& progress = {});

/// The same, for jobs that need scratch memory. Jobs that run at once differ in `worker`, which is
/// below the number of threads.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t index, unsigned worker)>& job);

}  // namespace chase
