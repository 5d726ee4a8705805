#include <cmath>
#include <cstdio>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/progress_bar.h"
#include "scenarios/experiments/file_kind.h"
#include "scenarios/experiments/scene_row.h"
#include "scenarios/experiments/scene_runner.h"
#include "scenarios/experiments/scene_tracker.h"
#include "scenarios/experiments/trajectories.h"
#include "scenarios/replay/trace_file.h"

namespace chase::cli {
namespace {

using namespace experiments;

Syntax simulate_syntax() {
  return {
      "simulate",
      {"SCENE"},
      "Runs a scene of pursuit, flocks, crowds or predators, and prints the means of its\n"
      "metrics. 'chase list' shows the behaviours, with their parameters.",
      "chase simulate scenarios/scenes/terrain.toml --set group.pursuers.heading=true --runs 20",
      {{"set", "KEY=VALUE...",
        "replace a value of the scene, such as roadmap.nodes=900; may be repeated"},
       {"runs", "N", "how many runs", "1"},
       {"seed", "S", "the first run's seed; the others count on from it", "1"},
       {"csv", "FILE", "write a row for each run"},
       {"trace", "FILE", "record the first run, for 'chase replay'"},
       {"trajectories", "FILE",
        "write the first run's positions for PedPy: a .csv for "
        "load_trajectory_from_pathfinder_csv, "
        "any other name for load_trajectory_from_txt"},
       {"tracker", "", "drive real robots: poses in and commands out, as lines of JSON"},
       {"threads", "N", "threads to use (default: one a core, but one for under 1,000 agents)"},
       json_option()}};
}

// Of the runs in which a metric has a value.
struct Summary {
  std::uint64_t count = 0;
  double sum = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  void add(double value) {
    if (std::isnan(value)) return;
    ++count;
    sum += value;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  double mean() const { return sum / static_cast<double>(count); }
};

struct Results {
  std::uint64_t first_seed;
  std::uint64_t runs;
  std::vector<std::string> names;
  std::vector<Summary> summaries;
  std::string csv{};
};

Results run_all(const CommandLine& line, SceneRunner& runner) {
  constexpr std::uint64_t kMostRuns = 10'000'000;
  Results results{line.count("seed", 0, ~std::uint64_t{0} - kMostRuns),
                  line.count("runs", 1, kMostRuns), runner.metric_names(),
                  std::vector<Summary>(runner.metric_names().size())};
  SceneRun run{.scene = line.operand(0),
               .settings = fmt::format("{}", fmt::join(line.all("set"), "; "))};
  results.csv = csv_header(scene_row(run, results.names, {}));
  ProgressBar bar("simulating");
  const Progress progress = bar.callback();
  for (std::uint64_t done = 0; done < results.runs; ++done) {
    run.seed = results.first_seed + done;
    Trace trace;
    const bool traced = done == 0 && line.has("trace");
    const std::vector<double> values = runner.run(run.seed, traced ? &trace : nullptr);
    if (traced) replay::write_trace(line.text("trace"), trace);
    for (std::size_t i = 0; i < values.size(); ++i) results.summaries[i].add(values[i]);
    if (line.has("csv")) results.csv += csv_line(scene_row(run, results.names, values));
    if (progress) progress(done + 1, results.runs);
  }
  return results;
}

void print_as_json(const std::string& scene, const Results& results) {
  Json metrics = Json::object();
  for (std::size_t i = 0; i < results.names.size(); ++i) {
    if (results.summaries[i].count > 0) metrics[results.names[i]] = results.summaries[i].mean();
  }
  print_json({{"scene", scene},
              {"seed", results.first_seed},
              {"runs", results.runs},
              {"metrics", metrics}});
}

std::string rounded(double value) {
  return std::abs(value) >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

void print_as_table(const Results& results) {
  std::vector<std::vector<std::string>> rows{{"metric", "mean", "least", "most", "runs"}};
  for (std::size_t i = 0; i < results.names.size(); ++i) {
    const Summary& summary = results.summaries[i];
    if (summary.count == 0) continue;
    rows.push_back({results.names[i], rounded(summary.mean()), rounded(summary.least),
                    rounded(summary.most), std::to_string(summary.count)});
  }
  if (results.runs == 1) {
    for (std::vector<std::string>& row : rows) row.resize(2);
    rows.front().back() = "value";
  }
  print_table(rows, 1);
}

// Of a metric that counts agents, if the scene has it and any run has such agents.
void warn_of_agents(const Results& results, std::string_view metric, std::string_view plight,
                    std::string_view advice) {
  const std::size_t i = std::ranges::find(results.names, metric) - results.names.begin();
  if (i == results.names.size() || results.summaries[i].most <= 0) return;
  warn(concat(counted(static_cast<std::size_t>(results.summaries[i].most), "agent"), ' ', plight,
              results.runs > 1 ? ", in the worst run" : "", "; ", advice));
}

void warn_of_bad_layout(const Results& results) {
  warn_of_agents(results, "overlapping_starts", "had no free place to start",
                 "a start region is too small for its group, and such a crowd may lock up");
  warn_of_agents(results, "unreachable", "had no way to the goal",
                 "a way must be about 2.1 times as wide as roadmap.clearance, by default the "
                 "largest radius");
}

// False at the end of the input.
bool read_poses(std::string& poses) {
  constexpr std::size_t kLongestLine = std::size_t{4} << 20;
  poses.clear();
  for (int letter = 0; (letter = std::getchar()) != '\n'; poses += static_cast<char>(letter)) {
    if (letter == EOF) return !poses.empty();
    if (poses.size() == kLongestLine) throw InputError({"standard input"}, "a line is over 4 MiB");
  }
  return true;
}

void serve_tracker(const CommandLine& line, const Setting& scene) {
  for (const char* option : {"runs", "csv", "trace", "trajectories", "json"})
    line.exclusive("tracker", option);
  const auto send = [](const std::string& text) {
    if (!text.empty()) print(text + '\n');
    finish_output();
  };
  TrackedRun run(scene, line.count("seed"), threads_argument(line), "standard input");
  send(run.greeting());
  for (std::string poses; !run.over() && read_poses(poses);) send(run.answer(poses));
  send(run.farewell());
}

}  // namespace

ExitCode simulate_command(const Words& words) {
  const auto line = CommandLine::parse(simulate_syntax(), words);
  if (!line) return ExitCode::done;
  const std::vector<OutputClaim> claims =
      check_outputs(*line, {"csv", "trace", "trajectories"}, {line->operand(0)});
  expect_kind(line->operand(0), FileKind::scene);
  Setting scene = Setting::read(line->operand(0));
  for (const std::string& assignment : line->all("set")) scene.set(assignment);
  if (line->has("tracker")) {
    serve_tracker(*line, scene);
    return ExitCode::done;
  }
  SceneRunner runner(scene, threads_argument(*line));
  const Results results = run_all(*line, runner);
  warn_of_bad_layout(results);
  const auto write_csv = [&] {
    if (line->has("csv")) write_file(line->text("csv"), results.csv);
  };
  const auto write_positions = [&] {
    if (!line->has("trajectories")) return;
    write_trajectories(line->text("trajectories"), scene, results.first_seed,
                       threads_argument(*line));
  };
  const auto print_metrics = [&] {
    if (line->has("json")) return print_as_json(line->operand(0), results);
    print_as_table(results);
  };
  deliver_all({write_csv, write_positions, print_metrics});
  return ExitCode::done;
}

}  // namespace chase::cli
