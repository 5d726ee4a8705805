#include "scenarios/report/chase_report.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <stdexcept>

#include "cpd/support/text.h"

namespace chase::report {
namespace {

using mts::Outcome;
using Cells = std::vector<Cell>;

template <class Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// A table's own columns. Those that say which group a row is about come before them.
struct Measures {
  Table table;
  std::function<Cells(const Group&)> cells;  ///< None for a group that gets no row.
};

// A level that pools nothing more than the one above stays off the page.
Table::Shown shown_at(const ChaseRuns& runs, Level level) {
  if (level == Level::overall) return Table::Shown::open;
  const bool finer = level == Level::domain
                         ? runs.domains.size() > 1 && runs.domains.size() < runs.maps.size()
                         : runs.maps.size() > 1;
  return finer ? Table::Shown::folded : Table::Shown::file_only;
}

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
  return table;
}

double per_capture(const Tally& tally, std::uint64_t sum) {
  return quotient(static_cast<double>(sum), static_cast<double>(tally.count(Outcome::captured)));
}

double overrun_percent(const ChaseRuns& runs, const Group& group) {
  if (!runs.has_overruns || runs.limits[group.limit].unit == Limit::Unit::none) return kNone;
  const Effort& effort = group.tally.effort;
  return quotient(100 * static_cast<double>(effort.overruns),
                  static_cast<double>(effort.decisions));
}

Measures summary(const ChaseRuns& runs, const std::string& baseline) {
  const std::string ratio = "Ratio to " + baseline;
  return {{"summary",
           "All maps",
           "Means are over captures. A ratio is the geometric mean over the instances that both "
           "hunters captured, with its 95% interval.",
           {{"chases", "Chases", Format::count},
            {"captured", "Captured", Format::count},
            {"hunter_failed", "Failed", Format::count},
            {"mean_moves", "Moves", Format::number, "A chase"},
            {"mean_think_ns", "Time", Format::nanoseconds, "A chase"},
            {"time_ratio", "Time ratio", Format::estimate, ratio},
            {"moves_ratio", "Moves ratio", Format::estimate, ratio},
            {"overrun_percent", "Late, %", Format::percent}}},
          [&runs](const Group& group) -> Cells {
            const Tally& tally = group.tally;
            return {tally.chases,
                    tally.count(Outcome::captured),
                    tally.count(Outcome::hunter_failed),
                    per_capture(tally, tally.captures.moves),
                    per_capture(tally, tally.captures.think_ns),
                    group.think_ns.ratio,
                    group.moves.ratio,
                    overrun_percent(runs, group)};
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
            {"mean_think_ns", "Time", Format::nanoseconds, mean}}},
          [&runs](const Group& group) {
            const Tally& tally = group.tally;
            Cells cells{tally.chases};
            for (const Outcome outcome : kOutcomes) cells.emplace_back(tally.count(outcome));
            const Tally::Sums& sums = tally.captures;
            append(cells, {per_capture(tally, sums.moves),
                           runs.has_rounds ? per_capture(tally, sums.rounds) : kNone,
                           runs.has_expansions ? per_capture(tally, sums.expansions) : kNone,
                           per_capture(tally, sums.think_ns)});
            return cells;
          }};
}

std::vector<Column> comparison_columns(const std::string& key, const std::string& group) {
  return {{key + "_ratio", "Ratio", Format::estimate, group},
          {key + "_ratio_of_sums", "Of sums", Format::number, group},
          {key + "_p", "p", Format::p_value, group},
          {key + "_zeros", "Zeros", Format::count, group}};
}

Measures ratios(const ChaseRuns& runs, const std::string& baseline) {
  Table table{
      "ratios",
      "Ratios to " + baseline,
      "Over the instances that both hunters captured under the same limit. The ratio is "
      "the geometric mean, with its 95% bootstrap interval. Zeros counts the pairs in which "
      "either value is 0: it leaves them out, but the ratio of sums and the test keep them. "
      "p is from Wilcoxon's signed-rank test on the differences, two-sided, and is not "
      "corrected for the number of tests.",
      {{"pairs", "Pairs", Format::count}}};
  append(table.columns, comparison_columns("time", "Thinking time"));
  append(table.columns, comparison_columns("moves", "Moves"));
  return {table, [&runs, baseline](const Group& group) {
            if (runs.hunters[group.hunter] == baseline) return Cells{};
            Cells cells{group.pairs.size()};
            for (const Comparison& one : {group.think_ns, group.moves}) {
              append(cells, {one.ratio, one.ratio_of_sums, one.p, one.zeros});
            }
            return cells;
          }};
}

Measures move_times(const ChaseRuns& runs) {
  return {{"move-times",
           "Time per move",
           "Over the decisions of all chases. Percentiles come from histograms, and are up to 1/32 "
           "low. The clock's floor is part of every time.",
           {{"decisions", "Decisions", Format::count},
            {"median_move_ns", "Median", Format::nanoseconds},
            {"p90_move_ns", "90%", Format::nanoseconds},
            {"p99_move_ns", "99%", Format::nanoseconds},
            {"max_move_ns", "Longest", Format::nanoseconds},
            {"overrun_percent", "Late, %", Format::percent}}},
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
            return cells;
          }};
}

double published_overrun(const Manifest& manifest, const std::string& domain,
                         const std::string& hunter, const Limit& limit) {
  for (const PublishedOverrun& entry : manifest.published) {
    const bool same_limit = entry.limit.unit == limit.unit && entry.limit.amount == limit.amount;
    if (same_limit && entry.domain == domain && entry.hunter == hunter) return entry.percent;
  }
  return kNone;
}

// The MtsCopa paper's Table 2: a column for each domain.
Table overrun_table(const ChaseRuns& runs, const Groups& by_domain, const Manifest& manifest) {
  Table table{"overruns",
              "Moves over the limit, in percent",
              "The share of all decisions that used more than their limit.",
              {{"setting", "Setting", Format::facet},
               {"limit", "Limit", Format::facet},
               {"hunter", "Hunter", Format::facet},
               {"source", "Source", Format::text}}};
  for (const std::string& domain : runs.domains) {
    table.columns.push_back({domain + "_percent", domain, Format::percent});
  }
  std::map<std::array<std::size_t, 3>, Cells> measured;
  for (const Group& group : by_domain.all) {
    if (runs.limits[group.limit].unit == Limit::Unit::none) continue;
    Cells& shares = measured[{group.setting, group.limit, group.hunter}];
    shares.resize(runs.domains.size(), kNone);
    shares[group.place] = overrun_percent(runs, group);
  }
  for (const auto& [key, shares] : measured) {
    const Limit& limit = runs.limits[key[1]];
    const std::string& hunter = runs.hunters[key[2]];
    const auto add_row = [&, setting = key[0]](const std::string& source, const Cells& cells) {
      append(table.rows.emplace_back(Cells{runs.settings[setting], limit.name, hunter, source}),
             cells);
    };
    add_row(manifest.published.empty() ? "" : "measured", shares);
    Cells published;
    for (const std::string& domain : runs.domains) {
      published.emplace_back(published_overrun(manifest, domain, hunter, limit));
    }
    const auto missing = [](const Cell& cell) { return std::isnan(cell.number.value); };
    if (!std::ranges::all_of(published, missing)) add_row("published", published);
  }
  return table;
}

// The MtsCopa paper's Table 1.
Table database_table(const Manifest& manifest) {
  constexpr double kMegabyte = 1e6;
  Table table{"databases",
              "Maps and their databases",
              "Memory is all that a query needs, loaded; a megabyte is a million bytes. CPU time "
              "is summed over the threads of the build.",
              {{"domain", "Domain", Format::facet},
               {"map", "Map", Format::facet},
               {"connectivity", "Moves", Format::count},
               {"height", "H", Format::count},
               {"width", "W", Format::count},
               {"nodes", "Nodes", Format::count},
               {"runs", "Runs", Format::count, "Database"},
               {"file_megabytes", "File, MB", Format::number, "Database"},
               {"memory_megabytes", "Memory, MB", Format::number, "Database"},
               {"build_seconds", "Wall, s", Format::number, "Build"},
               {"build_cpu_seconds", "CPU, s", Format::number, "Build"},
               {"published_nodes", "Nodes", Format::count, "Published"},
               {"published_megabytes", "MB", Format::as_given, "Published"},
               {"published_cpu_minutes", "CPU, min", Format::as_given, "Published"}}};
  for (const MapRecord& map : manifest.maps) {
    table.rows.push_back({map.domain, map.name.empty() ? map.path : map.name, map.moves, map.height,
                          map.width, map.nodes, map.runs, map.file_bytes / kMegabyte,
                          map.memory_bytes / kMegabyte, map.build_seconds, map.build_cpu_seconds,
                          map.published_nodes, map.published_megabytes, map.published_cpu_minutes});
  }
  return table;
}

std::size_t choose_baseline(const ChaseRuns& runs, const Manifest& manifest,
                            const std::string& asked, std::vector<std::string>& warnings) {
  const std::string wanted = !asked.empty()              ? asked
                             : manifest.baseline.empty() ? "mtscopa"
                                                         : manifest.baseline;
  const auto found = std::ranges::find(runs.hunters, wanted);
  if (found != runs.hunters.end()) return found - runs.hunters.begin();
  if (!asked.empty())
    throw std::invalid_argument("--baseline: " + unknown_name("hunter", asked, runs.hunters));
  if (!manifest.baseline.empty()) {
    warnings.push_back(
        concat("The baseline ", wanted, " has no runs, so ", runs.hunters.front(), " stands in."));
  }
  return 0;
}

void warn_of_unpaired(const ChaseRuns& runs, const Groups& overall, Document& document) {
  const auto count = std::ranges::count_if(overall.all, [&](const Group& group) {
    const bool captured = group.tally.count(Outcome::captured) > 0;
    return captured && group.pairs.empty() && runs.hunters[group.hunter] != document.baseline;
  });
  if (count == 0) return;
  document.warnings.push_back(
      concat("There is no ratio in ", counted(count, "row"), " of the summary: ", document.baseline,
             " captured none of those instances under the same limit and setting."));
}

std::string subtitle_of(const ChaseRuns& runs) {
  std::string text =
      concat(counted(runs.rows, "chase"), " by ", counted(runs.hunters.size(), "hunter"), " on ",
             counted(runs.maps.size(), "map"), ", under ", counted(runs.limits.size(), "limit"));
  if (runs.settings.size() > 1)
    text += concat(", in ", runs.settings.size(), " settings that are never pooled");
  return concat(
      text, '.',
      runs.shared_settings.empty() ? "" : concat(" All have ", runs.shared_settings, '.'));
}

}  // namespace

Document chase_document(const ChaseRuns& runs, const Manifest& manifest,
                        const std::string& baseline) {
  Document document{.kind = "chases",
                    .subtitle = subtitle_of(runs),
                    .rows = runs.rows,
                    .failed = runs.failures.count()};
  const std::size_t chosen = choose_baseline(runs, manifest, baseline, document.warnings);
  const std::string& name = document.baseline = runs.hunters[chosen];
  const Groups overall = group_chases(runs, Level::overall, chosen);
  const Groups by_domain = group_chases(runs, Level::domain, chosen);
  const Groups by_map = group_chases(runs, Level::map, chosen);
  warn_of_unpaired(runs, overall, document);
  if (runs.unmeasured > 0) {
    document.warnings.push_back(
        concat("The times per move and the shares of late moves leave out ",
               counted(runs.unmeasured, "chase"),
               " that crashed or passed the timeout, which may flatter the hunters at fault."));
  }
  const auto at_each_level = [&](const Measures& measures) {
    return std::vector{table_of(runs, overall, measures), table_of(runs, by_domain, measures),
                       table_of(runs, by_map, measures)};
  };

  Section timing{.title = "Time per move",
                 .figures = move_time_figures(runs, overall, manifest.clock_floor_ns),
                 .tables = {overrun_table(runs, by_domain, manifest)}};
  append(timing.tables, at_each_level(move_times(runs)));
  Section endings{.title = "Outcomes", .tables = at_each_level(outcomes(runs))};
  endings.tables.push_back(
      runs.failures.table({{"map", "Map", Format::facet}, {"hunter", "Hunter", Format::facet}}));

  auto& sections = document.sections;
  sections.push_back(
      {.title = "Summary", .tables = {table_of(runs, overall, summary(runs, name))}});
  sections.push_back({.title = "Paired comparisons",
                      .figures = ratio_figures(runs, by_domain, name),
                      .tables = at_each_level(ratios(runs, name))});
  sections.push_back(std::move(timing));
  sections.push_back(std::move(endings));
  sections.push_back({.title = "Databases", .tables = {database_table(manifest)}});
  return document;
}

}  // namespace chase::report
