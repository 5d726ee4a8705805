#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "cpd/support/line_reader.h"

namespace chase::mts {

/// Checks a file's "version 1" line, and gives `read` the fields of each later line, in lower case.
/// Blanks, commas and semicolons part fields, and '#' starts a comment. `kind` names the file in
/// errors.
void read_records(
    Input input, std::string_view kind,
    const std::function<void(std::span<const std::string_view>, const LineReader&)>& read);

}  // namespace chase::mts
