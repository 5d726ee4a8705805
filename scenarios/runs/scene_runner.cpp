#include "scenarios/runs/scene_runner.h"

#include "agents/simulation/scene.h"
#include "cpd/harness/trace.h"
#include "scenarios/runs/scene_kinds.h"

namespace chase::experiments {
namespace {

const SceneKind& kind_of(const Setting& scene) {
  const Setting* name = scene.find("kind");
  if (name == nullptr) return scene_kinds().front();
  std::vector<std::pair<std::string, const SceneKind*>> kinds;
  for (const SceneKind& kind : scene_kinds()) kinds.emplace_back(kind.name, &kind);
  return *name->choice(kinds);
}

}  // namespace

SceneRunner::SceneRunner(const Setting& scene, unsigned threads)
    : name_(std::filesystem::path(scene.location().file).stem().string()) {
  scene.check_version(agents::kSceneVersion);
  model_ = kind_of(scene).make(scene, threads);
}

std::vector<double> SceneRunner::run(std::uint64_t seed, Trace* trace,
                                     const std::function<void()>& on_step) {
  std::vector<double> values = model_->run(seed, trace, on_step);
  if (trace == nullptr) return values;
  if (trace->title.empty()) trace->title = name_;
  for (Trace::Take& take : trace->takes) {
    if (take.name.empty()) take.name = name_;
    if (take.heat.empty()) take.heat = concat("seed ", seed);
  }
  return values;
}

}  // namespace chase::experiments
