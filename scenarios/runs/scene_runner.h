#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cpd/harness/setting.h"

namespace chase {
struct Trace;
}

namespace chase::experiments {

/// One kind of scene, as a file's `kind` names it; scene_kinds.cpp lists them.
class SceneModel {
 public:
  virtual ~SceneModel() = default;
  virtual const std::vector<std::string>& metric_names() const = 0;
  virtual std::vector<std::filesystem::path> input_files() const = 0;
  virtual bool has_time_limit() const = 0;
  virtual std::vector<double> run(std::uint64_t seed, Trace* trace,
                                  const std::function<void()>& on_step) = 0;
};

/// Runs a scene of any kind, seed by seed.
class SceneRunner {
 public:
  /// Checks the scene, builds nothing, and starts no thread. `threads` work on one run; 0 means one
  /// a core. Throws what Setting::fail() throws.
  SceneRunner(const Setting& scene, unsigned threads);

  /// Those that end in _ns, _seconds or _per_second are timed. The others repeat exactly, unless a
  /// limit is a time.
  const std::vector<std::string>& metric_names() const { return model_->metric_names(); }

  /// The files that the scene names for reading.
  std::vector<std::filesystem::path> input_files() const { return model_->input_files(); }

  bool has_time_limit() const { return model_->has_time_limit(); }

  /// A value for each metric; NaN where it has none. The first call builds the world, and may find
  /// faults in the scene that only show then. A trace must be empty, and gets one take. An
  /// exception from `on_step` ends the run.
  std::vector<double> run(
      std::uint64_t seed, Trace* trace = nullptr, const std::function<void()>& on_step = [] {});

 private:
  std::string name_;
  std::unique_ptr<SceneModel> model_;
};

}  // namespace chase::experiments
