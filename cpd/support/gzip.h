#pragma once

#include "cpd/support/input_file.h"

namespace chase {

/// A gzip file's content; any other input as it is. Reading it throws InputError for damage, and
/// once the content is `allowance` bytes beyond any honest proportion to the file.
Input gunzip(Input input, std::uint64_t allowance = 16 * kMiB);

}  // namespace chase
