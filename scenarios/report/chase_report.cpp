#include "scenarios/report/chase_report.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "cpd/support/text.h"
#include "scenarios/report/spellings.h"
#include "scenarios/report/verdicts.h"

namespace chase::report {
namespace {

// By domain, hunter, and the limit's unit and amount.
auto published_overruns(const Manifest& manifest) {
  std::map<std::tuple<std::string, std::string, Limit::Unit, std::uint64_t>, Estimate> percents;
  for (const Manifest& entry : manifest["published"].items()) {
    try {
      const Limit limit = parse_limit(entry["limit"].required().text());
      percents[{entry["domain"].text(), entry["hunter"].text(), limit.unit, limit.amount}].value =
          entry["overrun_percent"].number();
    } catch (const std::invalid_argument& error) {
      entry.fail(concat("is wrong: ", error.what()));
    }
  }
  return percents;
}

// The MtsCopa paper's Table 2: a column for each domain.
Table overrun_table(const GroupedRuns& grouped, const Manifest& manifest) {
  const ChaseRuns& runs = grouped.runs;
  Table table{"overruns",
              "Moves over the limit, in percent",
              "The share of all decisions that used more than their limit.",
              {{"setting", "Setting", Format::facet},
               {"limit", "Limit", Format::facet},
               {"hunter", "Hunter", Format::facet},
               {"source", "Source", Format::text}}};
  table.scope = pooled_to(Level::overall);
  for (const std::string& domain : runs.domains) {
    table.columns.push_back({domain + "_percent", domain, Format::percent});
  }
  std::map<std::array<std::size_t, 4>, Estimate> measured;
  for (const Group& group : grouped.by_domain)
    measured[{group.setting, group.limit, group.hunter, group.place}].value = group.overrun_percent;
  auto published = published_overruns(manifest);
  const std::string source = published.empty() ? "" : "measured";
  for (const Group& group : grouped.overall) {
    const Limit& limit = runs.limits[group.limit];
    const std::string& hunter = runs.hunters[group.hunter];
    if (limit.unit == Limit::Unit::none) continue;
    std::vector<Cell> ours{runs.settings[group.setting], limit.name, hunter, source};
    std::vector<Cell> theirs{ours[0], ours[1], ours[2], std::string("published")};
    for (std::size_t i = 0; i < runs.domains.size(); ++i) {
      ours.emplace_back(measured[{group.setting, group.limit, group.hunter, i}]);
      theirs.emplace_back(published[{runs.domains[i], hunter, limit.unit, limit.amount}]);
    }
    table.rows.push_back(ours);
    const auto is_number = [](const Cell& cell) { return !std::isnan(cell.number.value); };
    if (std::ranges::any_of(theirs, is_number)) table.rows.push_back(theirs);
  }
  return table;
}

// The MtsCopa paper's Table 1.
Table database_table(const Manifest& manifest) {
  using enum Format;
  constexpr double kMegabyte = 1e6;
  Table table{"databases", "Maps and their databases",
              "Memory is all that a query needs, loaded; a megabyte is a million bytes. CPU time "
              "is summed over the threads of the build."};
  const auto add = [&](const Manifest& map) {
    table.rows.emplace_back();
    table.put({"domain", "Domain", facet}, map["domain"].text());
    table.put({"map", "Map", facet}, map[map["name"].text().empty() ? "path" : "name"].text());
    table.put({"connectivity", "Moves", count}, map["moves"].number());
    table.put({"height", "H", count}, map["height"].number());
    table.put({"width", "W", count}, map["width"].number());
    table.put({"nodes", "Nodes", count}, map["nodes"].number());
    table.put({"runs", "Runs", count, "Database"}, map["runs"].number());
    table.put({"file_megabytes", "File, MB", number, "Database"},
              map["file_bytes"].number() / kMegabyte);
    table.put({"memory_megabytes", "Memory, MB", number, "Database"},
              map["memory_bytes"].number() / kMegabyte);
    table.put({"build_seconds", "Wall, s", number, "Build"}, map["build_seconds"].number());
    table.put({"build_cpu_seconds", "CPU, s", number, "Build"}, map["build_cpu_seconds"].number());
    const Manifest theirs = map["published"];
    table.put({"published_nodes", "Nodes", count, "Published"}, theirs["nodes"].number());
    table.put({"published_megabytes", "MB", as_given, "Published"}, theirs["megabytes"].number());
    table.put({"published_cpu_minutes", "CPU, min", as_given, "Published"},
              theirs["cpu_minutes"].number());
  };
  add({});  // for the columns of a table that has no rows
  table.rows.clear();
  for (const Manifest& map : manifest["maps"].items()) add(map);
  return table;
}

// The first pools settings and limits, so the page has the second.
std::vector<Table> failure_tables(const ChaseRuns& runs, Document& document) {
  using enum Format;
  Failures pooled;
  Failures apart;
  for (const Batch& batch : runs.batches) {
    const MapName& map = runs.maps[batch.map];
    const std::string domain = is_offered(runs, Level::domain) ? runs.domains[map.domain] : "";
    const std::string& hunter = runs.hunters[batch.hunter];
    for (const auto& [cause, line] : batch.failures) {
      add_failure(pooled, {map.name, hunter, cause}, line);
      add_failure(apart,
                  {runs.settings[batch.setting], domain, map.name, runs.limits[batch.limit].name,
                   hunter, cause},
                  line);
    }
  }
  document.failures = failed_runs(pooled);
  std::vector tables{failure_table(pooled, {{"map", "Map", facet}, {"hunter", "Hunter", facet}}),
                     failure_table(apart, {{"setting", "Setting", facet},
                                           {"domain", "Domain", facet},
                                           {"map", "Map", facet},
                                           {"limit", "Limit", facet},
                                           {"hunter", "Hunter", facet}})};
  tables[0].shown = Table::Shown::file_only;
  tables[1].name += "-by-limit";
  return tables;
}

std::vector<Menu> chase_menus(const GroupedRuns& grouped) {
  const ChaseRuns& runs = grouped.runs;
  Menu domains{"domain", {}};
  Menu maps{"map", {}};
  Menu limits{"limit", {}};
  Menu hunters{"hunter", runs.hunters, grouped.baseline};
  if (is_offered(runs, Level::domain)) domains.values = runs.domains;
  for (const MapName& map : runs.maps) maps.values.push_back(map.name);
  for (const Limit& limit : runs.limits) limits.values.push_back(limit.name);
  std::erase(hunters.values, grouped.baseline);
  return {{"setting", runs.settings}, domains, maps, limits, hunters};
}

Section captures_section(const GroupedRuns& grouped) {
  Section section{.title = "Captures", .tables = capture_tables(grouped)};
  const auto missed = [](const Group& one) { return one.tally.captured() < one.tally.chases; };
  if (std::ranges::any_of(grouped.overall, missed)) return section;
  section.paragraphs.push_back({"Every chase ended in a capture."});
  for (Table& table : section.tables) {
    if (table.shown == Table::Shown::open) table.shown = Table::Shown::folded;
  }
  return section;
}

Section comparisons_section(const GroupedRuns& grouped) {
  Section section{"Paired comparisons", {}, ratio_figures(grouped), ratio_tables(grouped)};
  if (!is_drawn(grouped.runs, Level::map) && is_offered(grouped.runs, Level::map)) {
    section.paragraphs.push_back(
        {concat("With over ", kMostDrawnMaps, " maps, the page has no figures for a single one."),
         Scope{}.needing("map")});
  }
  if (grouped.moves_are_rounds && !section.figures.empty()) {
    section.paragraphs.push_back(
        {"Each chase had as many moves as rounds, so what is shown of rounds also holds for "
         "moves."});
  }
  if (grouped.runs.hunters.size() > kMostDrawnHunters) {
    section.paragraphs.push_back(
        {"Choose a hunter to see its ratios against difficulty.", Scope{}.pooling("hunter")});
  }
  return section;
}

std::size_t choose_baseline(const ChaseRuns& runs, const Manifest& manifest,
                            const std::string& asked, std::vector<std::string>& warnings) {
  const std::string stated = manifest["baseline"].text();
  const std::string wanted = !asked.empty() ? asked : stated.empty() ? "mtscopa" : stated;
  const std::size_t found = place_in_any_case(runs.hunters, wanted);
  if (found < runs.hunters.size()) return found;
  if (!asked.empty())
    throw std::invalid_argument("--baseline: " + unknown_name("hunter", asked, runs.hunters));
  if (!stated.empty()) {
    warnings.push_back(
        concat("The baseline ", wanted, " has no runs, so ", runs.hunters.front(), " stands in."));
  }
  return 0;
}

void warn_of_unpaired(const ChaseRuns& runs, const std::vector<Group>& overall,
                      Document& document) {
  const auto is_unpaired = [&](const Group& group) {
    return group.pairs.empty() && runs.hunters[group.hunter] != document.baseline;
  };
  const auto first = std::ranges::find_if(overall, is_unpaired);
  if (first == overall.end()) return;
  std::vector<std::string> shared{"the setting", "limit", "map", "passable"};
  for (const auto& field : columns_for(experiments::ChaseField::Role::instance))
    shared.emplace_back(field.column);
  document.warnings.push_back(concat(
      "There is no ratio in ", counted(std::ranges::count_if(overall, is_unpaired), "row"),
      " of the summary: no chase of ", runs.hunters[first->hunter], " there agrees with one of ",
      document.baseline, " in all of ", in_prose(shared), '.'));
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
  Document document;
  const GroupedRuns grouped(runs, choose_baseline(runs, manifest, baseline, document.warnings));
  document.kind = "chases";
  document.subtitle = subtitle_of(runs);
  document.baseline = grouped.baseline;
  document.rows = runs.rows;
  warn_of_unpaired(runs, grouped.overall, document);
  if (runs.unmeasured > 0) {
    document.warnings.push_back(
        concat("The times per move and the shares of late moves leave out ",
               counted(runs.unmeasured, "chase"),
               " that crashed or passed the timeout, which may flatter the hunters at fault."));
  }
  std::vector<Table> times = move_time_tables(grouped);
  times.insert(times.begin(), overrun_table(grouped, manifest));
  std::vector<Table> outcomes = outcome_tables(grouped);
  for (Table& table : failure_tables(runs, document)) outcomes.push_back(std::move(table));
  const double floor_ns = manifest["clock"]["floor_ns"].number();
  document.menus = chase_menus(grouped);
  std::vector<Section>& sections = document.sections;
  sections.push_back({"Summary", chase_verdicts(grouped), {}, summary_tables(grouped)});
  sections.push_back(ranking_section(grouped));
  sections.push_back(captures_section(grouped));
  sections.push_back(comparisons_section(grouped));
  sections.push_back({"Time per move", {}, move_time_figures(grouped, floor_ns), std::move(times)});
  sections.push_back({.title = "Outcomes", .tables = std::move(outcomes)});
  sections.push_back({.title = "Databases", .tables = {database_table(manifest)}});
  return document;
}

}  // namespace chase::report
