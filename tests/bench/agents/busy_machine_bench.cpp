#include <benchmark/benchmark.h>

#include <thread>

#include "cpd/support/parallel.h"
#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

// A crowd's time on the default threads, over its time on one, while each processor has some
// threads of other work. The two runs take turns.
void beside_other_work(benchmark::State& state) {
  constexpr int kTurn = 50;
  const Setting scene = scene_text(
      "steps = 600\nworld.size = [100, 100]\navoidance.method = 'orca'\n"
      "group = { behaviour = 'walk', count = 1000, start = 'anywhere', goal = 'anywhere' }");
  std::vector<std::jthread> others(state.range(0) * available_threads());
  for (std::jthread& other : others) {
    other = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) benchmark::ClobberMemory();
    });
  }
  for ([[maybe_unused]] auto pass : state) {
    SceneRun alone(scene);
    SceneRun shared(scene, {});
    while (!alone.simulation.over()) {
      for (Simulation* const run : {&alone.simulation, &shared.simulation}) {
        for (int step = 0; step < kTurn && !run->over(); ++step) run->step();
      }
    }
    state.counters["over_one_thread"] = shared.metric("run_seconds") / alone.metric("run_seconds");
  }
}

BENCHMARK(beside_other_work)->Arg(0)->Arg(1)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace chase::agents
