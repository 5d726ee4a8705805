#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scenarios/report/document.h"

namespace chase::report {

/// The report on a CSV file of chases or of scenes. A runs.csv is read with the manifest.json
/// beside it, if there is one. `baseline` is a hunter or a variant, or empty for the default.
/// `metrics` are columns to compare by, besides the usual ones.
Document make_report(const std::filesystem::path& csv, const std::string& baseline,
                     const std::vector<std::string>& metrics = {});

}  // namespace chase::report
