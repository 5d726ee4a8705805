#include <benchmark/benchmark.h>

#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

// The scene `boids` with its area and obstacles in proportion to the count. The first steps, in
// which flocks form, are not timed, and all sizes are timed over the same steps after them.
void boids_step(benchmark::State& state) {
  constexpr int kSettling = 100;
  const auto count = state.range(0);
  const double side = 5 * std::sqrt(static_cast<double>(count));
  SceneRun running(shipped_scene("boids", {concat("group.boids.count=", count),
                                           concat("world.size=[", side, ',', side, ']'),
                                           concat("world.scatter.count=", count * 6 / 1000)}),
                   {.threads = static_cast<unsigned>(state.range(1))});
  for (int step = 0; step < kSettling; ++step) running.simulation.step();
  for ([[maybe_unused]] auto _ : state) running.simulation.step();
  state.counters["steps"] = {static_cast<double>(state.iterations()), benchmark::Counter::kIsRate};
  state.counters["mates"] = running.metric("mates");
}

constexpr auto timed_alike = [](auto* benchmark) {
  benchmark->ArgNames({"boids", "threads"})
      ->Iterations(200)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
};

BENCHMARK(boids_step)->Args({1000, 1})->Apply(timed_alike);
BENCHMARK(boids_step)
    ->Name("boids_step_Large")
    ->ArgsProduct({{1000, 10'000, 100'000}, {2}})
    ->Args({10'000, 1})
    ->Apply(timed_alike);

}  // namespace
}  // namespace chase::agents
