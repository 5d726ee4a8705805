#pragma once

#include <algorithm>
#include <cstdint>

#include "agents/roadmap/navigator.h"

// How all that lead agents along paths test a straight way.
namespace chase::agents {

/// Lines are tested with this much of a body, or one that leans on a wall would have none.
inline constexpr float kSlimBody = 0.9F;

/// Where any progress will do, this much of a body must get through; the rest slides past.
inline constexpr float kThinBody = 0.25F;

/// For a goal that has no way to it.
inline constexpr std::uint16_t kStepsBetweenRetries = 50;

/// The body with which to test a straight way that should keep `margin` from walls, or as much of
/// that as both of its ends do.
inline float body_with_margin(const WallGrid& walls, Vec2 from, Vec2 to, float radius,
                              float margin) {
  if (margin == 0) return radius * kSlimBody;
  return std::max(walls.clearance(to, walls.clearance(from, radius + margin)), radius) * kSlimBody;
}

/// Whether a short cut would take a group through a zone that it avoids.
inline bool trespasses(const Steering& steering, Vec2 from, Vec2 to) {
  return std::ranges::any_of(steering.shunned,
                             [&](const Polygon& zone) { return overlaps(zone, from, to); });
}

}  // namespace chase::agents
