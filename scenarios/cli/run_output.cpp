#include "scenarios/cli/run_output.h"

#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cpd/harness/clock.h"
#include "cpd/support/text.h"
#include "scenarios/cli/output.h"

namespace chase::cli {
namespace {

using experiments::ratio;
using experiments::Standing;
using mts::Outcome;

constexpr std::array kMisses{Outcome::unreachable, Outcome::round_cap, Outcome::hunter_failed,
                             Outcome::walled_in};

struct Figures {
  explicit Figures(const Standing& row)
      : mean_moves(ratio(row.captures.moves, row.count(Outcome::captured))),
        mean_rounds(ratio(row.captures.rounds, row.count(Outcome::captured))),
        mean_think_ns(ratio(row.captures.think_ns, row.count(Outcome::captured))),
        overrun_share(ratio(row.effort.overruns, row.effort.decisions)),
        think_ratio(ratio(row.paired.think_ns, row.paired_first.think_ns)),
        moves_ratio(ratio(row.paired.moves, row.paired_first.moves)) {}

  std::optional<double> mean_moves;
  std::optional<double> mean_rounds;
  std::optional<double> mean_think_ns;
  std::optional<double> overrun_share;
  std::optional<double> think_ratio;
  std::optional<double> moves_ratio;
};

std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

std::string duration_text(double ns) {
  if (ns < 999.5) return fmt::format("{:.0f}ns", ns);
  if (ns < 999.5e3) return three_digits(ns / 1e3) + "us";
  return ns < 999.5e6 ? three_digits(ns / 1e6) + "ms" : three_digits(ns / 1e9) + "s";
}

std::vector<std::string> table_row(const Standing& row) {
  const Figures figures(row);
  const auto move_time = [&](std::uint64_t ns) {
    return row.effort.decisions > 0 ? duration_text(static_cast<double>(ns)) : "-";
  };
  return {row.hunter,
          row.limit,
          fmt::format("{}/{}", row.count(Outcome::captured), row.chases),
          figures.mean_moves ? fmt::format("{:.1f}", *figures.mean_moves) : "-",
          figures.mean_think_ns ? duration_text(*figures.mean_think_ns) : "-",
          move_time(row.effort.move_ns.percentile(50)),
          move_time(row.effort.move_ns.percentile(99)),
          move_time(row.effort.max_move_ns),
          figures.overrun_share ? fmt::format("{:.3f}%", 100 * *figures.overrun_share) : "-",
          figures.think_ratio ? three_digits(*figures.think_ratio) + "x" : "-",
          figures.moves_ratio ? fmt::format("{:.3f}x", *figures.moves_ratio) : "-"};
}

// A team's moves are those of all its members, so its rounds say more.
void add_team_columns(std::vector<std::vector<std::string>>& table,
                      const std::vector<Standing>& rows) {
  table[0].insert(table[0].end(), {"rounds", "assigning"});
  table[1].insert(table[1].end(), {"a chase", "a chase"});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::optional<double> rounds = Figures(rows[i]).mean_rounds;
    const std::optional<double> assign_ns = ratio(rows[i].effort.assign_ns, rows[i].chases);
    table[i + 2].push_back(rounds ? fmt::format("{:.1f}", *rounds) : "-");
    table[i + 2].push_back(duration_text(assign_ns.value_or(0)));
  }
}

void print_misses(const Standing& row) {
  std::string misses;
  for (const Outcome outcome : kMisses) {
    if (row.count(outcome) == 0) continue;
    misses +=
        fmt::format("{}{} {}", misses.empty() ? "" : ", ", row.count(outcome), name_of(outcome));
  }
  if (!misses.empty())
    print(fmt::format("Not captured by {} at {}: {}.\n", row.hunter, row.limit, misses));
}

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json json_row(const Standing& row) {
  const Figures figures(row);
  const Effort& effort = row.effort;
  Json json{{"hunter", row.hunter},
            {"limit", row.limit},
            {"chases", row.chases},
            {"captured", row.count(Outcome::captured)}};
  for (const Outcome outcome : kMisses) json[std::string(name_of(outcome))] = row.count(outcome);
  Json histogram = Json::array();
  for (const auto& [least, count] : effort.move_ns.buckets()) histogram.push_back({least, count});
  json.update({{"mean_moves", or_null(figures.mean_moves)},
               {"mean_rounds", or_null(figures.mean_rounds)},
               {"mean_think_ns", or_null(figures.mean_think_ns)},
               {"decisions", effort.decisions},
               {"overruns", effort.overruns},
               {"overrun_share", or_null(figures.overrun_share)},
               {"searches", effort.searches},
               {"expansions", effort.expansions},
               {"setup_ns", effort.setup_ns},
               {"think_ns", effort.think_ns},
               {"assign_ns", effort.assign_ns},
               {"median_move_ns", effort.move_ns.percentile(50)},
               {"p99_move_ns", effort.move_ns.percentile(99)},
               {"max_move_ns", effort.max_move_ns},
               {"think_ratio", or_null(figures.think_ratio)},
               {"moves_ratio", or_null(figures.moves_ratio)},
               {"move_ns_histogram", histogram}});
  return json;
}

}  // namespace

void print_run_table(const RunReport& report) {
  const experiments::Race& race = report.race;
  print(fmt::format("{}: {} moves, {}, prey {}, seed {}, overrun {}\n\n", report.map_path,
                    static_cast<int>(report.moves), counted(race.instances.size(), "instance"),
                    race.prey.name, race.seed, name_of(race.overrun)));
  std::vector<std::vector<std::string>> table{
      {"", "", "", "moves", "time", "median", "99%", "longest", "over", "time", "moves"},
      {"hunter", "limit", "captured", "a chase", "a chase", "move", "move", "move", "limit",
       "ratio", "ratio"}};
  for (const Standing& row : report.standings.rows()) table.push_back(table_row(row));
  if (race.hunter_count > 1 || race.prey_count > 1) {
    print(fmt::format("{} against {} prey, assigned by {}\n\n",
                      counted(race.hunter_count, "hunter"), race.prey_count,
                      name_of(race.conditions.teamwork.objective)));
    add_team_columns(table, report.standings.rows());
  }
  print_table(table, 2);
  print("\n");
  for (const Standing& row : report.standings.rows()) print_misses(row);
  const Clock& clock = Clock::calibrated();
  print(fmt::format(
      "Ratios are of sums, to {}. Moves depend on how each hunter breaks ties between paths.\n"
      "Each move's time includes the clock's floor of {} ({}). Preparing took {}.\n",
      race.hunters.front().name, duration_text(clock.floor_ns()), clock.name(),
      duration_text(report.prepare_seconds * 1e9)));
}

void print_run_json(const RunReport& report) {
  Json results = Json::array();
  for (const Standing& row : report.standings.rows()) results.push_back(json_row(row));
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
