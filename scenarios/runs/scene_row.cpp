#include "scenarios/runs/scene_row.h"

#include <cmath>

#include <fmt/core.h>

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
  using enum Field::Type;
  Row row{{"scene", text, run.scene},
          {"variant", text, run.variant},
          {"settings", text, run.settings},
          {"seed", whole, std::to_string(run.seed)},
          {"outcome", text, run.failure.empty() ? "finished" : "failed"},
          {"failure", text, run.failure},
          version_field()};
  for (std::size_t i = 0; i < names.size(); ++i) {
    row.push_back({names[i], number, i < values.size() ? metric_text(values[i]) : ""});
  }
  return row;
}

}  // namespace chase::experiments
