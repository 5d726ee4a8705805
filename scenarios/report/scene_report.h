#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scenarios/report/document.h"
#include "scenarios/report/scene_runs.h"

namespace chase::report {

/// `baseline` is a variant, or empty for each scene's first. One that no scene has is a
/// std::invalid_argument.
Document scene_document(const SceneRuns& runs, const Manifest& manifest,
                        const std::string& baseline);

/// One metric of a variant, less that of the baseline on the same seeds.
struct Contrast {
  bool is_tie() const {
    return !differences.empty() && std::ranges::count(differences, 0.0) == std::ssize(differences);
  }

  const Variant* variant;
  std::vector<double> differences{};  ///< None for the baseline itself.
  experiments::Difference mean{};
  double holm_p = kNone;
};

/// What a metric shows, for all the variants and for each. `contrasts` has one for each variant.
void add_scene_verdicts(const Scene& scene, const std::string& metric, const Variant& baseline,
                        std::span<const Contrast> contrasts, std::vector<Paragraph>& verdicts);

/// A panel for each metric, and in it a row for each variant. The first figure has the leading
/// metrics. The page shows a panel of the second when its metric is chosen.
std::vector<Figure> scene_figures(const Scene& scene);

/// Nothing if no run has what it asks for.
std::optional<Figure> requested_figure(const Scene& scene, const FigureRequest& request);

}  // namespace chase::report
