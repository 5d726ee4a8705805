#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cpd/harness/parameters.h"
#include "scenarios/runs/scene_runner.h"

namespace chase::experiments {

struct SceneKind {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;  ///< The keys of the file's top table, for `chase list`.
  std::function<std::unique_ptr<SceneModel>(const Setting& scene, unsigned threads)> make;
  std::vector<Metric> metrics;
};

/// The first is the default.
const std::vector<SceneKind>& scene_kinds();

/// Agents in a continuous world.
SceneKind agents_scene_kind();

/// Four predators that model one another, on a grid.
SceneKind predators_scene_kind();

}  // namespace chase::experiments
