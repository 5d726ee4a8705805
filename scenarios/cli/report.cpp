#include "scenarios/report/report.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "scenarios/cli/commands.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/experiments/cache_folder.h"
#include "scenarios/experiments/file_kind.h"
#include "scenarios/report/file_names.h"
#include "scenarios/report/folder.h"

namespace chase::cli {
namespace {

namespace fs = std::filesystem;
using report::Document;
using report::Format;
using report::Table;

constexpr std::size_t kMostPrintedRows = 40;

Json cell_json(const report::Cell& cell, Format format) {
  const double value = cell.number.value;
  if (report::is_text(format)) return cell.text;
  if (!std::isfinite(value)) return nullptr;
  return format == Format::count && std::abs(value) < 0x1p63 ? Json(std::llround(value))
                                                             : Json(value);
}

Json table_json(const Table& table) {
  const Table flat = report::flattened(table);
  Json rows = Json::array();
  for (const auto& cells : flat.rows) {
    Json& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      row[flat.columns[i].key] = cell_json(cells[i], flat.columns[i].format);
    }
  }
  return rows;
}

Json report_json(const Document& document, const fs::path& page) {
  Json tables = Json::object();
  Json figures = Json::array();
  for (const report::Section& section : document.sections) {
    for (const Table& table : section.tables) tables[table.name] = table_json(table);
    for (const report::Figure& figure : section.figures) {
      figures.push_back((page.parent_path() / file_of(figure)).string());
    }
  }
  return {{"kind", document.kind},
          {"rows", document.rows},
          {"failures", document.failed},
          {"complete", document.complete},
          {"baseline", document.baseline.empty() ? Json() : Json(document.baseline)},
          {"warnings", document.warnings},
          {"page", page.string()},
          {"figures", figures},
          {"tables", tables}};
}

// print_table aligns by bytes, so the summary keeps to ASCII.
std::string plain(std::string text) {
  for (const auto& [sign, ascii] : {std::pair<std::string_view, std::string_view>{"µ", "u"},
                                    {"–", "-"},
                                    {"−", "-"},
                                    {"≥ ", ">="},
                                    {"≤ ", "<="},
                                    {"≈ ", "~"}}) {
    for (std::size_t at = 0; (at = text.find(sign)) != std::string::npos;)
      text.replace(at, sign.size(), ascii);
  }
  return text;
}

void print_summary(const Table& table) {
  std::vector<std::size_t> columns = report::filled_columns(table);
  std::erase_if(columns, [&](std::size_t i) {
    return table.columns[i].key == "settings" || table.columns[i].key == "uncaught";
  });
  const std::size_t shown = std::min(table.rows.size(), kMostPrintedRows);
  std::vector<std::vector<std::string>> rows(shown + 1);
  std::size_t text_columns = 0;
  for (const std::size_t i : columns) {
    const report::Column& column = table.columns[i];
    text_columns += report::is_text(column.format) ? 1 : 0;
    const bool leads = !column.key.starts_with("charged_");  // the page has the others' intervals
    rows[0].push_back(lower_case(column.title));
    for (std::size_t row = 0; row < shown; ++row) {
      const report::Cell& cell = table.rows[row][i];
      const std::string text =
          concat(cell_text(cell, column.format), ' ', leads ? interval_text(cell) : "");
      rows[row + 1].push_back(plain(std::string(trim(text))));
    }
  }
  print_table(rows, text_columns);
  if (shown < table.rows.size()) print(concat("and ", table.rows.size() - shown, " more\n"));
}

OutputClaim claim_page(const fs::path& csv, const fs::path& folder) {
  std::error_code absent;
  if (!fs::exists(csv, absent)) return {};  // the report will say so, and should make no folder
  if (!folder.empty()) experiments::make_folder(folder);
  return OutputClaim(folder / report::kPageFile);
}

}  // namespace

ExitCode report_command(const Words& words) {
  const auto line = CommandLine::parse(
      {"report",
       {"DIR"},
       "Makes report.html, with SVG figures and tables in CSV and LaTeX, from DIR/runs.csv and\n"
       "DIR/manifest.json. DIR may also be a CSV file from 'chase run' or 'chase simulate'.",
       "chase run maps/rooms.map --instances 20 --limits 30us --csv runs.csv\n"
       "chase report runs.csv -o report --baseline iara",
       {{"baseline", "NAME",
         "the hunter or variant that the others are compared with (default: the suite's, else "
         "mtscopa, else the first)"},
        {"metric", "NAME...",
         "also compare by this numeric column, such as expansions or path_cost"},
        {"output,o", "DIR", "the folder to write to (default: that of the runs)"},
        json_option()},
       [](std::string_view /*typed*/) { return Completions{Completions::Kind::files}; }},
      words);
  if (!line) return ExitCode::done;
  const fs::path input = line->operand(0);
  expect_kind(input, experiments::FileKind::rows);
  std::error_code absent;
  const fs::path csv = fs::is_directory(input, absent) ? input / "runs.csv" : input;
  const fs::path folder = line->has("output") ? fs::path(line->text("output")) : csv.parent_path();
  const OutputClaim claim = claim_page(csv, folder);
  const Document document =
      report::make_report(csv, line->text_or_empty("baseline"), line->all("metric"));
  const fs::path page = write_report(document, folder);

  for (const std::string& warning : document.warnings) warn(warning);
  if (line->has("json")) {
    print_json(report_json(document, page));
    return ExitCode::done;
  }
  const bool compared = document.kind == "chases";
  print(concat(document.subtitle,
               compared
                   ? concat("\nRatios are geometric means of paired ratios to ", document.baseline,
                            ". An uncaught chase counts against\nits hunter, which makes them "
                            "bounds (>=, <=; ~ if both missed). Means are over captures.")
                   : "",
               "\n\n"));
  print_summary(document.sections.front().tables.front());
  print(concat("\nWrote ", page.string(), ", with tables/ and figures/ beside it.\n"));
  return ExitCode::done;
}

}  // namespace chase::cli
