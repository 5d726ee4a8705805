#include "scenarios/report/report.h"

#include <nlohmann/json.hpp>

#include "scenarios/files/cache_folder.h"
#include "scenarios/files/file_kind.h"
#include "scenarios/files/output_files.h"
#include "scenarios/options/common.h"
#include "scenarios/report/folder.h"
#include "scenarios/report/own_files.h"
#include "scenarios/report/publish.h"
#include "scenarios/results/row_collector.h"

namespace chase {
namespace report {
namespace {

experiments::OutputClaim claim_page(const std::filesystem::path& csv,
                                    const std::filesystem::path& folder) {
  std::error_code absent;
  if (!exists(csv, absent)) return {};  // the report will say so, and should make no folder
  if (!folder.empty()) experiments::make_folder(folder);
  return experiments::OutputClaim(folder / kPageFile);
}

}  // namespace

options::Table report_table(ReportOptions& report) {
  using namespace options;
  return {
      text("baseline", report.baseline, "NAME",
           "the hunter or variant that the others are compared with (default: the suite's, else "
           "mtscopa, else the first)"),
      text("metric", report.metric, "NAME",
           "also compare by this numeric column, such as expansions or path_cost; may be repeated")
          .repeated(),
      output_option(report.output, "the folder to write to (default: that of the runs)",
                    Option::Kind::folder)};
}

Document publish(ReportOptions options, const Observer& observer) {
  report_table(options).check();
  expect_kind(options.runs, experiments::FileKind::rows);
  std::error_code absent;
  const auto csv = is_directory(options.runs, absent) ? options.runs / "runs.csv" : options.runs;
  const auto folder = options.output.empty() ? csv.parent_path() : options.output;
  const experiments::OutputClaim claim = claim_page(csv, folder);
  Document document =
      make_document(csv, options.baseline, options.metric, observer.progress_of("reading"));
  document.page = write_report(document, folder);
  for (const std::string& warning : document.warnings) observer.warning(warning);
  return document;
}

Report report_of(const Document& document) {
  Report report = document;
  for (const Section& section : document.sections) {
    for (const Figure& figure : section.figures) {
      if (has_file(figure)) report.figures.push_back(report.page.parent_path() / file_of(figure));
    }
    for (const Table& table : section.tables) report.tables[table.name] = result_table(table);
  }
  return report;
}

nlohmann::ordered_json report_json(const Report& report) {
  using Object = nlohmann::ordered_json;
  Object tables = Object::object();
  for (const auto& [name, table] : report.tables) tables[name] = experiments::rows_json(table);
  return {{"kind", report.kind},
          {"rows", report.rows},
          {"failures", report.failures},
          {"complete", report.complete},
          {"baseline", report.baseline.empty() ? Object() : Object(report.baseline)},
          {"warnings", report.warnings},
          {"verdicts", report.verdicts},
          {"page", report.page},
          {"figures", report.figures},
          {"tables", tables}};
}

}  // namespace report

Report make_report(const ReportOptions& options, const Observer& observer) {
  return report::report_of(report::publish(options, observer));
}

}  // namespace chase
