#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cpd/support/progress.h"
#include "scenarios/report/figure.h"
#include "scenarios/report/report.h"
#include "scenarios/report/table.h"
#include "scenarios/report/trials.h"

namespace chase::report {

struct Paragraph {
  std::string text;
  Scope scope{};
  std::string verdict{};  ///< A sentence that stands out before the text, without its full stop.
  std::string subject{};  ///< The setting, place and limits that it speaks of.
};

struct Section {
  std::string title;
  std::vector<Paragraph> paragraphs{};
  std::vector<Figure> figures{};
  std::vector<Table> tables{};
  Scope scope{};
};

/// All that a report says, in no format yet. Its first section has the verdicts and the summary.
struct Document : Report {
  std::string title;
  std::string subtitle;
  std::vector<Menu> menus;
  std::vector<Section> sections;
};

/// `places` are the columns of their words, but for the last, which is the cause.
Table failure_table(const Failures& failures, std::vector<Column> places);
std::size_t failed_runs(const Failures& failures);

inline bool has_file(const Figure& figure) { return !figure.name.empty(); }

/// Relative to the report's folder.
inline std::string file_of(const Figure& figure) { return "figures/" + figure.name + ".svg"; }
inline std::string file_of(const Table& table, const char* extension) {
  return "tables/" + table.name + extension;
}

/// The report on a CSV file of chases or of scenes. A runs.csv is read with the manifest.json
/// beside it, if there is one. `baseline` is a hunter or a variant, or empty for the default.
/// `metrics` are columns to compare by, besides the usual ones.
Document make_document(const std::filesystem::path& csv, const std::string& baseline,
                       const std::vector<std::string>& metrics = {}, const Progress& progress = {});

/// One self-contained page of under 5 MB. What does not fit is left to the files beside it.
std::string page_html(const Document& document);

}  // namespace chase::report
