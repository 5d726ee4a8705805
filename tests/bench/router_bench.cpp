#include <benchmark/benchmark.h>

#include "cpd/grid/scenario_generator.h"
#include "cpd/search/astar.h"
#include "cpd/search/wavefront.h"
#include "tests/bench/battle.h"
#include "tests/bench/workload.h"

namespace chase::bench {
namespace {

const Router& unchanged_router() {
  static const Router router(map(), moves());
  return router;
}

Router router_after(const std::vector<Edit>& edits) {
  Router router = unchanged_router();
  make_edits(edits, router);
  router.update();
  return router;
}

// Reports the time of each of the `count` things that an iteration does.
void report_each(benchmark::State& state, std::size_t count) {
  using benchmark::Counter;
  state.counters["each"] =
      Counter(static_cast<double>(count), Counter::kIsIterationInvariantRate | Counter::kInvert);
}

void router_build(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(Router(map(), moves()).moves());
  state.counters["bytes_a_cell"] = static_cast<double>(unchanged_router().memory_bytes()) /
                                   static_cast<double>(map().passable_cells().size());
}
BENCHMARK(router_build);

// The argument is how many cells in a thousand are closed.
template <class Query>
void ask_router(benchmark::State& state, Query query) {
  const Router router = router_after(closures(map(), static_cast<double>(state.range()) / 1000));
  const std::vector<Instance> pairs = seeded_pairs(router.map(), 1000, 1);
  for ([[maybe_unused]] auto _ : state) {
    for (const Instance& pair : pairs)
      benchmark::DoNotOptimize((router.*query)(pair.start, pair.goal, 1));
  }
  report_each(state, pairs.size());
}

void router_first_move(benchmark::State& state) { ask_router(state, &Router::first_move); }
BENCHMARK(router_first_move)->Arg(1)->Arg(10);

void router_path(benchmark::State& state) { ask_router(state, &Router::path); }
BENCHMARK(router_path)->Arg(10);

void router_edit(benchmark::State& state) {
  const std::vector<Edit> edits = single_edits(map(), 200);
  const Router& unchanged = unchanged_router();
  for ([[maybe_unused]] auto _ : state) {
    Router router = unchanged;
    for (const Edit& edit : edits) {
      make_edits({edit}, router);
      router.update();
    }
  }
  report_each(state, edits.size());
}
BENCHMARK(router_edit);

void router_baseline_astar(benchmark::State& state) {
  const SearchGrid grid(map(), moves());
  AStar search(grid.cell_count());
  PlannedPath path(grid.cell_count());
  const std::vector<Instance> pairs = seeded_pairs(map(), 100, 1);
  for ([[maybe_unused]] auto _ : state) {
    for (const Instance& pair : pairs)
      benchmark::DoNotOptimize(search.find_path(grid, pair.start, pair.goal, path));
  }
  report_each(state, pairs.size());
}
BENCHMARK(router_baseline_astar);

void router_frame(benchmark::State& state) {
  const Battle battle(map(), moves(), state.range(0), state.range(1) != 0);
  const Router start = router_after(battle.scenery);
  std::vector<Move> answers(Battle::kUnits);
  for ([[maybe_unused]] auto _ : state) {
    Router router = start;
    for (const Battle::Frame& frame : battle.frames) {
      make_edits(frame.edits, router);
      router.first_moves(frame.pairs, answers);
    }
  }
  report_each(state, battle.frames.size());
}
BENCHMARK(router_frame)
    ->ArgNames({"targets", "digging"})
    ->Args({Battle::kUnits, 0})
    ->Args({Battle::kUnits, 1})
    ->Args({5, 0});

// A search from each target, which spreads no farther than its units. It is spared the edits.
void router_baseline_flow_fields(benchmark::State& state) {
  constexpr std::size_t kTargets = 5;
  const Battle battle(map(), moves(), kTargets, false);
  SearchGrid grid = SearchGrid(map(), moves()).changeable_copy();
  for (const auto [kind, cell] : battle.scenery) {
    const bool swamp = kind == Edit::Kind::swamp;
    grid.set_state(grid.id(cell), {.closed = !swamp, .cost = kSwampCost});
  }
  Wavefront field(grid.cell_count());
  for ([[maybe_unused]] auto _ : state) {
    for (const Battle::Frame& frame : battle.frames) {
      for (std::size_t target = 0; target < kTargets; ++target) {
        field.start(grid, {&frame.pairs[target].to, 1}, Wavefront::Metric::cost);
        for (std::size_t unit = target; unit < Battle::kUnits; unit += kTargets)
          benchmark::DoNotOptimize(field.distance(grid.id(frame.pairs[unit].from)));
      }
    }
  }
  report_each(state, battle.frames.size());
}
BENCHMARK(router_baseline_flow_fields);

}  // namespace
}  // namespace chase::bench
