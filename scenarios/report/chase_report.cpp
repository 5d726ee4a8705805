#include "scenarios/report/chase_report.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "cpd/support/text.h"
#include "scenarios/report/chase_tables.h"
#include "scenarios/report/spellings.h"

namespace chase::report {
namespace {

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
  const std::size_t found = place_in_any_case(runs.hunters, wanted);
  if (found < runs.hunters.size()) return found;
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
    return group.pairs.empty() && runs.hunters[group.hunter] != document.baseline;
  });
  if (count == 0) return;
  document.warnings.push_back(
      concat("There is no ratio in ", counted(count, "row"), " of the summary: ", document.baseline,
             " ran none of those instances under the same limit and setting."));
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
  sections.push_back({.title = "Captures", .tables = at_each_level(captures(runs, name))});
  sections.push_back({.title = "Paired comparisons",
                      .figures = ratio_figures(runs, by_domain, name),
                      .tables = at_each_level(ratios(runs, name))});
  sections.push_back(std::move(timing));
  sections.push_back(std::move(endings));
  sections.push_back({.title = "Databases", .tables = {database_table(manifest)}});
  return document;
}

}  // namespace chase::report
