#include <benchmark/benchmark.h>

#include <ctime>

#include "agents/roadmap/line_tests.h"
#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

// So many that the rows which they need are not cached merely because the queries are repeated.
constexpr std::size_t kQueries = 32'768;

// A* takes about as long for these as the oracle for all.
constexpr std::size_t kSample = 1024;

const Roadmap& large_roadmap() {
  static const SceneRun running(scene_text(R"(
    world = { size = [420, 420], scatter = { count = 301, size = [8, 16], gap = 2 } }
    roadmap = { nodes = 10000, corners = false }
    group = { behaviour = "stand", start = "anywhere", radius = 0.5 })"));
  return running.simulation.roadmap();
}

// Times `answer(query, routing)`, with the two routings in turn. `cost(query)` is that of the path
// last answered; it is not timed, and the run fails unless both routings agree on a sample.
template <class Answer, class CostOf>
void compare_routings(benchmark::State& state, Answer answer, CostOf cost) {
  double total = 0;
  for (std::size_t query = 0; query < kSample; ++query) {
    answer(query, Routing::astar);
    const std::uint64_t least = cost(query);
    answer(query, Routing::oracle);
    if (cost(query) != least) {
      state.SkipWithError("the paths' costs differ");
      return;
    }
    total += static_cast<double>(least);
  }
  const auto microseconds = [&](Routing routing, std::size_t first, std::size_t count) {
    const std::clock_t started = std::clock();
    for (std::size_t query = first; query < first + count; ++query) answer(query, routing);
    return static_cast<double>(std::clock() - started) * 1e6 / CLOCKS_PER_SEC /
           static_cast<double>(count);
  };
  double astar = 0;
  double oracle = 0;
  std::size_t first = 0;
  for ([[maybe_unused]] auto round : state) {
    astar += microseconds(Routing::astar, first, kSample);
    oracle += microseconds(Routing::oracle, 0, kQueries);
    first = (first + kSample) % kQueries;
  }
  state.counters["astar_us"] = {astar, benchmark::Counter::kAvgIterations};
  state.counters["oracle_us"] = {oracle, benchmark::Counter::kAvgIterations};
  state.counters["ratio"] = astar / oracle;
  state.counters["length"] = total / kSample / Roadmap::kCostPerUnit;
}

// All the nodes between two random ones.
void whole_path(benchmark::State& state) {
  const Roadmap& roadmap = large_roadmap();
  Random random(1);
  std::vector<NodeId> ends(2 * kQueries);
  for (NodeId& end : ends) end = static_cast<NodeId>(random.below(roadmap.node_count()));
  RoadmapSearch search(roadmap);
  std::vector<NodeId> path;
  std::uint64_t cost = 0;
  const auto answer = [&](std::size_t query, Routing routing) {
    Budget budget{Limit{}};
    cost = search.find_path(ends[2 * query], ends[2 * query + 1], routing, nullptr, budget, path)
               .value_or(0);
  };
  compare_routings(state, answer, [&](std::size_t /*query*/) { return cost; });
}

// From the node at which an agent joined the roadmap, by its sub-goal, to the end of its route.
std::uint64_t cost_of(const Roadmap& roadmap, NodeId first, const Route& route) {
  if (route.state != Route::State::by_roadmap) return 0;
  std::uint64_t cost = *roadmap.oracle().distance(first, route.next);
  NodeId node = route.next;
  for (std::size_t i = route.ahead.size(); i-- > 0; node = route.ahead[i]) {
    cost += roadmap.graph().arcs()[roadmap.arc_between(node, route.ahead[i])].cost;
  }
  return cost + *roadmap.oracle().distance(node, route.last);
}

// What an agent pays to plan: from two places to the point that it heads for.
void new_goal(benchmark::State& state) {
  const Roadmap& roadmap = large_roadmap();
  const float radius = roadmap.clearance();
  Random random(1);
  std::vector<Place> ends(2 * kQueries);
  for (Place& end : ends) end = *roadmap.world().random_place(radius, random);
  Navigator navigator(roadmap);
  Route route;
  const auto answer = [&](std::size_t query, Routing routing) {
    Budget budget{Limit{}};
    route.go_to(ends[2 * query + 1]);
    benchmark::DoNotOptimize(
        navigator.aim(route, ends[2 * query], radius, {.routing = routing}, budget));
  };
  compare_routings(state, answer, [&](std::size_t query) {
    return cost_of(roadmap, roadmap.attach(ends[2 * query], radius * kSlimBody), route);
  });
}

BENCHMARK(whole_path)->Unit(benchmark::kMillisecond);
BENCHMARK(new_goal)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace chase::agents
