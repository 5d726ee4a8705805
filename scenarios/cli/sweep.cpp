#include "scenarios/sweep/sweep.h"

#include <nlohmann/json.hpp>

#include "scenarios/cli/commands.h"
#include "scenarios/cli/job_arguments.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/progress_bar.h"
#include "scenarios/cli/signals.h"
#include "scenarios/cli/suite_races.h"
#include "scenarios/experiments/file_kind.h"
#include "scenarios/report/manifest.h"
#include "scenarios/sweep/cluster.h"
#include "scenarios/sweep/scene_experiment.h"

namespace chase::cli {
namespace {

Syntax sweep_syntax() {
  return {
      "sweep",
      {"SUITE"},
      "Runs a TOML suite of chases or of scenes, and writes DIR/runs.csv and DIR/manifest.json.\n"
      "After a kill, the same command resumes. Under mpirun the ranks share the work.",
      "chase sweep scenarios/suites/tutorial.toml -o tutorial --report",
      {required_output("DIR", "the folder for the results"),
       {"profile", "NAME", "one of the suite's profiles (default: its first)"},
       {"set", "KEY=VALUE...", "replace a value of the suite; may be repeated"},
       {"maps", "DIR...", "another folder to seek maps in; may be repeated"},
       {"workers", "N", "worker processes (default: one a core)"},
       {"timeout", "TIME", "fail a chase or a run that takes longer; may be none", "3600s"},
       {"shard", "I/N", "run share I of N; a last sweep without --shard joins them"},
       {"restart", "", "run everything anew, and replace what the folder holds"},
       {"keep", "NAME,...", "keep these hunters' rows in the folder, and make the others' anew"},
       {"keep-prey", "NAME,...",
        "with --keep: prey that play as they did, though their code differs"},
       alone_option(),
       {"report", "", "then run 'chase report' on the folder"},
       cache_option(),
       json_option()}};
}

sweep::Suite read_suite(const CommandLine& line) {
  expect_kind(line.operand(0), experiments::FileKind::suite);
  Setting root = Setting::read(line.operand(0));
  for (const std::string& assignment : line.all("set")) root.set(assignment);
  return {std::move(root), line.text_or_empty("profile")};
}

void describe_published(const Setting& suite, Json& manifest) {
  const Setting* const published = suite.find("published");
  if (published == nullptr) return;
  for (const Setting* figure : published->items()) {
    figure->allow_only({"domain", "hunter", "limit", "overrun_percent"});
    manifest["published"].push_back({{"domain", figure->at("domain").text()},
                                     {"hunter", figure->at("hunter").text()},
                                     {"limit", figure->at("limit").text()},
                                     {"overrun_percent", figure->at("overrun_percent").number(0)}});
  }
}

sweep::DatabaseCache database_cache(std::filesystem::path folder) {
  return {.folder = std::move(folder),
          .watch_build =
              [](const std::string& subject, const auto& build) {
                ProgressBar bar("building " + subject);
                build(bar.callback());
              },
          .on_wait =
              [](const std::string& subject) {
                warn("waiting for another chase to build " + subject);
              }};
}

std::unique_ptr<sweep::Experiment> read_chases(const CommandLine& line, const sweep::Suite& suite,
                                               bool leads, Json& manifest) {
  const std::filesystem::path cache = cache_argument(line);
  const std::vector<std::string> given = line.all("maps");
  std::vector<std::filesystem::path> folders(given.begin(), given.end());
  for (const auto& folder : folders) {
    if (!is_directory(folder)) throw InputError({folder}, "there is no such folder");
  }
  folders.push_back(cache / "maps");
  SuiteRaces races = read_suite_races(suite, folders);
  for (const auto& [name, reason] : races.skipped) {
    if (leads) warn(concat("skipping ", name, ": ", reason));
    manifest["skipped"].push_back({{"name", name}, {"reason", reason}});
  }
  describe_published(suite.root(), manifest);
  return sweep::chase_experiment(std::move(races.venues), database_cache(cache / "databases"),
                                 duration_argument(line, "timeout"));
}

std::unique_ptr<sweep::Experiment> read_scenes(const sweep::Suite& suite) {
  if (const Setting* figures = suite.root().find("figure")) {
    for (const Setting* figure : figures->items()) {
      report::check_figure(*figure, sweep::to_json(*figure).dump());
    }
  }
  return sweep::scene_experiment(suite);
}

sweep::SweepOptions sweep_options(const CommandLine& line) {
  constexpr std::uint64_t kMostWorkers = 1024;
  line.exclusive("restart", "shard");
  line.exclusive("report", "shard");
  line.exclusive("restart", "keep");
  if (line.has("keep-prey") && !line.has("keep"))
    CommandLine::reject("keep-prey", "it needs --keep");
  const auto names = [&](const char* option) {
    return line.has(option) ? line.list(option) : Words{};
  };
  return {.folder = line.text("output"),
          .program = sweep::program_code(),
          .workers = line.has("workers") ? line.count("workers", 1, kMostWorkers) : 0,
          .timeout = duration_argument(line, "timeout"),
          .restart = line.has("restart"),
          .keep = {names("keep"), names("keep-prey")},
          .shard = shard_argument(line),
          .warn = [](const std::string& text) { warn(text); },
          .on_long_job =
              [warned = false]() mutable {
                if (std::exchange(warned, true)) return;
                warn("a run has taken over a minute; --timeout says when one is given up");
              }};
}

sweep::SweepSummary run_with_progress(sweep::Experiment& experiment, const Json& manifest,
                                      sweep::SweepOptions options) {
  const std::string how_to_resume =
      concat("; the rows so far are kept, and the same command resumes",
             options.restart ? " if you leave out --restart" : "");
  bool started = false;
  std::optional<ProgressBar> bar;  // made late, so that the builds do not count toward its pace
  options.progress = [&](std::size_t done, std::size_t total) {
    if (!bar) bar.emplace("sweeping");
    if (const Progress draw = bar->callback()) draw(done, total);
  };
  options.on_journal = [&] {
    started = true;
    set_last_words(how_to_resume);
  };
  try {
    const sweep::SweepSummary summary = run_sweep(experiment, manifest, options);
    set_last_words("");
    return summary;
  } catch (const IoError& error) {
    throw IoError(error.what() + (started ? how_to_resume : ""));
  }
}

ExitCode conclude(const CommandLine& line, const sweep::SweepSummary& summary) {
  const std::string& folder = line.text("output");
  if (summary.was_finished) {
    warn(concat("this sweep has already finished in ", folder, "; --restart runs it anew"));
  }
  if (summary.failures > 0) {
    warn(concat(summary.failures, " of the runs failed; the column 'failure' has the causes"));
  }
  if (line.has("report")) {
    return report_command(line.has("json") ? Words{"--json", "--", folder} : Words{"--", folder});
  }
  Json fields{{"folder", folder},
              {"rows", summary.rows},
              {"done", summary.done},
              {"resumed", summary.resumed}};
  if (!line.has("shard")) fields["failures"] = summary.failures;
  print_fields(fields, line.has("json"));
  return ExitCode::done;
}

}  // namespace

ExitCode sweep_command(const Words& words) {
  const auto line = CommandLine::parse(sweep_syntax(), words);
  if (!line) return ExitCode::done;
  const sweep::SweepOptions options = sweep_options(*line);
  join_ranks(*line);
  const bool leads = sweep::own_rank().number == 1;
  std::optional<sweep::Suite> suite;
  std::unique_ptr<sweep::Experiment> experiment;
  Json manifest;
  sweep::together([&] {
    suite = read_suite(*line);
    manifest = suite->description();
    experiment = suite->root().find("scene") != nullptr
                     ? read_scenes(*suite)
                     : read_chases(*line, *suite, leads, manifest);
  });
  const sweep::SweepSummary summary = run_with_progress(*experiment, manifest, options);
  return leads ? conclude(*line, summary) : ExitCode::done;
}

}  // namespace chase::cli
