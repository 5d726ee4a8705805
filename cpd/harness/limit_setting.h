#pragma once

#include "cpd/harness/limit.h"
#include "cpd/harness/parameters.h"
#include "cpd/harness/setting.h"

// The keys `limit` and `overrun`, as every kind of scene has them.
namespace chase {

/// Throws what Setting::fail() throws.
Limit read_limit(const Setting& setting);

Parameter limit_parameter();
Parameter overrun_parameter();

Limit limit_from(const Arguments& arguments);
Overrun overrun_from(const Arguments& arguments);

}  // namespace chase
