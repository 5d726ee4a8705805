#include "scenarios/runs/scene_runs.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cpd/harness/interruptions.h"
#include "cpd/support/atomic_file.h"
#include "scenarios/files/file_kind.h"
#include "scenarios/files/output_files.h"
#include "scenarios/options/common.h"
#include "scenarios/replay/trace_file.h"
#include "scenarios/results/row_collector.h"
#include "scenarios/runs/play_scene.h"
#include "scenarios/runs/scene_row.h"
#include "scenarios/runs/scene_runner.h"

namespace chase {
namespace experiments {
namespace {

void add_value(MetricSummary& summary, double value) {
  if (std::isnan(value)) return;
  ++summary.count;
  summary.sum += value;
  summary.least = std::min(summary.least, value);
  summary.most = std::max(summary.most, value);
}

void warn_of_bad_layout(const std::vector<MetricSummary>& summaries, const Observer& observer) {
  const auto warn = [&](std::string_view metric, std::string_view plight, std::string_view advice) {
    const auto agents = std::ranges::find(summaries, metric, &MetricSummary::name);
    if (agents == summaries.end() || agents->most <= 0) return;
    observer.warning(concat(counted(static_cast<std::size_t>(agents->most), "agent"), ' ', plight,
                            agents->count > 1 ? ", in the worst run" : "", "; ", advice));
  };
  warn("overlapping_starts", "had no free place to start",
       "a start region is too small for its group, and such a crowd may lock up");
  warn("unreachable", "had no way to the goal",
       "a way must be about 2.1 times as wide as a body's radius, or as roadmap.clearance if that "
       "is set");
  warn("stuck", "got stuck on the way", "see where with --trace and chase replay");
}

void write_named(Trace& trace, const SceneRunOptions& options) {
  if (trace.title.empty()) trace.title = options.scene.stem();
  for (Trace::Take& take : trace.takes) {
    if (take.name.empty()) take.name = options.scene.stem();
    if (take.heat.empty()) take.heat = concat("seed ", options.seed);
  }
  replay::write_trace(options.trace, trace);
}

}  // namespace

options::Table scene_table(SceneRunOptions& runs) {
  using namespace options;
  constexpr std::uint64_t kMostRuns = 10'000'000;
  return {text("set", runs.set, "KEY=VALUE",
               "replace a value of the scene, such as roadmap.nodes=900; may be repeated")
              .repeated(),
          whole("runs", runs.runs, "N", "how many runs", 1, kMostRuns),
          whole("seed", runs.seed, "S", "the first run's seed; the others count on from it", 0,
                ~std::uint64_t{0} - kMostRuns),
          output("csv", runs.csv, "write a row for each run"),
          output("trace", runs.trace, "record the first run, for 'chase replay'"),
          output("trajectories", runs.trajectories,
                 "write the first run's positions for PedPy: a .csv for "
                 "load_trajectory_from_pathfinder_csv, "
                 "any other name for load_trajectory_from_txt"),
          threads_option(runs.threads, "one a core, but one for under 1,000 agents")};
}

Setting read_scene_file(const SceneRunOptions& options) {
  expect_kind(options.scene, FileKind::scene);
  Setting scene = Setting::read(options.scene);
  for (const std::string& assignment : options.set) scene.set(assignment);
  return scene;
}

void play_scene(SceneRunOptions options, const ScenePlay& play, const Observer& observer) {
  const options::Table table = scene_table(options);
  table.check();
  const std::vector<OutputClaim> claims = claim_outputs(table, {options.scene});
  const Setting scene = read_scene_file(options);
  const unsigned threads = options.threads.value_or(0);
  const auto runner = scene_runner(scene, threads);
  const std::vector<std::string>& names = runner->metric_names;
  std::vector<MetricSummary> summaries;
  summaries.reserve(names.size());
  for (const std::string& name : names) summaries.push_back({name});

  SceneRun run{.scene = options.scene, .settings = fmt::to_string(fmt::join(options.set, "; "))};
  std::string csv = csv_header(scene_row(run, names, {}));
  const SuspensionWatch watch;
  const Progress progress = observer.progress_of("simulating");
  for (std::uint64_t done = 0; done < options.runs; ++done) {
    run.seed = options.seed + done;
    Trace trace;
    const bool traced = done == 0 && !options.trace.empty();
    const std::vector<double> values =
        runner->run(run.seed, traced ? &trace : nullptr, [&] { progress(done, options.runs); });
    if (traced) write_named(trace, options);
    for (std::size_t i = 0; i < values.size(); ++i) add_value(summaries[i], values[i]);
    if (!options.csv.empty()) csv += csv_line(scene_row(run, names, values));
    if (play.on_row) play.on_row(scene_row(run, names, values));
    progress(done + 1, options.runs);
  }

  const auto write_csv = [&] {
    if (!options.csv.empty()) write_file(options.csv, csv);
  };
  const auto write_positions = [&] {
    if (!options.trajectories.empty())
      write_trajectories(options.trajectories, scene, options.seed, threads);
  };
  const auto conclude = [&] {
    warn_of_bad_layout(summaries, observer);
    if (play.on_end) play.on_end(summaries);
  };
  deliver_all({write_csv, write_positions, conclude});
}

}  // namespace experiments

ResultTable run_scene(const SceneRunOptions& options, const Observer& observer) {
  experiments::RowCollector rows;
  experiments::play_scene(options, {.on_row = [&](const experiments::Row& row) { rows.add(row); }},
                          observer);
  return std::move(rows).table();
}

}  // namespace chase
