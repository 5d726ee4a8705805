#pragma once

#include <string>
#include <vector>

#include "scenarios/report/chase_groups.h"
#include "scenarios/report/document.h"

namespace chase::report {

/// `baseline` is a hunter, or empty for the default. An unknown one is a std::invalid_argument.
Document chase_document(const ChaseRuns& runs, const Manifest& manifest,
                        const std::string& baseline);

/// Each ratio against difficulty, as in the MtsCopa paper's Figures 1 and 2, for each setting and
/// each hunter but the baseline.
std::vector<Figure> ratio_figures(const ChaseRuns& runs, const Groups& by_domain,
                                  const std::string& baseline);

/// The distributions of time per move, for each setting.
std::vector<Figure> move_time_figures(const ChaseRuns& runs, const Groups& overall,
                                      double clock_floor_ns);

}  // namespace chase::report
