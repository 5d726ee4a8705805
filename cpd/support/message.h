#pragma once

#include <string>

#include "cpd/support/error.h"

namespace chase {

/// "FILE:LINE:COLUMN: TEXT", as compilers write it, without the parts that are not known.
std::string at(const Location& where, const std::string& text);

}  // namespace chase
