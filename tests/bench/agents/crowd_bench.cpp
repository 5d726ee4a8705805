#include <chrono>

#include <benchmark/benchmark.h>

#include "cpd/grid/map_file.h"
#include "cpd/support/atomic_file.h"
#include "tests/agents/scene_run.h"
#include "tests/support/samples.h"

namespace chase::agents {
namespace {

// Whole runs, from the first step. The counter is the time of one step.
void run(benchmark::State& state, const Setting& scene, unsigned threads) {
  double steps = 0;
  double seconds = 0;
  for ([[maybe_unused]] auto pass : state) {
    SceneRun running(scene, {.threads = threads});
    const double taken = running.finish().metric("run_seconds");
    state.SetIterationTime(taken);
    seconds += taken;
    steps += running.metric("steps");
  }
  state.counters["ms_a_step"] = 1000 * seconds / steps;
}

// Agents at 1 to the square metre cross an open square to goals of their own.
void open_square(benchmark::State& state, const char* method) {
  const double side = std::sqrt(state.range(0));
  const std::string box = concat("{ box = [50, 50, ", 50 + side, ", ", 50 + side, "] }");
  run(state,
      scene_text(concat("steps = 150\ncollisions = false\nroadmap.nodes = 10\nworld.size = [",
                        side + 100, ", ", side + 100, "]\navoidance.method = '", method,
                        "'\ngroup = { behaviour = 'walk', count = ", state.range(0),
                        ", start = ", box, ", goal = ", box, " }")),
      1);
}

double seconds_of_steps(Simulation& simulation, int steps) {
  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < steps && !simulation.over(); ++step) simulation.step();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// With levels of detail for all groups and without, in turns, so that timing noise falls on both
// alike.
void levels_of_detail(benchmark::State& state, const char* name,
                      const std::vector<std::string>& overrides) {
  constexpr int kTurn = 20;
  Setting without = shipped_scene(name, overrides);
  without.set("avoidance.cluster=[]");
  without.set("crowd.warm_up=1e9");
  const Scene scene = read_scene(without);
  Setting with = shipped_scene(name, overrides);
  with.set("crowd.warm_up=1e9");
  std::string groups;
  for (const GroupPlan& group : scene.groups) groups += concat('"', group.name, "\",");
  with.set(concat("avoidance.cluster=[", groups, ']'));
  for ([[maybe_unused]] auto pass : state) {
    SceneRun clustered(with);
    SceneRun alone(without);
    double clustered_seconds = 0;
    double alone_seconds = 0;
    while (!clustered.simulation.over() || !alone.simulation.over()) {
      clustered_seconds += seconds_of_steps(clustered.simulation, kTurn);
      alone_seconds += seconds_of_steps(alone.simulation, kTurn);
    }
    state.SetIterationTime(clustered_seconds);
    state.counters["speed_up"] = alone_seconds / clustered_seconds;
    state.counters["travel_ratio"] =
        clustered.metric("mean_travel_time") / alone.metric("mean_travel_time");
    state.counters["asleep"] = clustered.metric("clustered") + clustered.metric("coasted");
  }
}

// The middle of Paris_1_1024, which has a tenth of its free area.
Map tenth_of(const Map& paris) {
  constexpr std::int32_t kSide = 321;
  constexpr std::int32_t kMargin = 352;
  Map middle(kSide, kSide);
  for (std::size_t i = 0; i < middle.cell_count(); ++i) {
    const Cell cell = middle.cell_at(i);
    middle.set_passable(cell, paris.passable({cell.x + kMargin, cell.y + kMargin}));
  }
  return middle;
}

// The first 100 steps of 100,000 agents, in five turns. After each, 10,000 take theirs anew.
void city(benchmark::State& state, unsigned threads) {
  constexpr int kSteps = 100;
  constexpr int kTurns = 5;
  const std::string paris = CHASE_SHARED "/movingai/cities/Paris_1_1024.map";
  if (!std::filesystem::exists(paris)) return state.SkipWithError("Paris_1_1024.map is absent");
  const testing::ScratchFolder folder;
  write_file(folder / "tenth.map", format_map(tenth_of(read_map(paris))));
  const Setting tenth = shipped_scene(
      "city", {concat("world.map=", (folder / "tenth.map").string()), "roadmap.nodes=1000"});
  for ([[maybe_unused]] auto pass : state) {
    SceneRun large(shipped_scene("city", {concat("world.map=", paris), "roadmap.nodes=10000",
                                          "group.walkers.count=100000"}),
                   {.threads = threads});
    double large_seconds = 0;
    double small_seconds = 0;
    for (int turn = 0; turn < kTurns; ++turn) {
      large_seconds += seconds_of_steps(large.simulation, kSteps / kTurns);
      SceneRun small(tenth, {.threads = threads});
      small_seconds += seconds_of_steps(small.simulation, kSteps) / kTurns;
    }
    state.SetIterationTime(large_seconds);
    state.counters["steps_a_second"] = kSteps / large_seconds;
    state.counters["cost_ratio"] = large_seconds / small_seconds;
  }
}

BENCHMARK_CAPTURE(open_square, orca, "orca")->Arg(1000)->UseManualTime();
BENCHMARK_CAPTURE(open_square, rvo, "rvo")->Arg(1000)->UseManualTime();
BENCHMARK_CAPTURE(open_square, social_force, "social-force")->Arg(1000)->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeAvenue, "avenue", {})->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeCity, "city", {})->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeTown, "town", {"planner.method=oracle"})->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeStadium, "stadium", {"avoidance.method=orca"})
    ->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeCrosswalk, "crosswalk", {})->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeCircle, "circle", {})->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeEvacuation, "evacuation", {})->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeTwoDoors, "two-doors", {"planner.method=oracle"})
    ->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeTradeShow, "trade-show", {"planner.method=oracle"})
    ->UseManualTime();
BENCHMARK_CAPTURE(levels_of_detail, LargeVehicles, "vehicles", {"planner.method=oracle"})
    ->UseManualTime();
BENCHMARK_CAPTURE(city, LargeOneThread, 1)->UseManualTime();
BENCHMARK_CAPTURE(city, LargeTwoThreads, 2)->UseManualTime();

}  // namespace
}  // namespace chase::agents
