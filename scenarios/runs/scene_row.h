#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "scenarios/results/csv.h"

namespace chase::experiments {

/// What a rerun needs, and how the run ended.
struct SceneRun {
  std::string scene{};
  std::string variant{};
  std::string settings{};  ///< The overrides, as "KEY=VALUE; KEY=VALUE".
  std::uint64_t seed = 0;
  std::string failure{};  ///< Empty if it finished.
};

/// The columns scene, variant, settings, seed, outcome and failure, then one for each name. A value
/// that is NaN, or past the end of `values`, leaves its field empty.
Row scene_row(const SceneRun& run, std::span<const std::string> names,
              std::span<const double> values);

}  // namespace chase::experiments
