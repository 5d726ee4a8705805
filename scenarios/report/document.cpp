#include "scenarios/report/document.h"

#include <algorithm>

#include "cpd/support/text.h"
#include "scenarios/report/chase_report.h"
#include "scenarios/report/file_names.h"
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
  if (!manifest.figures.empty()) {
    document.warnings.emplace_back(
        "The suite's figures are left out: they draw scenes, not chases.");
  }
  return document;
}

Table text_table(Table table, const NamedTexts& rows) {
  for (Column& column : table.columns) column.format = Format::text;
  for (const auto& [name, text] : rows) table.rows.push_back({name, text});
  return table;
}

Section provenance(const Manifest& manifest) {
  NamedTexts facts = manifest.provenance;
  for (const std::string& machine : manifest.machines) facts.emplace_back("Machine", machine);
  return {.title = "Provenance",
          .tables = {
              text_table({"skipped", "Skipped", "", {{"name", "Name"}, {"reason", "Reason"}}},
                         manifest.skipped),
              text_table(
                  {"provenance", "Build and machine", "", {{"item", "Item"}, {"value", "Value"}}},
                  facts),
              text_table({.name = "inputs",
                          .title = "Inputs",
                          .columns = {{"path", "Path"}, {"sha256", "SHA-256"}},
                          .shown = Table::Shown::folded},
                         manifest.inputs)}};
}

// Hunters that did not run back to back may have met the machine in different states.
void mark_separate_runs(Document& document, const Manifest& manifest) {
  if (manifest.batches.size() < 2) return;
  std::string mark = "Times come from separate runs of the sweep:";
  for (const std::vector<std::string>& batch : manifest.batches) {
    for (const std::string& hunter : batch) {
      mark += concat(' ', hunter, &hunter == &batch.back() ? ";" : ",");
    }
  }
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
std::vector<std::string> caveats(const Document& document, const Manifest& manifest) {
  constexpr std::size_t kMostNames = 8;
  std::vector<std::string> texts;
  if (!manifest.complete)
    texts.emplace_back("The sweep has not finished: these are its runs so far.");
  if (!manifest.machines.empty()) {
    texts.push_back(concat("The runs come from ", manifest.machines.size(),
                           " unlike machines, whose times are pooled here."));
  }
  if (document.failed > 0) {
    texts.push_back(
        concat(counted(document.failed, "run"), " failed; the table of failures has the causes."));
  }
  std::string names;
  for (std::size_t i = 0; i < std::min(manifest.skipped.size(), kMostNames); ++i) {
    names += concat(i == 0 ? "" : ", ", manifest.skipped[i].first);
  }
  if (manifest.skipped.size() > kMostNames)
    names += concat(" and ", manifest.skipped.size() - kMostNames, " more");
  if (!names.empty()) texts.push_back(concat("Skipped: ", names, '.'));
  return texts;
}

}  // namespace

Document make_document(const fs::path& csv, const std::string& baseline,
                       const std::vector<std::string>& metrics, const Progress& progress) {
  if (csv.filename() == "runs.csv" && !fs::exists(csv) &&
      fs::exists(csv.parent_path() / "journal")) {
    throw InputError({csv.parent_path().string()},
                     "this sweep has not finished; its command, without --shard, finishes it");
  }
  const fs::path beside = csv.parent_path() / "manifest.json";
  const bool described = csv.filename() == "runs.csv" && fs::exists(beside);
  const Manifest manifest = described ? read_manifest(beside) : Manifest{};

  Document document = analyse(csv, manifest, baseline, metrics, progress);
  document.title = manifest.title.empty() ? "Report on " + csv.filename().string() : manifest.title;
  document.complete = manifest.complete;
  mark_separate_runs(document, manifest);
  const std::vector<std::string> first = caveats(document, manifest);
  document.warnings.insert(document.warnings.begin(), first.begin(), first.end());
  document.sections.insert(document.sections.begin() + 1, {"Notes", manifest.notes});
  document.sections.push_back(provenance(manifest));
  name_files(document);
  return document;
}

}  // namespace chase::report
