#include "scenarios/chases/race.h"

#include <chrono>

#include "cpd/harness/interruptions.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/text.h"
#include "scenarios/chases/chase_row.h"
#include "scenarios/chases/play_race.h"
#include "scenarios/chases/race_options.h"
#include "scenarios/chases/race_setup.h"
#include "scenarios/chases/recorder.h"
#include "scenarios/files/output_files.h"
#include "scenarios/replay/trace_file.h"
#include "scenarios/results/row_collector.h"

namespace chase {
namespace experiments {
namespace {

std::optional<RaceRecorder> open_recorder(const RaceOptions& options, const Map& map,
                                          const Race& race, const Observer& observer) {
  if (options.trace.empty()) return std::nullopt;
  const std::size_t count = options.trace_instances.value_or(5);
  if (count < race.instances.size() && !options.trace_instances) {
    observer.warning(concat("the trace holds the first ", count, " of ", race.instances.size(),
                            " instances; see --trace-instances and --only"));
  }
  return RaceRecorder(map, options.map.filename(), race, count);
}

void warn_of_failures(const Standings& standings, const Observer& observer) {
  for (const Standing& row : standings) {
    if (row.failure.empty()) continue;
    observer.warning(concat(row.hunter, " at ", row.limit, " failed ",
                            counted(row.count(mts::Outcome::hunter_failed), "chase"), ", first on ",
                            row.failure));
  }
}

RaceResult collect(const RaceOptions& options, RacePlay play, const Observer& observer) {
  RowCollector rows;
  RaceResult result;
  play.on_row = [&](const Row& row) { rows.add(row); };
  play.on_end = [&](const RaceRecord& record) { result.summary = summary_of(record.standings); };
  play_race(options, play, observer);
  result.rows = std::move(rows).table();
  return result;
}

}  // namespace

void play_race(RaceOptions options, const RacePlay& play, const Observer& observer) {
  const auto started = std::chrono::steady_clock::now();
  const options::Table table = run_table(options);
  table.check();
  const std::vector<OutputClaim> claims = claim_outputs(table, {options.map});
  const Map map = open_map(options, play.map);
  Race race = race_of(options, map, observer);
  if (play.forgives_constructors) forgive_constructors(race);
  std::optional<RaceRecorder> recorder = open_recorder(options, map, race, observer);
  const mts::World world = open_world(options, map, play.database, observer);
  RaceRunner runner(world, race);
  const std::chrono::duration<double> preparing = std::chrono::steady_clock::now() - started;

  runner.before_chase = [&](const InstanceChases& chases, std::size_t hunter, mts::Rules& rules) {
    if (recorder) recorder->watch(hunter, rules);
    // Hunters run in this process, so one that crashes or hangs can only be named.
    observer.last_words(concat(" while ", race.hunters[hunter].name, " chased instance ",
                               chases.instance.index, " at ", rules.limit.name));
  };

  const RaceSource source(options, race, world.moves());
  Standings standings;
  std::string csv = csv_header(chase_columns());
  const auto record = [&](const InstanceChases& chases) {
    add_chases(standings, race, chases);
    if (recorder) recorder->add(chases);
    if (options.csv.empty() && !play.on_row) return;
    for (std::size_t hunter = 0; hunter < race.hunters.size(); ++hunter) {
      const Row row = chase_row(source, race, chases, hunter);
      if (!options.csv.empty()) csv += csv_line(row);
      if (play.on_row) play.on_row(row);
    }
  };
  const SuspensionWatch watch;
  runner.run(record, observer.progress_of("chasing"));
  observer.last_words("");
  compare_hunters(standings, race);

  const auto write_csv = [&] {
    if (!options.csv.empty()) write_file(options.csv, csv);
  };
  const auto write_trace = [&] {
    if (recorder) replay::write_trace(options.trace, std::move(*recorder).finish());
  };
  const auto conclude = [&] {
    warn_of_failures(standings, observer);
    play.on_end({race, world.moves(), standings, preparing.count()});
  };
  deliver_all({write_csv, write_trace, conclude});
}

}  // namespace experiments

RaceResult run_race(const RaceOptions& options, const Observer& observer) {
  return experiments::collect(options, {}, observer);
}

RaceResult run_race(const Map& map, const RaceOptions& options, const Observer& observer) {
  return experiments::collect(options, {.map = &map}, observer);
}

RaceResult run_race(const Database& database, const RaceOptions& options,
                    const Observer& observer) {
  return experiments::collect(options, {.map = &database.map(), .database = &database}, observer);
}

}  // namespace chase
