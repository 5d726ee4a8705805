#include "scenarios/report/document.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cpd/support/text.h"
#include "scenarios/report/chase_report.h"
#include "scenarios/report/scene_report.h"

namespace chase::report {
namespace {

namespace fs = std::filesystem;

Document analyse(const fs::path& path, const Manifest& manifest, const std::string& baseline,
                 const std::vector<std::string>& metrics, const Progress& progress) {
  CsvReader csv(path, progress);
  const auto checked = [&](auto runs) {
    if (runs.rows == 0) csv.fail("there are no runs below the header");
    return runs;
  };
  if (csv.find("scene") && !(csv.find("hunter") && csv.find("map"))) {
    return scene_document(checked(read_scene_runs(csv, manifest, metrics)), manifest, baseline);
  }
  Document document =
      chase_document(checked(read_chase_runs(csv, manifest, metrics)), manifest, baseline);
  if (!manifest["figures"].items().empty()) {
    document.warnings.emplace_back(
        "The suite's figures are left out: they draw scenes, not chases.");
  }
  return document;
}

// Runs of consecutive seeds are shortened: "1 to 100, 200".
std::string seeds_text(const std::vector<std::string>& seeds) {
  const auto follows = [&](std::size_t i) {
    const auto before = parse_number<std::uint64_t>(seeds[i - 1]);
    return before && std::to_string(*before + 1) == seeds[i];
  };
  std::string text;
  for (std::size_t first = 0, end = 1; first < seeds.size(); first = end++) {
    while (end < seeds.size() && follows(end)) ++end;
    text += concat(first == 0 ? "" : ", ", seeds[first]);
    if (end > first + 1) text += concat(" to ", seeds[end - 1]);
  }
  return text;
}

// None if they differ only in what they measured, such as the clock's floor.
std::set<std::string> unlike_machines(const Manifest& manifest) {
  std::set<std::string> machines;
  for (const Manifest& one : manifest["machines"].items()) {
    machines.insert(concat(one["cpu"].text(), "; ", one["system"].text(), "; ",
                           one["compiler"].text(), "; ", one["clock"]["name"].text()));
  }
  if (machines.size() == 1) machines.clear();
  return machines;
}

// A row for each item of the list that has the table's name.
Table listed(const Manifest& manifest, Table table) {
  for (const Manifest& item : manifest[table.name].items())
    table.rows.push_back({item[table.columns[0].key].text(), item[table.columns[1].key].text()});
  return table;
}

Section provenance(const Manifest& manifest, const std::set<std::string>& machines) {
  using enum Format;
  const double floor = manifest["clock"]["floor_ns"].number();
  Table facts{
      "provenance", "Build and machine", "", {{"item", "Item", text}, {"value", "Value", text}}};
  const auto add = [&](const std::string& item, const std::string& value) {
    if (!value.empty()) facts.rows.push_back({item, value});
  };
  for (const char* item : {"Suite", "Profile", "Chase", "Compiler", "System", "CPU"})
    add(item, manifest[lower_case(item)].text());
  add("Clock", manifest["clock"]["name"].text());
  add("Clock's floor", std::isnan(floor) ? "" : concat(floor, " ns"));
  for (const char* item : {"Workers", "Ranks"}) add(item, manifest[lower_case(item)].spelt());
  add("Seeds", seeds_text(manifest["seeds"].texts()));
  for (const char* item : {"Timeout", "Fingerprint"}) add(item, manifest[lower_case(item)].spelt());
  for (const std::string& machine : machines) add("Machine", machine);
  Table inputs = listed(
      manifest, {"inputs", "Inputs", "", {{"path", "Path", text}, {"sha256", "SHA-256", text}}});
  inputs.shown = Table::Shown::folded;
  const Table skipped{
      "skipped", "Skipped", "", {{"name", "Name", text}, {"reason", "Reason", text}}};
  return {.title = "Provenance", .tables = {listed(manifest, skipped), facts, inputs}};
}

// Hunters that did not run back to back may have met the machine in different states.
void mark_separate_runs(Document& document, const Manifest& manifest) {
  const std::vector<Manifest> batches = manifest["batches"].items();
  if (batches.size() < 2) return;
  std::string mark = "Times come from separate runs of the sweep:";
  for (const Manifest& batch : batches) mark += fmt::format(" {};", fmt::join(batch.texts(), ", "));
  mark.back() = '.';
  document.warnings.push_back(mark + " Only hunters of one run were timed back to back.");
  const auto is_time = [](const Column& column) {
    return column.format == Format::nanoseconds || column.key.ends_with("time_ratio");
  };
  for (Section& section : document.sections) {
    for (Table& table : section.tables) {
      if (std::ranges::none_of(table.columns, is_time)) continue;
      table.caption += concat(table.caption.empty() ? "" : " ", mark);
    }
  }
}

// What the reader must know before trusting any figure.
std::vector<std::string> caveats(const Document& document, const Manifest& manifest,
                                 std::size_t machines) {
  constexpr std::size_t kMostNames = 8;
  std::vector<std::string> texts;
  if (!document.complete)
    texts.emplace_back("The sweep has not finished: these are its runs so far.");
  if (machines > 0) {
    texts.push_back(
        concat("The runs come from ", machines, " unlike machines, whose times are pooled here."));
  }
  if (document.failures > 0) {
    texts.push_back(concat(counted(document.failures, "run"),
                           " failed; the table of failures has the causes."));
  }
  const std::vector<Manifest> skipped = manifest["skipped"].items();
  std::string names;
  for (std::size_t i = 0; i < std::min(skipped.size(), kMostNames); ++i) {
    names += concat(i == 0 ? "" : ", ", skipped[i]["name"].text());
  }
  if (skipped.size() > kMostNames) names += concat(" and ", skipped.size() - kMostNames, " more");
  if (!names.empty()) texts.push_back(concat("Skipped: ", names, '.'));
  return texts;
}

// A name that any file system and LaTeX take.
std::string file_stem(std::string_view wish) {
  constexpr std::size_t kLongest = 100;
  std::string stem;
  for (const char letter : lower_case(wish.substr(0, kLongest))) {
    const bool plain =
        (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
    if (plain || (!stem.empty() && stem.back() != '-')) stem += plain ? letter : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "unnamed" : stem;
}

void name_files(Document& document) {
  const auto rename = [](std::string& name, std::set<std::string>& taken) {
    const std::string stem = name = file_stem(name);
    for (int copy = 2; !taken.insert(name).second; ++copy) name = concat(stem, '-', copy);
  };
  std::set<std::string> tables;
  std::set<std::string> figures;
  for (Section& section : document.sections) {
    for (Table& table : section.tables) rename(table.name, tables);
    for (Figure& figure : section.figures) {
      if (has_file(figure)) rename(figure.name, figures);
    }
  }
}

Section notes(const Manifest& manifest) {
  Section section{"Notes"};
  for (const std::string& note : manifest["notes"].texts()) section.paragraphs.push_back({note});
  return section;
}

std::vector<std::string> opening_verdicts(const Section& summary) {
  std::vector<std::string> sentences;
  for (const auto& [text, scope, verdict, subject] : summary.paragraphs) {
    if (!scope.shown_at_first()) continue;
    sentences.emplace_back(trim(concat(subject, subject.empty() ? "" : ": ", verdict, ". ", text)));
  }
  return sentences;
}

}  // namespace

Table failure_table(const Failures& failures, std::vector<Column> places) {
  Table table{"failures", "Failures", "The line is that of the first such run in the CSV file.",
              std::move(places)};
  table.columns.insert(table.columns.end(), {{"runs", "Runs", Format::count},
                                             {"line", "Line", Format::count},
                                             {"failure", "Cause", Format::text}});
  for (const auto& [words, runs] : failures) {
    std::vector<Cell>& row = table.rows.emplace_back(words.begin(), words.end() - 1);
    row.insert(row.end(), {runs.first, runs.second, words.back()});
  }
  return table;
}

std::size_t failed_runs(const Failures& failures) {
  std::size_t count = 0;
  for (const auto& [words, runs] : failures) count += runs.first;
  return count;
}

Document make_document(const fs::path& csv, const std::string& baseline,
                       const std::vector<std::string>& metrics, const Progress& progress) {
  if (csv.filename() == "runs.csv" && !fs::exists(csv) &&
      fs::exists(csv.parent_path() / "journal")) {
    throw InputError({csv.parent_path().string()},
                     "this sweep has not finished; its command, without --shard, finishes it");
  }
  const fs::path beside = csv.parent_path() / "manifest.json";
  const bool described = csv.filename() == "runs.csv" && fs::exists(beside);
  const Manifest manifest = described ? Manifest::read(beside) : Manifest{};

  Document document = analyse(csv, manifest, baseline, metrics, progress);
  document.title = manifest["title"].text();
  if (document.title.empty()) document.title = "Report on " + csv.filename().string();
  document.complete = manifest["complete"].flag(true);
  mark_separate_runs(document, manifest);
  const std::set<std::string> machines = unlike_machines(manifest);
  const std::vector<std::string> first = caveats(document, manifest, machines.size());
  document.warnings.insert(document.warnings.begin(), first.begin(), first.end());
  document.verdicts = opening_verdicts(document.sections.front());
  document.sections.insert(document.sections.begin() + 1, notes(manifest));
  document.sections.push_back(provenance(manifest, machines));
  name_files(document);
  return document;
}

}  // namespace chase::report
