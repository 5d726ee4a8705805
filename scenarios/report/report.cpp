#include "scenarios/report/report.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "scenarios/files/cache_folder.h"
#include "scenarios/files/file_kind.h"
#include "scenarios/files/output_files.h"
#include "scenarios/options/common.h"
#include "scenarios/report/file_names.h"
#include "scenarios/report/folder.h"
#include "scenarios/report/publish.h"
#include "scenarios/results/row_collector.h"

namespace chase {
namespace report {
namespace {

ResultTable::Column column_of(const Table& table, std::size_t i) {
  const Column& column = table.columns[i];
  ResultTable::Texts texts;
  ResultTable::Numbers numbers;
  for (const std::vector<Cell>& row : table.rows) {
    if (is_text(column.format)) texts.push_back(row[i].text);
    numbers.push_back(std::isfinite(row[i].number.value) ? row[i].number.value : NAN);
  }
  if (is_text(column.format)) return {column.key, texts};
  const auto is_no_count = [](double number) { return number < 0 || number >= 0x1p63; };
  if (column.format != Format::count || std::ranges::any_of(numbers, is_no_count))
    return {column.key, numbers};
  ResultTable::Wholes wholes(numbers.size());
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (!std::isnan(numbers[row])) wholes[row] = std::llround(numbers[row]);
  }
  return {column.key, wholes};
}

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

Publication publish(ReportOptions options, const Observer& observer) {
  report_table(options).check();
  expect_kind(options.runs, experiments::FileKind::rows);
  std::error_code absent;
  const auto csv = is_directory(options.runs, absent) ? options.runs / "runs.csv" : options.runs;
  const auto folder = options.output.empty() ? csv.parent_path() : options.output;
  const experiments::OutputClaim claim = claim_page(csv, folder);
  Publication publication{
      make_document(csv, options.baseline, options.metric, observer.progress_of("reading")), {}};
  publication.page = write_report(publication.document, folder);
  for (const std::string& warning : publication.document.warnings) observer.warning(warning);
  return publication;
}

Report report_of(const Publication& publication) {
  const auto& [document, page] = publication;
  Report report{document.kind,
                document.rows,
                document.failed,
                document.complete,
                document.baseline,
                document.warnings,
                page,
                {},
                {}};
  for (const Section& section : document.sections) {
    for (const Figure& figure : section.figures)
      report.figures.push_back(page.parent_path() / file_of(figure));
    for (const Table& table : section.tables) {
      const Table flat = flattened(table);
      std::vector<ResultTable::Column> columns;
      columns.reserve(flat.columns.size());
      for (std::size_t i = 0; i < flat.columns.size(); ++i) columns.push_back(column_of(flat, i));
      report.tables[table.name] = ResultTable(std::move(columns));
    }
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
          {"page", report.page},
          {"figures", report.figures},
          {"tables", tables}};
}

}  // namespace report

Report make_report(const ReportOptions& options, const Observer& observer) {
  return report::report_of(report::publish(options, observer));
}

}  // namespace chase
