#pragma once

#include <cstdint>
#include <string>

#include "cpd/support/text.h"

namespace chase {

/// What every stored format says of a file from a later release.
inline std::string newer_version(auto found, std::int64_t newest) {
  return concat("version ", found, " is newer than this Chase, which reads up to ", newest,
                "; upgrade Chase");
}

}  // namespace chase
