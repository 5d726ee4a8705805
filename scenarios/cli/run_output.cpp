#include "scenarios/cli/run_output.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cpd/harness/clock.h"
#include "cpd/support/text.h"
#include "scenarios/cli/output.h"
#include "scenarios/experiments/numerals.h"

namespace chase::cli {
namespace {

using experiments::Comparison;
using experiments::Estimate;
using experiments::Matchup;
using experiments::Standing;
using mts::Outcome;

constexpr std::array kMisses{Outcome::unreachable, Outcome::round_cap, Outcome::hunter_failed,
                             Outcome::walled_in};

double per(std::uint64_t sum, std::uint64_t count) {
  return experiments::quotient(static_cast<double>(sum), static_cast<double>(count));
}

double per_capture(const Standing& row, std::uint64_t sum) {
  return per(sum, row.count(Outcome::captured));
}

Estimate capture_rate(const Standing& row) {
  return experiments::rate_of(
      std::array{experiments::Count{row.count(Outcome::captured), row.chases}});
}

/// One hunter under one limit, and how it compares with the first.
struct Result {
  const Standing& row;
  Matchup matchup;
  bool is_baseline;

  const Comparison& by(experiments::Quantity measure) const { return matchup.charged[measure]; }
  double test(double p) const { return is_baseline ? experiments::kNone : p; }
};

std::vector<Result> results_of(const RunReport& report) {
  std::vector<Result> results;
  for (Matchup& matchup : report.standings.matchups()) {
    const std::size_t i = results.size();
    results.push_back(
        {report.standings.rows()[i], std::move(matchup), i % report.race.hunters.size() == 0});
  }
  return results;
}

std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

std::string duration_text(double ns) {
  if (std::isnan(ns)) return "-";
  if (ns < 999.5) return fmt::format("{:.0f}ns", ns);
  if (ns < 999.5e3) return three_digits(ns / 1e3) + "us";
  return ns < 999.5e6 ? three_digits(ns / 1e6) + "ms" : three_digits(ns / 1e9) + "s";
}

std::string decimal_text(double value, int decimals, std::string_view unit = "") {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}{}", value, decimals, unit);
}

std::string ratio_text(const Result& result, experiments::Quantity measure) {
  constexpr std::array kSigns{"", ">=", "<=", "~"};
  const double ratio = result.by(measure).ratio.value;
  if (std::isnan(ratio)) return "-";
  return concat(kSigns.at(static_cast<std::size_t>(result.matchup.bound())),
                ratio < 0.1 ? fmt::format("{:.2g}", ratio) : three_digits(ratio), 'x');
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

void print_rounds(const std::vector<Result>& results) {
  RunTable table;
  for (const Result& result : results) {
    const Standing& row = result.row;
    const Estimate rate = capture_rate(row);
    const Comparison& rounds = result.by(experiments::by_rounds);
    table.start_row(row);
    table.add("", "captured", fmt::format("{}/{}", row.count(Outcome::captured), row.chases));
    table.add(
        "95%", "interval",
        fmt::format("{:.0f}-{:.0f}%", std::floor(100 * rate.low), std::ceil(100 * rate.high)));
    table.add("rounds", "a chase", decimal_text(per_capture(row, row.captures.rounds), 1));
    table.add("rounds ratio", "geom. mean", ratio_text(result, experiments::by_rounds));
    table.add("95%", "interval", ends_text(rounds.ratio));
    table.add("", "p", chance_text(result.test(rounds.p)));
    table.add("Holm's", "p", chance_text(rounds.holm_p));
    table.add("moves", "a chase", decimal_text(per_capture(row, row.captures.moves), 1));
  }
  table.show();
}

void print_times(const std::vector<Result>& results, bool in_teams) {
  const bool interrupted = std::ranges::any_of(
      results, [](const Result& result) { return result.row.effort.interruptions > 0; });
  RunTable table;
  for (const Result& result : results) {
    const Standing& row = result.row;
    const Effort& effort = row.effort;
    const auto move_time = [&](std::uint64_t ns) {
      return effort.decisions > 0 ? duration_text(static_cast<double>(ns)) : "-";
    };
    table.start_row(row);
    table.add("time", "a chase", duration_text(per_capture(row, row.captures.net_think_ns())));
    table.add("time ratio", "geom. mean", ratio_text(result, experiments::by_time));
    table.add("median", "move", move_time(effort.move_ns.percentile(50)));
    table.add("99%", "move", move_time(effort.move_ns.percentile(99)));
    table.add("longest", "move", move_time(effort.max_move_ns));
    table.add("over", "limit", decimal_text(100 * per(effort.overruns, effort.decisions), 3, "%"));
    if (in_teams)
      table.add("assigning", "a chase", duration_text(per(effort.assign_ns, row.chases)));
    if (!interrupted) continue;
    table.add("interrupted", "moves", std::to_string(effort.interruptions));
    table.add("raw time", "ratio", ratio_text(result, experiments::by_raw_time));
  }
  table.show();
}

void print_misses(const Result& result, const std::string& baseline) {
  const auto& [row, matchup, is_baseline] = result;
  std::string misses;
  for (const Outcome outcome : kMisses) {
    if (row.count(outcome) == 0) continue;
    misses +=
        fmt::format("{}{} {}", misses.empty() ? "" : ", ", row.count(outcome), name_of(outcome));
  }
  if (!misses.empty())
    print(fmt::format("Not captured by {} at {}: {}.\n", row.hunter, row.limit, misses));
  if (is_baseline || matchup.both == row.chases) return;
  print(fmt::format(
      "Caught at {} only by {}: {}; only by {}: {}; by neither: {} (p {}, Holm's {}).\n", row.limit,
      row.hunter, matchup.only_subject, baseline, matchup.only_baseline, matchup.neither,
      chance_text(matchup.capture_rate.p), chance_text(matchup.capture_holm_p)));
}

// A figure that is kNone is written as null.
void add_estimate(Json& json, const std::string& key, const Estimate& estimate) {
  json.update(
      {{key, estimate.value}, {key + "_low", estimate.low}, {key + "_high", estimate.high}});
}

void add_comparisons(Json& json, const Result& result) {
  const Matchup& matchup = result.matchup;
  const auto [rate, low, high] = capture_rate(result.row);
  add_estimate(json, "captured_percent", {100 * rate, 100 * low, 100 * high});
  json.update({{"captured_p", result.test(matchup.capture_rate.p)},
               {"captured_p_holm", matchup.capture_holm_p},
               {"only_hunter_caught", matchup.only_subject},
               {"only_baseline_caught", matchup.only_baseline},
               {"neither_caught", matchup.neither}});
  for (const auto& [key, measure] :
       {std::pair<std::string, experiments::Quantity>{"rounds", experiments::by_rounds},
        {"charged_time", experiments::by_time},
        {"charged_raw_time", experiments::by_raw_time},
        {"charged_moves", experiments::by_moves}}) {
    const Comparison& one = result.by(measure);
    add_estimate(json, key + "_ratio", one.ratio);
    json.update(
        {{key + "_ratio_bound", std::isnan(one.ratio.value) ? "" : name_of(matchup.bound())},
         {key + "_p", result.test(one.p)},
         {key + "_p_holm", one.holm_p}});
  }
  json.update({{"think_ratio", matchup.both_caught[experiments::by_time].ratio_of_sums},
               {"raw_think_ratio", matchup.both_caught[experiments::by_raw_time].ratio_of_sums},
               {"moves_ratio", matchup.both_caught[experiments::by_moves].ratio_of_sums}});
}

Json json_row(const Result& result) {
  const Standing& row = result.row;
  const Effort& effort = row.effort;
  Json json{{"hunter", row.hunter},
            {"limit", row.limit},
            {"chases", row.chases},
            {"captured", row.count(Outcome::captured)}};
  for (const Outcome outcome : kMisses) json[std::string(name_of(outcome))] = row.count(outcome);
  add_comparisons(json, result);
  Json histogram = Json::array();
  for (const auto& [least, count] : effort.move_ns.buckets()) histogram.push_back({least, count});
  json.update({{"mean_moves", per_capture(row, row.captures.moves)},
               {"mean_rounds", per_capture(row, row.captures.rounds)},
               {"mean_think_ns", per_capture(row, row.captures.think_ns)},
               {"mean_net_think_ns", per_capture(row, row.captures.net_think_ns())},
               {"decisions", effort.decisions},
               {"overruns", effort.overruns},
               {"overrun_share", per(effort.overruns, effort.decisions)},
               {"searches", effort.searches},
               {"expansions", effort.expansions},
               {"setup_ns", effort.setup_ns},
               {"think_ns", effort.think_ns},
               {"interruptions", effort.interruptions},
               {"interrupted_ns", effort.interrupted_ns},
               {"assign_ns", effort.assign_ns},
               {"median_move_ns", effort.move_ns.percentile(50)},
               {"p99_move_ns", effort.move_ns.percentile(99)},
               {"max_move_ns", effort.max_move_ns},
               {"move_ns_histogram", histogram}});
  return json;
}

}  // namespace

void print_run_table(const RunReport& report) {
  const experiments::Race& race = report.race;
  print(fmt::format("{}: {} moves, {}, prey {}, seed {}, overrun {}\n\n", report.map_path,
                    static_cast<int>(report.moves), counted(race.instances.size(), "instance"),
                    race.prey.name, race.seed, name_of(race.overrun)));
  const bool in_teams = race.hunter_count > 1 || race.prey_count > 1;
  if (in_teams) {
    print(fmt::format("{} against {} prey, assigned by {}\n\n",
                      counted(race.hunter_count, "hunter"), race.prey_count,
                      name_of(race.conditions.teamwork.objective)));
  }
  const std::vector<Result> results = results_of(report);
  const std::string& baseline = race.hunters.front().name;
  print_rounds(results);
  print_times(results, in_teams);
  for (const Result& result : results) print_misses(result, baseline);
  print(fmt::format("Ratios are geometric means of paired ratios to {}; below 1 is better.\n",
                    baseline));
  if (std::ranges::any_of(results,
                          [](const Result& one) { return one.matchup.both < one.row.chases; })) {
    print(
        "An uncaught chase counts as its round cap at least, which makes a ratio a bound (>=, <=; "
        "~ if\n"
        "both missed). Pairs that neither caught are left out. Means are over the captures.\n");
  }
  const Clock& clock = Clock::calibrated();
  print(fmt::format(
      "Rounds depend on how each hunter breaks ties between paths.\n"
      "Each move's time includes the clock's floor of {} ({}). Preparing took {}.\n",
      duration_text(clock.floor_ns()), clock.name(), duration_text(report.prepare_seconds * 1e9)));
}

void print_run_json(const RunReport& report) {
  Json results = Json::array();
  for (const Result& result : results_of(report)) results.push_back(json_row(result));
  print_json({{"map", report.map_path},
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

}  // namespace chase::cli
