#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "cpd/build/shards.h"
#include "scenarios/results/csv.h"
#include "scenarios/sweep/code.h"

namespace chase::sweep {

using Json = nlohmann::ordered_json;

/// A job makes one row. The jobs of a block run back to back in one worker, so that noise falls on
/// them alike, and they take turns to go first.
struct PassSize {
  std::size_t blocks = 0;
  std::size_t jobs_in_block = 1;

  std::size_t jobs() const { return blocks * jobs_in_block; }
};

/// Jobs that share their set-up, numbered from 0.
class Pass {
 public:
  virtual ~Pass() = default;

  /// Called once in each worker process.
  virtual void set_up_worker() = 0;

  /// Called in a worker. An exception stops the sweep.
  virtual experiments::Row run(std::size_t job) = 0;

  /// The row of a job that took its worker with it.
  virtual experiments::Row failed(std::size_t job, const std::string& cause) = 0;
};

/// What a suite asks for, of chases or of scenes. Every process must read the same from it.
class Experiment {
 public:
  virtual ~Experiment() = default;

  virtual experiments::Row columns() const = 0;
  virtual std::vector<PassSize> passes() const = 0;

  /// All the settings that the rows depend on, and the files that they are read from.
  virtual std::string settings() const = 0;
  virtual std::vector<std::string> input_files() const = 0;

  /// The hunters or the prey of its chases, with their parameters, perhaps many times over.
  virtual std::vector<std::string> agents(Side /*side*/) const { return {}; }

  /// Whether a result depends on the clock, so that no two workers may share a processor.
  virtual bool has_time_limits() const = 0;

  /// Finds the errors and does the building of its share, before anything is timed.
  virtual void prepare(Shard share) = 0;

  /// Each pass is opened in order, and closed before the next.
  virtual std::unique_ptr<Pass> open(std::size_t pass) = 0;

  /// Brings a manifest up to date with the suite, and with what prepare() has built.
  virtual void describe(Json& manifest) const = 0;
};

inline std::size_t job_count(const Experiment& experiment) {
  std::size_t count = 0;
  for (const PassSize size : experiment.passes()) count += size.jobs();
  return count;
}

}  // namespace chase::sweep
