#include <chrono>
#include <filesystem>
#include <optional>

#include <fmt/core.h>

#include "cpd/database/database_file.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/progress_bar.h"
#include "scenarios/cli/race_arguments.h"
#include "scenarios/cli/run_output.h"
#include "scenarios/cli/signals.h"
#include "scenarios/experiments/file_kind.h"
#include "scenarios/replay/recorder.h"
#include "scenarios/replay/trace_file.h"

namespace chase::cli {
namespace {

using namespace experiments;

Syntax run_syntax() {
  return {
      "run",
      {"MAP"},
      "Races hunters against a prey, under limits on each move. 'chase list' shows the hunters\n"
      "and the prey, with their parameters.",
      "chase run maps/rooms.map --hunters mtscopa,iara:eps=3 --limits 3us,500exp --csv runs.csv",
      with_race_options(
          {{"cpd", "FILE", "the map's database, which sets --moves (default: build it)"},
           {"csv", "FILE", "write a row for each chase"},
           {"trace", "FILE", "record chases for 'chase replay'"},
           {"trace-instances", "N", "how many instances it holds, from the first", "5"},
           threads_option(),
           json_option()})};
}

mts::World open_world(const CommandLine& line, const Map& map) {
  const Moves moves = moves_argument(line);
  if (!line.has("cpd")) return {map, moves, [&] { return build_with_progress(line, map); }};
  const Location file{line.text("cpd")};
  expect_kind(file.file, FileKind::database);
  const Database database = read_database(file.file, {.check_all = true});
  if (database.map() != map) {
    throw InputError(file, concat("it was built for another map than ", line.operand(0),
                                  ", or with another --passable; build it again"));
  }
  if (line.has("moves") && database.moves() != moves) {
    throw InputError(file, concat("it was built for ", static_cast<int>(database.moves()),
                                  " moves, not ", static_cast<int>(moves)));
  }
  return mts::World(database);
}

std::vector<OutputClaim> claim_files(const CommandLine& line) {
  if (line.has("trace-instances") && !line.has("trace")) {
    CommandLine::reject("trace-instances", "it needs --trace");
  }
  return check_outputs(line, {"csv", "trace"},
                       {line.operand(0), line.text_or_empty("scen"), line.text_or_empty("cpd"),
                        line.text_or_empty("events")});
}

std::optional<replay::RaceRecorder> open_recorder(const CommandLine& line, const Map& map,
                                                  const Race& race) {
  if (!line.has("trace")) return std::nullopt;
  const std::size_t count = line.count("trace-instances", 1);
  if (count < race.instances.size() && !line.has("trace-instances")) {
    warn(concat("the trace holds the first ", count, " of ", race.instances.size(),
                " instances; see --trace-instances and --only"));
  }
  const std::string title = std::filesystem::path(line.operand(0)).filename().string();
  return replay::RaceRecorder(map, title, race, count);
}

// Hunters run in this process, so one that crashes or hangs can only be named.
void name_chases_in_last_words(RaceRunner& runner, const Race& race) {
  runner.announce_to([&race](const Heat& heat, std::size_t hunter) {
    set_last_words(fmt::format(" while {} chased instance {} at {}", race.hunters[hunter].name,
                               heat.instance.index, race.limits[heat.limit].name));
  });
}

struct RaceRecord {
  Standings standings;
  std::string csv;
};

RaceRecord run_and_record(const CommandLine& line, Moves moves, const Race& race,
                          RaceRunner& runner, std::optional<replay::RaceRecorder>& recorder) {
  if (recorder) recorder->watch(runner);
  name_chases_in_last_words(runner, race);
  Standings standings(race);
  const RaceSource source = race_source(line, moves);
  std::string csv = csv_header(chase_columns());
  ProgressBar bar("chasing");
  runner.run(
      [&](const Heat& heat) {
        standings.add(heat);
        if (recorder) recorder->add(heat);
        for (std::size_t hunter = 0; line.has("csv") && hunter < race.hunters.size(); ++hunter) {
          csv += csv_line(chase_row(source, race, heat, hunter));
        }
      },
      bar.callback());
  set_last_words("");
  return {std::move(standings), std::move(csv)};
}

void warn_of_failures(const Standings& standings) {
  for (const Standing& row : standings.rows()) {
    if (row.failure.empty()) continue;
    warn(concat(row.hunter, " at ", row.limit, " failed ",
                counted(row.count(mts::Outcome::hunter_failed), "chase"), ", first on ",
                row.failure));
  }
}

}  // namespace

ExitCode run_command(const Words& words) {
  const auto line = CommandLine::parse(run_syntax(), words);
  if (!line) return ExitCode::done;
  const auto started = std::chrono::steady_clock::now();
  const std::vector<OutputClaim> claims = claim_files(*line);
  const Map map = load_map(*line, line->operand(0));
  Race race = read_race(*line, map);
  forgive_constructors(race);
  auto recorder = open_recorder(*line, map, race);
  const mts::World world = open_world(*line, map);
  RaceRunner runner(world, race);
  const std::chrono::duration<double> preparing = std::chrono::steady_clock::now() - started;

  const RaceRecord record = run_and_record(*line, world.moves(), race, runner, recorder);
  warn_of_failures(record.standings);
  const auto write_csv = [&] {
    if (line->has("csv")) write_file(line->text("csv"), record.csv);
  };
  const auto write_trace = [&] {
    if (recorder) replay::write_trace(line->text("trace"), std::move(*recorder).finish());
  };
  const auto print_report = [&] {
    const auto print_run = line->has("json") ? print_run_json : print_run_table;
    print_run({line->operand(0), world.moves(), race, record.standings, preparing.count()});
  };
  deliver_all({write_csv, print_report, write_trace});
  return ExitCode::done;
}

}  // namespace chase::cli
