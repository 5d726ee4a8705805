#pragma once

#include <cstddef>
#include <string_view>

#include "cpd/support/error.h"

namespace chase {

/// Of brackets within one another, and of the parts of a dotted key.
inline constexpr std::size_t kDeepestNesting = 32;

/// How much a text holds.
struct Extent {
  std::size_t keys = 0;    ///< Of TOML: each part of a key or of a table's header.
  std::size_t values = 0;  ///< Within brackets.
};

/// Looks over TOML or JSON before a library parses it, since the libraries take memory and stack
/// for whatever they are given. Throws InputError past kDeepestNesting; `start` is the text's first
/// line. Any other fault is left for the parser to word.
Extent check_nesting(Location start, std::string_view text);

}  // namespace chase
