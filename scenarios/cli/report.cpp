#include <algorithm>

#include <nlohmann/json.hpp>

#include "scenarios/cli/commands.h"
#include "scenarios/report/publish.h"
#include "scenarios/report/wrapping.h"

namespace chase::cli {
namespace {

constexpr std::size_t kMostPrintedRows = 40;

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

void print_summary(const report::Table& table) {
  std::vector<std::size_t> columns = report::filled_columns(table);
  std::erase_if(columns, [&](std::size_t i) { return table.columns[i].key == "settings"; });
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
  const auto is_difference = [&](std::size_t i) {
    return table.columns[i].key.ends_with("_difference");
  };
  if (std::ranges::any_of(columns, is_difference)) {
    print(
        "Where values are 0 or negative, all pairs are compared by their mean difference (below 0 "
        "is\n"
        "better), and by the ratio of their sums, marked (sums).\n");
  }
  if (shown < table.rows.size()) print(concat("and ", table.rows.size() - shown, " more\n"));
}

void print_verdicts(const std::vector<std::string>& verdicts) {
  constexpr std::size_t kMostVerdicts = 6;
  constexpr double kColumns = 100;
  for (std::size_t i = 0; i < std::min(verdicts.size(), kMostVerdicts); ++i) {
    for (const std::string& line : report::wrapped(verdicts[i], kColumns, [](char) { return 1.0; }))
      print(line + '\n');
    print("\n");
  }
  if (verdicts.size() > kMostVerdicts)
    print(concat("The page has ", verdicts.size() - kMostVerdicts, " more like these.\n\n"));
}

void print_report(const ReportOptions& options, bool as_json) {
  const report::Document document = report::publish(options, terminal());
  if (as_json) return print_json(report::report_json(report_of(document)));
  print(document.subtitle + "\n\n");
  print_verdicts(document.verdicts);
  if (document.kind == "chases") {
    print(concat("Ratios are geometric means of paired ratios to ", document.baseline,
                 ", and lower is better. An uncaught chase\ncounts against its hunter, which makes "
                 "them bounds (>=, <=) or estimates (~). Means are over captures.\n\n"));
  }
  print_summary(document.sections.front().tables.front());
  print(concat("\nWrote ", document.page.string(), ", with tables/ and figures/ beside it.\n"));
}

struct ReportCommand final : Command {
  Syntax syntax() override {
    return {
        options::file("DIR", report.runs, ""),
        "Makes report.html, with SVG figures and tables in CSV and LaTeX, from DIR/runs.csv and\n"
        "DIR/manifest.json. DIR may also be a CSV file from 'chase run' or 'chase simulate'.",
        "chase run maps/rooms.map --instances 20 --limits 30us --csv runs.csv\n"
        "chase report runs.csv -o report --baseline iara",
        report::report_table(report) + options::Table{json_option()}};
  }

  ExitCode run(const options::Table& /*given*/) override {
    print_report(report, json);
    return ExitCode::done;
  }

  ReportOptions report;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }

void print_report_on(const std::filesystem::path& folder, bool as_json) {
  print_report({folder}, as_json);
}

}  // namespace chase::cli
