#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/observer.h"
#include "scenarios/results/result_table.h"

namespace chase {

/// Each field is the option of `chase simulate` of that name; see docs/reference/scenes.md.
struct SceneRunOptions {
  std::filesystem::path scene{};
  std::vector<std::string> set{};  ///< Each is "KEY=VALUE".
  std::uint64_t runs = 1;
  std::uint64_t seed = 1;
  std::filesystem::path csv{};
  std::filesystem::path trace{};
  std::filesystem::path trajectories{};
  std::optional<unsigned> threads{};
};

/// Runs a scene as `chase simulate` does, and returns the rows of its CSV. Throws
/// std::invalid_argument for a bad option, InputError for a bad file, and IoError.
ResultTable run_scene(const SceneRunOptions& options, const Observer& observer = {});

}  // namespace chase
