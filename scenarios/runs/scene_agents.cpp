#include <algorithm>
#include <optional>

#include "agents/simulation/recording.h"
#include "scenarios/runs/scene_kinds.h"

namespace chase::experiments {
namespace {

class AgentsModel final : public SceneModel {
 public:
  AgentsModel(const Setting& scene, unsigned threads)
      : scene_(agents::read_scene(scene)), threads_(threads) {}

  const std::vector<std::string>& metric_names() const override { return scene_.metrics; }

  std::vector<std::filesystem::path> input_files() const override {
    return agents::input_files(scene_);
  }

  bool has_time_limit() const override {
    return std::ranges::any_of(scene_.groups, [](const agents::GroupPlan& group) {
      return group.limit.unit == Limit::Unit::nanoseconds;
    });
  }

  std::vector<double> run(std::uint64_t seed, Trace* trace,
                          const std::function<void()>& on_step) override {
    if (!timeline_ || !agents::Timeline::serves_all_runs(scene_))
      timeline_.emplace(scene_, seed, threads_);
    agents::Simulation simulation(scene_, *timeline_, {.seed = seed, .threads = threads_});
    if (trace != nullptr) agents::record(simulation, *trace);
    for (; !simulation.over(); on_step()) simulation.step();
    return simulation.metrics();
  }

 private:
  agents::Scene scene_;
  unsigned threads_;
  std::optional<agents::Timeline> timeline_;
};

}  // namespace

SceneKind agents_scene_kind() {
  return {"agents", "groups of agents in a continuous world", agents::scene_parameters(),
          [](const Setting& scene, unsigned threads) {
            return std::make_unique<AgentsModel>(scene, threads);
          },
          agents::loop_metrics()};
}

}  // namespace chase::experiments
