#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cpd/harness/setting.h"
#include "scenarios/options/option.h"
#include "scenarios/results/csv.h"
#include "scenarios/runs/scene_runs.h"

namespace chase::experiments {

options::Table scene_table(SceneRunOptions& runs);

/// The scene's file, with the values that the options set.
Setting read_scene_file(const SceneRunOptions& options);

/// Over the runs in which a metric has a value.
struct MetricSummary {
  std::string name;
  std::uint64_t count = 0;
  double sum = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  double mean() const { return sum / static_cast<double>(count); }
};

/// run_scene(), for a caller that need not keep every row. Either member may be empty.
struct ScenePlay {
  std::function<void(const Row&)> on_row{};
  /// Called even if one of the files cannot be written.
  std::function<void(const std::vector<MetricSummary>&)> on_end{};
};

void play_scene(SceneRunOptions options, const ScenePlay& play, const Observer& observer);

}  // namespace chase::experiments
