#include <benchmark/benchmark.h>

#include "agents/planners/link_search.h"
#include "agents/planners/voronoi.h"
#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

// The first 30 seconds, in which nearly everybody is under way, on one thread.
void steps_of(benchmark::State& state, const std::string& scene, const std::string& setting) {
  const SceneRun running(shipped_scene(scene, {"steps=300", setting}));
  std::optional<Simulation> simulation;
  for ([[maybe_unused]] auto round : state) {
    if (!simulation || simulation->over()) {
      state.PauseTiming();
      simulation.emplace(running.scene, running.timeline, RunOptions{.threads = 1});
      state.ResumeTiming();
    }
    simulation->step();
  }
  state.SetItemsProcessed(state.iterations());
}

void planner_town(benchmark::State& state, const char* setting) {
  steps_of(state, "town", setting);
}
BENCHMARK_CAPTURE(planner_town, oracle, "planner.method=oracle");
BENCHMARK_CAPTURE(planner_town, mang, "planner.method=mang");
BENCHMARK_CAPTURE(planner_town, mang_each_step, "planner.replan_interval=0");

void planner_trade_show(benchmark::State& state, const char* setting) {
  steps_of(state, "trade-show", setting);
}
BENCHMARK_CAPTURE(planner_trade_show, oracle, "planner.method=oracle");
BENCHMARK_CAPTURE(planner_trade_show, aero, "planner.method=aero");

void planner_labels(benchmark::State& state) {
  const SceneRun running(shipped_scene("town", {"planner.method=oracle"}));
  const Agents& agents = running.simulation.agents();
  std::vector<SitePiece> pieces = wall_sites(running.simulation.world().walls(), agents.size());
  for (SiteId id = 0; id < agents.size(); ++id) {
    pieces.push_back({agents.position[id], agents.position[id], agents.radius[id], id});
  }
  VoronoiMap map(running.simulation.world(), 0.25F);
  for ([[maybe_unused]] auto round : state) map.label(pieces, 1);
  state.counters["pixels"] = static_cast<double>(map.size());
}
BENCHMARK(planner_labels);

// One arc that is a thousandth cheaper puts the straight line in the CPD's place.
void planner_search(benchmark::State& state, bool by_oracle) {
  const SceneRun running(shipped_scene("trade-show", {"planner.method=oracle"}));
  const Roadmap& roadmap = running.simulation.roadmap();
  const ElasticRoadmap elastic(roadmap, {});
  Traffic traffic;
  for (int survey = 0; survey < 10; ++survey) {
    traffic.survey(elastic, running.simulation.agents(), 1.5F);
  }
  ArcWeights weights(roadmap);
  if (!by_oracle) weights.scale(0, 0.999F);
  LegCosts costs(elastic, traffic, {}, roadmap.clearance());
  costs.refresh(&weights);
  LinkSearch search;
  LinkSearch::Path path;
  Random random(1);
  for ([[maybe_unused]] auto round : state) {
    const LinkSearch::Start start{static_cast<NodeId>(random.below(roadmap.node_count())), 0};
    const auto goal = static_cast<NodeId>(random.below(roadmap.node_count()));
    benchmark::DoNotOptimize(search.find(costs, {&start, 1}, goal, path));
  }
  state.counters["expansions"] =
      static_cast<double>(search.expansions()) / static_cast<double>(search.searches());
  state.counters["cpd_guided"] =
      static_cast<double>(search.oracle_searches()) / static_cast<double>(search.searches());
}
BENCHMARK_CAPTURE(planner_search, cpd, true);
BENCHMARK_CAPTURE(planner_search, straight_line, false);

}  // namespace
}  // namespace chase::agents
