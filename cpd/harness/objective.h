#pragma once

#include <cstdint>
#include <string_view>

namespace chase {

/// How tasks are dealt out to agents.
enum class Objective : std::uint8_t {
  nearest,   ///< Each agent takes its nearest task, whatever the others take.
  total,     ///< One to one, with the least sum of distances.
  makespan,  ///< One to one, with the least longest distance, and then the least sum.
};

constexpr std::string_view name_of(Objective objective) {
  if (objective == Objective::nearest) return "nearest";
  return objective == Objective::total ? "total" : "makespan";
}

}  // namespace chase
