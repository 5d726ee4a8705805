#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "scenarios/observer.h"
#include "scenarios/results/result_table.h"

namespace chase {

/// Each field is the option of `chase report` of that name; see docs/reference/reports.md.
struct ReportOptions {
  std::filesystem::path runs{};  ///< A sweep's folder, or a CSV file.
  std::string baseline{};
  std::vector<std::string> metric{};
  std::filesystem::path output{};
};

/// What `chase report --json` prints.
struct Report {
  std::string kind;  ///< "chases" or "scenes".
  std::size_t rows = 0;
  std::size_t failures = 0;
  bool complete = true;
  std::string baseline;  ///< Empty if there is none.
  std::vector<std::string> warnings;
  std::filesystem::path page;
  std::vector<std::filesystem::path> figures;
  std::map<std::string, ResultTable> tables;
  std::vector<std::string> verdicts;  ///< The sentences that the page opens with.
};

/// Writes the page, the tables and the figures, as `chase report` does. Throws
/// std::invalid_argument for a bad option, InputError for a bad file, and IoError.
Report make_report(const ReportOptions& options, const Observer& observer = {});

}  // namespace chase
