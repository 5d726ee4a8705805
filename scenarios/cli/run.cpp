#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cpd/harness/clock.h"
#include "cpd/support/text.h"
#include "scenarios/chases/play_race.h"
#include "scenarios/chases/race_options.h"
#include "scenarios/cli/commands.h"
#include "scenarios/results/numerals.h"
#include "scenarios/results/row_collector.h"

namespace chase::cli {
namespace {

using experiments::Comparison;
using experiments::Estimate;
using experiments::per;
using experiments::Standing;
using experiments::Standings;
using mts::Outcome;

// In one word, and in ASCII.
std::string duration_text(double ns) {
  if (std::isnan(ns)) return "-";
  std::string text = experiments::duration_text(ns);
  std::erase(text, ' ');
  return text.ends_with("µs") ? text.substr(0, text.find("µ")) + "us" : text;
}

std::string decimal_text(double value, int decimals, std::string_view unit = "") {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}{}", value, decimals, unit);
}

std::string ratio_text(const Standing& row, experiments::Quantity measure) {
  constexpr std::array kSigns{"", ">=", "<=", "~"};
  const double ratio = row.by(measure).ratio.value;
  if (std::isnan(ratio)) return "-";
  return concat(kSigns.at(static_cast<std::size_t>(row.by(measure).bound)),
                ratio < 0.1
                    ? fmt::format("{:.2g}", ratio)
                    : fmt::format("{:.{}f}", ratio, std::min(experiments::decimals_for(ratio), 2)),
                row.by(measure).by_sums ? "x (sums)" : "x");
}

std::string ends_text(const Estimate& ratio) {
  if (std::isnan(ratio.low)) return "-";
  const int decimals =
      experiments::decimals_for(ratio.value) + (ratio.high < 1.02 * ratio.low ? 1 : 0);
  return fmt::format("{0:.{2}f}-{1:.{2}f}", ratio.low, ratio.high, decimals);
}

std::string chance_text(double p) { return std::isnan(p) ? "-" : experiments::p_text(p); }

/// A table that is filled row by row, each cell with the two lines of its heading.
class RunTable {
 public:
  void start_row(const Standing& row) {
    lines_.emplace_back();
    add("", "hunter", row.hunter);
    add("", "limit", row.limit);
  }

  void add(const char* above, const char* heading, std::string cell) {
    if (lines_.size() == 3) {
      lines_[0].emplace_back(above);
      lines_[1].emplace_back(heading);
    }
    lines_.back().push_back(std::move(cell));
  }

  void show() const {
    print_table(lines_, 2);
    print("\n");
  }

 private:
  std::vector<std::vector<std::string>> lines_{2};
};

void print_rounds(const Standings& results) {
  RunTable table;
  for (const Standing& row : results) {
    const Estimate rate = row.capture_rate();
    const Comparison& rounds = row.by(experiments::by_rounds);
    table.start_row(row);
    table.add("", "captured", fmt::format("{}/{}", row.captured(), row.chases));
    table.add(
        "95%", "interval",
        fmt::format("{:.0f}-{:.0f}%", std::floor(100 * rate.low), std::ceil(100 * rate.high)));
    table.add("rounds", "a chase", decimal_text(row.per_capture(row.captures.rounds), 1));
    table.add("rounds ratio", "geom. mean", ratio_text(row, experiments::by_rounds));
    table.add("95%", "interval", ends_text(rounds.ratio));
    table.add("", "p", chance_text(row.test(rounds.p)));
    table.add("Holm's", "p", chance_text(rounds.holm_p));
    table.add("moves", "a chase", decimal_text(row.per_capture(row.captures.moves), 1));
  }
  table.show();
}

void print_times(const Standings& results, bool in_teams) {
  const bool interrupted = std::ranges::any_of(
      results, [](const Standing& row) { return row.effort.interruptions > 0; });
  RunTable table;
  for (const Standing& row : results) {
    const Effort& effort = row.effort;
    const auto move_time = [&](std::uint64_t ns) {
      return effort.decisions > 0 ? duration_text(static_cast<double>(ns)) : "-";
    };
    table.start_row(row);
    table.add("time", "a chase", duration_text(row.per_capture(row.captures.net_think_ns())));
    table.add("time ratio", "geom. mean", ratio_text(row, experiments::by_time));
    table.add("median", "move", move_time(effort.move_ns.percentile(50)));
    table.add("99%", "move", move_time(effort.move_ns.percentile(99)));
    table.add("longest", "move", move_time(effort.max_move_ns));
    table.add("over", "limit", decimal_text(100 * per(effort.overruns, effort.decisions), 3, "%"));
    if (in_teams)
      table.add("assigning", "a chase", duration_text(per(effort.assign_ns, row.chases)));
    if (!interrupted) continue;
    table.add("interrupted", "moves", std::to_string(effort.interruptions));
    table.add("raw time", "ratio", ratio_text(row, experiments::by_raw_time));
  }
  table.show();
}

void print_misses(const Standing& row, const std::string& baseline) {
  const experiments::Matchup& matchup = row.matchup;
  std::string misses;
  for (const Outcome outcome : experiments::kOutcomes) {
    if (outcome == Outcome::captured || row.count(outcome) == 0) continue;
    misses +=
        fmt::format("{}{} {}", misses.empty() ? "" : ", ", row.count(outcome), name_of(outcome));
  }
  if (!misses.empty())
    print(fmt::format("Not captured by {} at {}: {}.\n", row.hunter, row.limit, misses));
  if (row.is_baseline || matchup.both == row.chases) return;
  print(fmt::format(
      "Caught at {} only by {}: {}; only by {}: {}; by neither: {} (p {}, Holm's {}).\n", row.limit,
      row.hunter, matchup.only_subject, baseline, matchup.only_baseline, matchup.neither,
      chance_text(matchup.capture_rate.p), chance_text(matchup.capture_holm_p)));
}

void print_run_table(const std::string& map, const experiments::RaceRecord& report) {
  const experiments::Race& race = report.race;
  print(fmt::format("{}: {} moves, {}, prey {}, seed {}, overrun {}\n\n", map,
                    static_cast<int>(report.moves), counted(race.instances.size(), "instance"),
                    race.prey.name, race.seed, name_of(race.overrun)));
  const bool in_teams = race.hunter_count > 1 || race.prey_count > 1;
  if (in_teams) {
    print(fmt::format("{} against {} prey, assigned by {}\n\n",
                      counted(race.hunter_count, "hunter"), race.prey_count,
                      name_of(race.conditions.teamwork.objective)));
  }
  const Standings& results = report.standings;
  const std::string& baseline = race.hunters.front().name;
  print_rounds(results);
  print_times(results, in_teams);
  for (const Standing& row : results) print_misses(row, baseline);
  print(fmt::format("Ratios are geometric means of paired ratios to {}; below 1 is better.\n",
                    baseline));
  if (std::ranges::any_of(results,
                          [](const Standing& one) { return one.matchup.both < one.chases; })) {
    print(
        "An uncaught chase counts as its round cap at least, which makes a ratio a bound (>=, <=) "
        "or an\n"
        "estimate (~). Pairs that neither caught are left out. Means are over the captures.\n");
  }
  if (std::ranges::any_of(results, [](const Standing& one) {
        return one.by(experiments::by_rounds).by_sums || one.by(experiments::by_time).by_sums;
      })) {
    print("(sums) marks a ratio of sums, which stands in where some values are 0.\n");
  }
  const Clock& clock = Clock::calibrated();
  print(fmt::format(
      "Rounds depend on how each hunter breaks ties between paths.\n"
      "Each move's time includes the clock's floor of {} ({}). Preparing took {}.\n",
      duration_text(clock.floor_ns()), clock.name(), duration_text(report.prepare_seconds * 1e9)));
}

void print_run_json(const std::string& map, const experiments::RaceRecord& report) {
  Json results = experiments::rows_json(summary_of(report.standings));
  for (std::size_t row = 0; row < results.size(); ++row) {
    Json& histogram = results[row]["move_ns_histogram"] = Json::array();
    for (const auto& [least, count] : report.standings[row].effort.move_ns.buckets())
      histogram.push_back({least, count});
  }
  print_json({{"map", map},
              {"connectivity", static_cast<int>(report.moves)},
              {"instances", report.race.instances.size()},
              {"prey", report.race.prey.name},
              {"hunter_count", report.race.hunter_count},
              {"prey_count", report.race.prey_count},
              {"seed", report.race.seed},
              {"overrun_mode", name_of(report.race.overrun)},
              {"clock", Clock::calibrated().name()},
              {"clock_floor_ns", Clock::calibrated().floor_ns()},
              {"prepare_seconds", report.prepare_seconds},
              {"results", results}});
}

struct RunCommand final : Command {
  Syntax syntax() override {
    return {
        options::file("MAP", race.map, ""),
        "Races hunters against a prey, under limits on each move. 'chase list' shows the hunters\n"
        "and the prey, with their parameters.",
        "chase run maps/rooms.map --hunters mtscopa,iara:eps=3 --limits 3us,500exp --csv runs.csv",
        experiments::run_table(race) + options::Table{json_option()}};
  }

  ExitCode run(const options::Table& /*given*/) override {
    const auto show = [&](const experiments::RaceRecord& record) {
      (json ? print_run_json : print_run_table)(race.map, record);
    };
    experiments::play_race(race, {.forgives_constructors = true, .on_end = show}, terminal());
    return ExitCode::done;
  }

  RaceOptions race;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace chase::cli
