#pragma once

#include "scenarios/results/statistics.h"

// The terms of statistics that every part of a report uses.
namespace chase::report {

using experiments::Estimate;  // NOLINT(misc-unused-using-decls)
using experiments::kNone;     // NOLINT(misc-unused-using-decls)
using experiments::quotient;  // NOLINT(misc-unused-using-decls)

}  // namespace chase::report
