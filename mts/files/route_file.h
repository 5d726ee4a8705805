#pragma once

#include <cstdint>
#include <vector>

#include "cpd/grid/moves.h"
#include "cpd/support/input_file.h"

namespace chase::mts {

struct RouteStep {
  Move move;  ///< Move::none stays.
  std::uint32_t line;
};

/// The moves of a recorded prey. Throws InputError.
std::vector<RouteStep> parse_route(Input input);

}  // namespace chase::mts
