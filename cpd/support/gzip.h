#pragma once

#include "cpd/support/input_file.h"

namespace chase {

/// Road networks and traces pack about fivefold; a bomb a thousandfold.
inline constexpr std::uint64_t kBestGzipRatio = 100;

/// A gzip file's content; any other input as it is. Reading it throws InputError for damage, and
/// once the content is `allowance` bytes beyond kBestGzipRatio times the file.
Input gunzip(Input input, std::uint64_t allowance = 16 * kMiB);

}  // namespace chase
