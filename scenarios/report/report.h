#pragma once

#include <filesystem>
#include <string>

#include "scenarios/report/document.h"

namespace chase::report {

/// The report on a CSV file of chases or of scenes. A runs.csv is read with the manifest.json
/// beside it, if there is one. `baseline` is a hunter or a variant, or empty for the default.
Document make_report(const std::filesystem::path& csv, const std::string& baseline);

}  // namespace chase::report
