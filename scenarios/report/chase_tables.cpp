#include "scenarios/report/chase_tables.h"

#include <algorithm>
#include <cmath>

#include "cpd/support/text.h"

namespace chase::report {
namespace {

using experiments::Comparison;
using experiments::Matchup;
using mts::Outcome;

constexpr std::string_view kRatioCaption =
    "A ratio is the geometric mean of paired ratios, and below 1 the hunter does better. An "
    "uncaught chase counts against its hunter, as its round cap at least. ≥ and ≤ mark a bound, "
    "where only the hunter or only the baseline missed. ≈ marks an estimate with no interval, "
    "where both missed or the cost of a miss is a guess. Pairs that neither caught are left out. "
    "Times leave out the system's interruptions. ";
constexpr std::string_view kSumsCaption =
    "Where a value is 0 on one side of a pair, or negative, all pairs are compared by their mean "
    "difference, which p then tests, and by the ratio of their sums, marked (sums). ";
constexpr std::string_view kIntervalCaption =
    "Brackets hold 95% intervals, where those can be trusted: not if nearly all values tie, nor "
    "for a "
    "ratio or a difference over fewer than 6 pairs, or over 2 to 5 maps. ";
constexpr std::string_view kTestCaption =
    "p is two-sided, and Holm's p is corrected for all the tests in its column.";

// A level that pools nothing more than the one above stays off the page.
Table::Shown shown_at(const ChaseRuns& runs, Level level) {
  if (level == Level::overall) return Table::Shown::open;
  const bool finer = level == Level::domain
                         ? runs.domains.size() > 1 && runs.domains.size() < runs.maps.size()
                         : runs.maps.size() > 1;
  if (!finer) return Table::Shown::file_only;
  // So few maps give no interval together, but each has its own.
  const bool few = level == Level::map && runs.maps.size() < experiments::kFewestUnits;
  return few ? Table::Shown::open : Table::Shown::folded;
}

double per_capture(const Tally& tally, std::uint64_t sum) {
  return quotient(static_cast<double>(sum), static_cast<double>(tally.count(Outcome::captured)));
}

Estimate in_percent(Estimate share) {
  return {100 * share.value, 100 * share.low, 100 * share.high};
}

/// A measure by which the hunters are compared.
struct Criterion {
  std::size_t measure;
  std::string key;
  std::string title;
  bool file_only = false;
};

// The keys without "charged" belong to the ratios over captures alone.
std::vector<Criterion> criteria(const ChaseRuns& runs) {
  std::vector<Criterion> all{{experiments::by_rounds, "rounds", "Rounds"}};
  for (std::size_t i = 0; i < runs.metrics.size(); ++i) {
    const std::string& name = runs.metrics[i];
    const bool taken = name == "time" || name == "raw_time" || name.starts_with("charged_");
    all.push_back({experiments::kFirstMetric + i, taken ? "metric_" + name : name, name});
  }
  append(all, {{experiments::by_time, "charged_time", "Time"},
               {experiments::by_raw_time, "charged_raw_time", "Raw time", !runs.interrupted},
               {experiments::by_moves, "charged_moves", "Moves"}});
  return all;
}

std::vector<Criterion> capture_criteria() {
  return {{experiments::by_time, "time", "", true},
          {experiments::by_raw_time, "raw_time", "", true},
          {experiments::by_moves, "moves", "", true}};
}

Column in_files(std::string key, Format format) { return {std::move(key), "", format, "", true}; }

double mean_of_captures(const Group& group, std::size_t measure) {
  double sum = 0;
  double count = 0;
  for (const Batch* batch : group.batches) {
    for (const ChaseTrial& trial : batch->trials) {
      if (!trial.score.captured || std::isnan(trial.score.value(measure))) continue;
      sum += trial.score.value(measure);
      ++count;
    }
  }
  return quotient(sum, count);
}

double signed_rank_p_of_captures(const Group& group, std::size_t measure) {
  std::vector<double> differences;
  for (const auto& [subject, baseline, map] : group.pairs) {
    if (!subject->captured || !baseline->captured) continue;
    differences.push_back(subject->value(measure) - baseline->value(measure));
  }
  return experiments::signed_rank_p(std::move(differences));
}

std::vector<Column> comparison_columns(const Criterion& criterion, Format format) {
  const auto& [measure, key, title, file_only] = criterion;
  return {{key + "_ratio", "Ratio", format, title, file_only},
          {key + "_p", "p", Format::p_value, title, file_only},
          {key + "_p_holm", "Holm's p", Format::p_value, title, file_only},
          in_files(key + "_ratio_of_sums", Format::number),
          {key + "_zeros", "Zeros", Format::count, title, file_only}};
}

Cell ratio_cell(const Comparison& one) {
  Cell cell(one.ratio, one.bound);
  if (one.by_sums) cell.remark = " (sums)";
  return cell;
}

std::vector<Column> difference_columns(const Criterion& criterion, const std::string& title,
                                       const std::string& group) {
  const bool timed =
      criterion.measure == experiments::by_time || criterion.measure == experiments::by_raw_time;
  return {{criterion.key + "_difference", timed ? title + ", ns" : title, Format::bounded, group,
           criterion.file_only},
          in_files(criterion.key + "_method", Format::text)};
}

Cells difference_cells(const Comparison& one) {
  return {Cell(one.difference, one.bound), std::string(one.method())};
}

Cells comparison_cells(const Comparison& one) {
  return {ratio_cell(one), one.p, one.holm_p, one.ratio_of_sums, one.zeros};
}

}  // namespace

Table table_of(const ChaseRuns& runs, const Groups& groups, const Measures& measures) {
  const bool placed = groups.level != Level::overall;
  const bool by_map = groups.level == Level::map;
  Table table = measures.table;
  table.shown = shown_at(runs, groups.level);
  table.columns = {{"setting", "Setting", Format::facet}};
  if (placed) {
    table.name += by_map ? "-by-map" : "-by-domain";
    table.title += by_map ? ", by map" : ", by domain";
    table.columns.push_back({"domain", "Domain", Format::facet});
  }
  if (by_map) table.columns.push_back({"map", "Map", Format::facet});
  append(table.columns, {{"limit", "Limit", Format::facet}, {"hunter", "Hunter", Format::facet}});
  append(table.columns, measures.table.columns);

  const bool pooled = runs.domains.size() < runs.maps.size();
  for (const Group& group : groups.all) {
    const Cells cells = measures.cells(group);
    if (cells.empty()) continue;
    Cells& row = table.rows.emplace_back(Cells{runs.settings[group.setting]});
    if (by_map) {
      const MapName& map = runs.maps[group.place];
      const std::string& domain = runs.domains[map.domain];
      append(row, {pooled || domain != map.name ? domain : "", map.name});
    } else if (placed) {
      row.emplace_back(runs.domains[group.place]);
    }
    append(row, {runs.limits[group.limit].name, runs.hunters[group.hunter]});
    append(row, cells);
  }
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_zero = [&](const Cells& row) { return row[i].number.value == 0; };
    Column& column = table.columns[i];
    column.file_only |= column.key.ends_with("_zeros") && std::ranges::all_of(table.rows, is_zero);
  }
  return table;
}

double overrun_percent(const ChaseRuns& runs, const Group& group) {
  if (!runs.has_overruns || runs.limits[group.limit].unit == Limit::Unit::none) return kNone;
  const Effort& effort = group.tally.effort;
  return quotient(100 * static_cast<double>(effort.overruns),
                  static_cast<double>(effort.decisions));
}

Measures summary(const ChaseRuns& runs, const std::string& baseline) {
  const std::string mean = "Mean of a capture";
  const std::string ratio = "Against " + baseline;
  Table table{"summary",
              "All maps",
              concat(kRatioCaption, kSumsCaption, kIntervalCaption),
              {{"chases", "Chases", Format::count},
               {"captured", "Captured", Format::count},
               {"captured_percent", "Captured, %", Format::estimate},
               {"uncaught", "Uncaught", Format::count},
               in_files("hunter_failed", Format::count),
               in_files("neither_caught", Format::count)}};
  for (const Criterion& criterion : criteria(runs)) {
    const auto& [measure, key, title, file_only] = criterion;
    table.columns.push_back({key + "_ratio", title + " ratio", Format::bounded, ratio, file_only});
    append(table.columns, difference_columns(criterion, title + " difference", ratio));
  }
  for (const Criterion& criterion : capture_criteria()) {
    table.columns.push_back(in_files(criterion.key + "_ratio", Format::estimate));
  }
  table.columns.push_back({"mean_rounds", "Rounds", Format::number, mean});
  for (const std::string& metric : runs.metrics) {
    table.columns.push_back({"mean_" + metric, metric, Format::number, mean});
  }
  append(table.columns,
         {{"mean_net_think_ns", "Time", Format::nanoseconds, mean},
          in_files("mean_think_ns", Format::nanoseconds),
          {"mean_moves", "Moves", Format::number, mean},
          {"overrun_percent", "Late, %", Format::percent},
          {"interruptions", "Interrupted moves", Format::count, "", !runs.interrupted}});
  return {table, [&runs, charged = criteria(runs)](const Group& group) {
            const Tally& tally = group.tally;
            const Matchup& matchup = group.matchup;
            const std::size_t captured = tally.count(Outcome::captured);
            Cells cells{tally.chases,
                        captured,
                        in_percent(group.capture_rate),
                        tally.chases - captured,
                        tally.count(Outcome::hunter_failed),
                        group.pairs.empty() ? Cell(kNone) : Cell(matchup.neither)};
            for (const Criterion& criterion : charged) {
              const Comparison& one = matchup.charged[criterion.measure];
              cells.push_back(ratio_cell(one));
              append(cells, difference_cells(one));
            }
            for (const Criterion& criterion : capture_criteria()) {
              cells.emplace_back(matchup.both_caught[criterion.measure].ratio);
            }
            cells.emplace_back(runs.has_rounds ? per_capture(tally, tally.captures.rounds) : kNone);
            for (std::size_t i = 0; i < runs.metrics.size(); ++i) {
              cells.emplace_back(mean_of_captures(group, experiments::kFirstMetric + i));
            }
            append(cells,
                   {per_capture(tally, tally.captures.net_think_ns()),
                    per_capture(tally, tally.captures.think_ns),
                    per_capture(tally, tally.captures.moves), overrun_percent(runs, group),
                    runs.has_interruptions ? Cell(tally.effort.interruptions) : Cell(kNone)});
            return cells;
          }};
}

Measures captures(const ChaseRuns& runs, const std::string& baseline) {
  const std::string pairs = "Pairs caught by";
  const std::string against = "Against " + baseline;
  return {{"captures",
           "Captures",
           concat("The difference is in points of percent, over the pairs. In a rate over several "
                  "maps, each map counts as one trial. ",
                  kIntervalCaption, kTestCaption),
           {{"chases", "Chases", Format::count},
            {"captured", "Captured", Format::count},
            {"captured_percent", "Captured, %", Format::estimate},
            {"both_caught", "Both", Format::count, pairs},
            {"only_hunter_caught", "Hunter", Format::count, pairs},
            {"only_baseline_caught", "Baseline", Format::count, pairs},
            {"neither_caught", "Neither", Format::count, pairs},
            {"captured_difference", "Difference", Format::estimate, against},
            {"captured_p", "p", Format::p_value, against},
            {"captured_p_holm", "Holm's p", Format::p_value, against}}},
          [&runs, baseline](const Group& group) {
            const Matchup& matchup = group.matchup;
            Cells cells{group.tally.chases, group.tally.count(Outcome::captured),
                        in_percent(group.capture_rate)};
            const bool compared = runs.hunters[group.hunter] != baseline;
            for (const std::size_t count :
                 {matchup.both, matchup.only_subject, matchup.only_baseline, matchup.neither}) {
              cells.push_back(compared ? Cell(count) : Cell(kNone));
            }
            append(cells, {in_percent(matchup.capture_rate.estimate), matchup.capture_rate.p,
                           matchup.capture_holm_p});
            return cells;
          }};
}

Measures ratios(const ChaseRuns& runs, const std::string& baseline) {
  Table table{"ratios",
              "Ratios to " + baseline,
              concat(kRatioCaption, kSumsCaption,
                     "Zeros counts the pairs with a value that is not positive. ", kIntervalCaption,
                     kTestCaption),
              {{"pairs", "Both", Format::count, "Pairs caught by"},
               {"one_caught", "One", Format::count, "Pairs caught by"},
               {"neither_caught", "Neither", Format::count, "Pairs caught by"}}};
  for (const Criterion& criterion : criteria(runs)) {
    append(table.columns, comparison_columns(criterion, Format::bounded));
    append(table.columns, difference_columns(criterion, "Difference", criterion.title));
  }
  for (const Criterion& criterion : capture_criteria()) {
    append(table.columns, comparison_columns(criterion, Format::estimate));
  }
  append(table.columns, {in_files("time_p_signed_rank", Format::p_value),
                         in_files("moves_p_signed_rank", Format::p_value)});
  return {
      table, [&runs, baseline, charged = criteria(runs)](const Group& group) {
        if (runs.hunters[group.hunter] == baseline) return Cells{};
        const Matchup& matchup = group.matchup;
        Cells cells{matchup.both, matchup.only_subject + matchup.only_baseline, matchup.neither};
        for (const Criterion& criterion : charged) {
          const Comparison& one = matchup.charged[criterion.measure];
          append(cells, comparison_cells(one));
          append(cells, difference_cells(one));
        }
        for (const Criterion& criterion : capture_criteria()) {
          append(cells, comparison_cells(matchup.both_caught[criterion.measure]));
        }
        append(cells, {signed_rank_p_of_captures(group, experiments::by_time),
                       signed_rank_p_of_captures(group, experiments::by_moves)});
        return cells;
      }};
}

Measures move_times(const ChaseRuns& runs) {
  return {{"move-times",
           "Time per move",
           "Over the decisions of all chases. Percentiles come from histograms, and are up to 1/32 "
           "low. The clock's floor is part of every time, and so are the system's interruptions.",
           {{"decisions", "Decisions", Format::count},
            {"median_move_ns", "Median", Format::nanoseconds},
            {"p90_move_ns", "90%", Format::nanoseconds},
            {"p99_move_ns", "99%", Format::nanoseconds},
            {"max_move_ns", "Longest", Format::nanoseconds},
            {"overrun_percent", "Late, %", Format::percent},
            {"interruptions", "Moves", Format::count, "Interrupted"},
            {"interrupted_ns", "Time lost", Format::nanoseconds, "Interrupted"}}},
          [&runs](const Group& group) {
            const Effort& effort = group.tally.effort;
            const bool timed = !effort.move_ns.buckets().empty();
            Cells cells{effort.decisions};
            for (const unsigned percent : {50, 90, 99}) {
              cells.emplace_back(timed ? static_cast<double>(effort.move_ns.percentile(percent))
                                       : kNone);
            }
            append(cells, {effort.max_move_ns > 0 ? Cell(effort.max_move_ns) : Cell(kNone),
                           overrun_percent(runs, group)});
            for (const std::uint64_t count : {effort.interruptions, effort.interrupted_ns}) {
              cells.push_back(runs.has_interruptions ? Cell(count) : Cell(kNone));
            }
            return cells;
          }};
}

Measures outcomes(const ChaseRuns& runs) {
  const std::string mean = "Mean of a capture";
  return {{"outcomes",
           "Outcomes and means",
           "Means leave out every chase that was no capture, so hunters with different captures "
           "are better compared by their paired ratios.",
           {{"chases", "Chases", Format::count},
            {"captured", "Captured", Format::count},
            {"unreachable", "Unreachable", Format::count, "Not captured"},
            {"round_cap", "Round cap", Format::count, "Not captured"},
            {"walled_in", "Walled in", Format::count, "Not captured"},
            {"hunter_failed", "Failed", Format::count, "Not captured"},
            {"mean_moves", "Moves", Format::number, mean},
            {"mean_rounds", "Rounds", Format::number, mean},
            {"mean_expansions", "Expansions", Format::number, mean},
            {"mean_net_think_ns", "Time", Format::nanoseconds, mean},
            in_files("mean_think_ns", Format::nanoseconds)}},
          [&runs](const Group& group) {
            const Tally& tally = group.tally;
            Cells cells{tally.chases};
            for (const Outcome outcome : kOutcomes) cells.emplace_back(tally.count(outcome));
            const Tally::Sums& sums = tally.captures;
            append(cells,
                   {per_capture(tally, sums.moves),
                    runs.has_rounds ? per_capture(tally, sums.rounds) : kNone,
                    runs.has_expansions ? per_capture(tally, sums.expansions) : kNone,
                    per_capture(tally, sums.net_think_ns()), per_capture(tally, sums.think_ns)});
            return cells;
          }};
}

}  // namespace chase::report
