#pragma once

#include <filesystem>

#include "scenarios/report/document.h"

// A folder holds one report, whole. Files that no report wrote are left alone. Every failure is an
// IoError.
namespace chase::report {

/// Replaces the folder's report by report.html, tables/ and figures/, and gives the page's path.
/// After a failure or a kill, the folder holds the old report or the new one.
std::filesystem::path write_report(const Document& document, const std::filesystem::path& folder);

/// Removes the folder's report, if it has one.
void remove_report(const std::filesystem::path& folder);

}  // namespace chase::report
