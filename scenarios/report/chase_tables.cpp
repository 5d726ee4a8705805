#include <algorithm>
#include <cmath>

#include "cpd/support/text.h"
#include "scenarios/report/chase_report.h"

namespace chase::report {
namespace {

using experiments::Comparison;
using mts::Outcome;

constexpr std::string_view kRatioCaption =
    "A ratio is the geometric mean of paired ratios, and below 1 the hunter does better. Times "
    "leave out the system's interruptions, unless they are raw. ";
constexpr std::string_view kBoundCaption =
    "An uncaught chase counts against its hunter, as its round cap at least. ≥ and ≤ mark a bound, "
    "where only the hunter or only the baseline missed. ≈ marks an estimate with no interval, "
    "where both missed or the cost of a miss is a guess. Pairs that neither caught are left out. ";
constexpr std::string_view kSumsCaption =
    "Where a value is 0 on one side of a pair, or negative, all pairs are compared by their mean "
    "difference, which p then tests, and by the ratio of their sums, marked (sums). ";
constexpr std::string_view kIntervalCaption =
    "Brackets hold 95% intervals, where those can be trusted: not if nearly all values tie, nor "
    "for a ratio or a difference over fewer than 6 pairs, or over 2 to 5 maps. ";
constexpr std::string_view kTestCaption =
    "p is two-sided, and Holm's p is corrected for all the tests in its column.";

Estimate in_percent(Estimate share) {
  return {100 * share.value, 100 * share.low, 100 * share.high};
}

/// A measure by which the hunters are compared. Without a title, it is only in the files.
struct Criterion {
  std::size_t measure;
  std::string key;
  std::string title{};

  /// The column KEY`suffix`.
  Column column(const char* suffix, std::string heading, Format format, std::string group) const {
    return {key + suffix, title.empty() ? "" : std::move(heading), format, std::move(group)};
  }
};

// The keys without "charged" belong to the ratios over captures alone.
std::vector<Criterion> criteria(const GroupedRuns& grouped) {
  const ChaseRuns& runs = grouped.runs;
  std::vector<Criterion> all{{experiments::by_rounds, "rounds", "Rounds"}};
  for (std::size_t i = 0; i < runs.metrics.size(); ++i) {
    const std::string& name = runs.metrics[i];
    const bool taken = name == "time" || name == "raw_time" || name.starts_with("charged_");
    all.push_back({experiments::kFirstMetric + i, taken ? "metric_" + name : name, name});
  }
  all.insert(all.end(),
             {{experiments::by_time, "charged_time", "Time"},
              {experiments::by_raw_time, "charged_raw_time", runs.interrupted ? "Raw time" : ""},
              {experiments::by_moves, "charged_moves", grouped.moves_are_rounds ? "" : "Moves"}});
  return all;
}

std::vector<Criterion> capture_criteria() {
  return {{experiments::by_time, "time"},
          {experiments::by_raw_time, "raw_time"},
          {experiments::by_moves, "moves"}};
}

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

Cell ratio_cell(const Comparison& one) {
  Cell cell(one.ratio, one.bound);
  if (one.by_sums) cell.remark = " (sums)";
  return cell;
}

Cell known(bool condition, const Cell& cell) { return condition ? cell : Cell(kNone); }

/// Each public function puts the cells of one table's row.
class GroupRow {
 public:
  GroupRow(const GroupedRuns& grouped, const Group& group, Table& table)
      : grouped_(grouped),
        group_(group),
        table_(table),
        against_("Against " + grouped.baseline),
        compared_(!grouped.is_baseline(group)) {}

  void summary() {
    put_captured("");
    put({"uncaught", "", count}, tally_.chases - tally_.captured());
    put({"hunter_failed", "", count}, tally_.count(Outcome::hunter_failed));
    put({"neither_caught", "", count}, known(!group_.pairs.empty(), matchup_.neither));
    const std::string heading = against_ + "; lower is better";
    for (const Criterion& by : criteria(grouped_)) {
      put(by.column("_ratio", by.title + " ratio", bounded, heading),
          ratio_cell(matchup_.charged[by.measure]));
      put_difference(by, by.title + " difference", heading);
    }
    for (const Criterion& by : capture_criteria())
      put({by.key + "_ratio", "", estimate}, matchup_.both_caught[by.measure].ratio);
    put_mean("rounds", "Rounds", tally_.captures.rounds, runs_.has_rounds);
    for (std::size_t i = 0; i < runs_.metrics.size(); ++i) {
      put({"mean_" + runs_.metrics[i], runs_.metrics[i], number, kMean},
          mean_of_captures(group_, experiments::kFirstMetric + i));
    }
    put_mean_times();
    put_mean("moves", grouped_.moves_are_rounds ? "" : "Moves", tally_.captures.moves);
    put({"overrun_percent", "Late, %", percent}, group_.overrun_percent);
    put({"interruptions", runs_.interrupted ? "Interrupted moves" : "", count},
        known(runs_.has_interruptions, tally_.effort.interruptions));
  }

  void captures() {
    put_captured("Captured, %");
    put({"both_caught", "Both", count, kPairs}, known(compared_, matchup_.both));
    put({"only_hunter_caught", "Hunter", count, kPairs}, known(compared_, matchup_.only_subject));
    put({"only_baseline_caught", "Baseline", count, kPairs},
        known(compared_, matchup_.only_baseline));
    put({"neither_caught", "Neither", count, kPairs}, known(compared_, matchup_.neither));
    put({"captured_difference", "Difference", estimate, against_},
        in_percent(matchup_.capture_rate.estimate));
    put({"captured_p", "p", p_value, against_}, matchup_.capture_rate.p);
    put({"captured_p_holm", "Holm's p", p_value, against_}, matchup_.capture_holm_p);
  }

  void ratios() {
    put({"pairs", "Both", count, kPairs}, matchup_.both);
    put({"one_caught", "One", count, kPairs}, matchup_.only_subject + matchup_.only_baseline);
    put({"neither_caught", "Neither", count, kPairs}, matchup_.neither);
    for (const Criterion& by : criteria(grouped_)) {
      put_comparison(by, matchup_.charged[by.measure], bounded);
      put_difference(by, "Difference", by.title);
    }
    for (const Criterion& by : capture_criteria())
      put_comparison(by, matchup_.both_caught[by.measure], estimate);
    put({"time_p_signed_rank", "", p_value},
        signed_rank_p_of_captures(group_, experiments::by_time));
    put({"moves_p_signed_rank", "", p_value},
        signed_rank_p_of_captures(group_, experiments::by_moves));
    if (!compared_) table_.rows.pop_back();
  }

  void move_times() {
    const Effort& effort = tally_.effort;
    const bool timed = !effort.move_ns.buckets().empty();
    put({"decisions", "Decisions", count}, effort.decisions);
    put({"median_move_ns", "Median", nanoseconds}, known(timed, effort.move_ns.percentile(50)));
    put({"p90_move_ns", "90%", nanoseconds}, known(timed, effort.move_ns.percentile(90)));
    put({"p99_move_ns", "99%", nanoseconds}, known(timed, effort.move_ns.percentile(99)));
    put({"max_move_ns", "Longest", nanoseconds}, known(effort.max_move_ns > 0, effort.max_move_ns));
    put({"overrun_percent", "Late, %", percent}, group_.overrun_percent);
    put({"interruptions", "Moves", count, "Interrupted"},
        known(runs_.has_interruptions, effort.interruptions));
    put({"interrupted_ns", "Time lost", nanoseconds, "Interrupted"},
        known(runs_.has_interruptions, effort.interrupted_ns));
  }

  void outcomes() {
    constexpr std::array kTitles{"Captured", "Unreachable", "Round cap", "Walled in", "Failed"};
    put({"chases", "Chases", count}, tally_.chases);
    for (std::size_t i = 0; i < kTitles.size(); ++i) {
      const Outcome outcome = experiments::kOutcomes[i];
      put({std::string(name_of(outcome)), kTitles[i], count, i > 0 ? "Not captured" : ""},
          tally_.count(outcome));
    }
    put_mean("moves", "Moves", tally_.captures.moves);
    put_mean("rounds", "Rounds", tally_.captures.rounds, runs_.has_rounds);
    put_mean("expansions", "Expansions", tally_.captures.expansions, runs_.has_expansions);
    put_mean_times();
  }

 private:
  using enum Format;
  static constexpr const char* kMean = "Mean of a capture";
  static constexpr const char* kPairs = "Pairs caught by";

  void put(Column column, Cell cell) { table_.put(std::move(column), std::move(cell)); }

  void put_captured(const char* share_title) {
    put({"chases", "Chases", count}, tally_.chases);
    put({"captured", "Captured", count}, tally_.captured());
    put({"captured_percent", share_title, estimate}, in_percent(group_.capture_rate));
  }

  void put_mean(const std::string& key, const char* title, std::uint64_t sum,
                bool is_known = true) {
    put({"mean_" + key, title, number, kMean}, known(is_known, tally_.per_capture(sum)));
  }

  void put_mean_times() {
    put({"mean_net_think_ns", "Time", nanoseconds, kMean},
        tally_.per_capture(tally_.captures.net_think_ns()));
    put({"mean_think_ns", "", nanoseconds}, tally_.per_capture(tally_.captures.think_ns));
  }

  void put_comparison(const Criterion& by, const Comparison& one, Format format) {
    put(by.column("_ratio", "Ratio", format, by.title), ratio_cell(one));
    put(by.column("_p", "p", p_value, by.title), one.p);
    put(by.column("_p_holm", "Holm's p", p_value, by.title), one.holm_p);
    put({by.key + "_ratio_of_sums", ""}, one.ratio_of_sums);
    put(by.column("_zeros", "Zeros", count, by.title), one.zeros);
  }

  void put_difference(const Criterion& by, const std::string& title, const std::string& group) {
    const Comparison& one = matchup_.charged[by.measure];
    const bool timed = by.measure == experiments::by_time || by.measure == experiments::by_raw_time;
    put(by.column("_difference", timed ? title + ", ns" : title, bounded, group),
        {one.difference, one.bound});
    put({by.key + "_method", "", text}, std::string(one.method()));
  }

  const GroupedRuns& grouped_;
  const ChaseRuns& runs_ = grouped_.runs;
  const Group& group_;
  Table& table_;
  std::string against_;
  bool compared_;
  const Tally& tally_ = group_.tally;
  const experiments::Matchup& matchup_ = group_.matchup;
};

// It explains only the signs that may appear.
std::string ratio_caption(const GroupedRuns& grouped) {
  bool missed = false;
  bool summed = false;
  bool zeros = false;
  for (const Group& group : grouped.by_map) {
    missed = missed || group.tally.captured() < group.tally.chases;
    for (const Comparison& one : group.matchup.charged) {
      summed = summed || one.by_sums;
      zeros = zeros || one.zeros > 0;
    }
  }
  return concat(kRatioCaption, missed ? kBoundCaption : "", summed ? kSumsCaption : "",
                zeros ? "Zeros counts the pairs with a value that is not positive. " : "",
                kIntervalCaption);
}

Table table_at(Level level, const GroupedRuns& grouped, Table table, void (GroupRow::*cells)()) {
  for (const Group& group : grouped.at(level)) {
    start_row(table, grouped.runs, level, group);
    (GroupRow(grouped, group, table).*cells)();
  }
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_zero = [&](const auto& row) { return row[i].number.value == 0; };
    Column& column = table.columns[i];
    if (column.key.ends_with("_zeros") && std::ranges::all_of(table.rows, is_zero))
      column.title.clear();
  }
  return table;
}

std::vector<Table> at_each_level(const GroupedRuns& grouped, const Table& empty,
                                 void (GroupRow::*cells)(), Finer finer = Finer::folded) {
  std::vector<Table> tables;
  tables.reserve(kLevels.size());
  for (const Level level : kLevels)
    tables.push_back(table_at(level, grouped, table_for(level, grouped.runs, empty, finer), cells));
  return tables;
}

}  // namespace

Table table_for(Level level, const ChaseRuns& runs, Table table, Finer finer) {
  table.scope = pooled_to(level);
  if (level == Level::overall) return table;
  const std::string_view facet = facet_of(level);
  table.name += concat("-by-", facet);
  table.title += concat(", by ", facet);
  // So few maps give no interval together, but each has its own.
  const bool few = level == Level::map && runs.maps.size() < experiments::kFewestUnits;
  if (!is_offered(runs, level)) {
    table.shown = Table::Shown::file_only;
  } else if (finer == Finer::on_choice) {
    table.scope = table.scope.needing(facet);
  } else if (!few) {
    table.shown = Table::Shown::folded;
    table.unfolded_by = facet;
  }
  return table;
}

void start_row(Table& table, const ChaseRuns& runs, Level level, const Group& group) {
  table.rows.emplace_back();
  table.put({"setting", "Setting", Format::facet}, runs.settings[group.setting]);
  if (level != Level::overall) {
    const bool by_map = level == Level::map;
    const std::string map = by_map ? runs.maps[group.place].name : "";
    const std::string& domain = runs.domains[by_map ? runs.maps[group.place].domain : group.place];
    const bool pooled = runs.domains.size() < runs.maps.size();
    table.put({"domain", "Domain", Format::facet}, pooled || domain != map ? domain : "");
    if (by_map) table.put({"map", "Map", Format::facet}, map);
  }
  table.put({"limit", "Limit", Format::facet}, runs.limits[group.limit].name);
  table.put({"hunter", "Hunter", Format::facet}, runs.hunters[group.hunter]);
}

std::vector<Table> summary_tables(const GroupedRuns& grouped) {
  return at_each_level(grouped, {"summary", "Captures, ratios and means", ratio_caption(grouped)},
                       &GroupRow::summary, Finer::on_choice);
}

std::vector<Table> capture_tables(const GroupedRuns& grouped) {
  const std::string caption = concat(
      "The difference is in points of percent, over the pairs. In a rate over several "
      "maps, each map counts as one trial. ",
      kIntervalCaption, kTestCaption);
  return at_each_level(grouped, {"captures", "Captures", caption}, &GroupRow::captures);
}

std::vector<Table> ratio_tables(const GroupedRuns& grouped) {
  const std::string caption = concat(ratio_caption(grouped), kTestCaption);
  const std::string title = concat("Ratios to ", grouped.baseline, " (lower is better)");
  return at_each_level(grouped, {"ratios", title, caption}, &GroupRow::ratios);
}

std::vector<Table> move_time_tables(const GroupedRuns& grouped) {
  const std::string caption =
      "Over the decisions of all chases. Percentiles come from histograms, and are up to 1/32 "
      "low. The clock's floor is part of every time, and so are the system's interruptions.";
  return at_each_level(grouped, {"move-times", "Time per move", caption}, &GroupRow::move_times);
}

std::vector<Table> outcome_tables(const GroupedRuns& grouped) {
  const std::string caption =
      "Means leave out every chase that was no capture, so hunters with different captures "
      "are better compared by their paired ratios.";
  return at_each_level(grouped, {"outcomes", "Outcomes and means", caption}, &GroupRow::outcomes);
}

}  // namespace chase::report
