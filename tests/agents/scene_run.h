#pragma once

#include <string>
#include <vector>

#include "agents/simulation/simulation.h"
#include "cpd/harness/setting.h"

namespace chase::agents {

/// A scene with its timeline and one run, for tests and benchmarks.
struct SceneRun {
  explicit SceneRun(const Setting& file, const RunOptions& options = {.threads = 1})
      : scene(read_scene(file)),
        timeline(scene, options.seed, options.threads),
        simulation(scene, timeline, options) {}

  SceneRun& finish() {
    while (!simulation.over()) simulation.step();
    return *this;
  }

  double metric(const std::string& name) const {
    return simulation.metrics().at(std::ranges::find(scene.metrics, name) - scene.metrics.begin());
  }

  Scene scene;
  Timeline timeline;
  Simulation simulation;
};

/// A scene from its text, which needs no version, with overrides such as "steps=10".
inline Setting scene_text(const std::string& text, const std::vector<std::string>& overrides = {}) {
  Setting file = Setting::parse("scene.toml", concat("version = 1\n", text));
  for (const std::string& assignment : overrides) file.set(assignment);
  return file;
}

/// A scene that ships, by its name.
inline Setting shipped_scene(const std::string& name,
                             const std::vector<std::string>& overrides = {}) {
  Setting file = Setting::read(concat(CHASE_SCENES, '/', name, ".toml"));
  for (const std::string& assignment : overrides) file.set(assignment);
  return file;
}

}  // namespace chase::agents
