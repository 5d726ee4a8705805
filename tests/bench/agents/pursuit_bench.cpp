#include <benchmark/benchmark.h>

#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

// The agents and the hills of terrain.toml, half of the agents on each side, with 20 by 20 units
// for each. Nobody is caught, so the number stays.
void pursuit_with_sight(benchmark::State& state) {
  const auto count = state.range(0);
  const double side = 20 * std::sqrt(count);
  std::vector<std::string> overrides{
      concat("world.size=[", side, ", ", side, "]"), concat("world.terrain.hills=", count / 3),
      concat("roadmap.nodes=", count), "group.pursuers.heading=true", "group.evaders.captors=1000"};
  for (const char* group : {"pursuers", "evaders"}) {
    overrides.push_back(concat("group.", group, ".count=", count / 2));
    overrides.push_back(concat("group.", group, ".start=anywhere"));
  }
  SceneRun running(shipped_scene("terrain", overrides),
                   {.threads = static_cast<unsigned>(state.range(1))});
  for ([[maybe_unused]] auto each : state) running.simulation.step();
  state.counters["steps"] = {static_cast<double>(state.iterations()), benchmark::Counter::kIsRate};
}

// A set number of steps, so that every size is timed over the same part of the game.
constexpr auto configure = [](auto* run) {
  run->ArgNames({"agents", "threads"})
      ->Iterations(300)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
};

BENCHMARK(pursuit_with_sight)->Args({1000, 1})->Args({1000, 2})->Apply(configure);
BENCHMARK(pursuit_with_sight)
    ->Name("pursuit_with_sight/Large")
    ->Args({10'000, 1})
    ->Args({10'000, 2})
    ->Apply(configure);

}  // namespace
}  // namespace chase::agents
