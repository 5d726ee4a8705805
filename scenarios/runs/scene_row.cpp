#include "scenarios/runs/scene_row.h"

#include <cmath>

#include <fmt/format.h>

namespace chase::experiments {
namespace {

// Scenes work in single precision, so more digits would be noise. Counts keep all of theirs.
std::string metric_text(double value) {
  if (!std::isfinite(value)) return "";
  return std::trunc(value) == value ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", value);
}

}  // namespace

Row scene_row(const SceneRun& run, std::span<const std::string> names,
              std::span<const double> values) {
  Row row{{"scene", run.scene},
          {"variant", run.variant},
          {"settings", run.settings},
          {"seed", run.seed},
          {"outcome", run.failure.empty() ? "finished" : "failed"},
          {"failure", run.failure},
          {kVersionColumn, kCsvVersion}};
  for (std::size_t i = 0; i < names.size(); ++i) {
    row.emplace_back(names[i], Field::Type::number,
                     i < values.size() ? metric_text(values[i]) : "");
  }
  return row;
}

}  // namespace chase::experiments
