#pragma once

#include "agents/crowds/surroundings.h"

namespace chase::agents {

/// Each allows the velocities v with dot(normal, v) >= least. Normals have length 1.
struct HalfPlanes {
  static constexpr std::size_t kMost =
      3 * Surroundings::kMostOthers + Surroundings::kMostWalls + kLanes;
  using Column = std::array<float, kMost + kLanes>;

  std::size_t count = 0;
  std::size_t hard = 0;  ///< The first so many never give way to the rest.
  Column x{};
  Column y{};
  Column least{};

  Vec2 normal(std::size_t i) const { return {x[i], y[i]}; }
  float violation(std::size_t i, Vec2 velocity) const {
    return least[i] - dot(normal(i), velocity);
  }

  void set(std::size_t i, Vec2 normal, float bound) {
    x[i] = normal.x;
    y[i] = normal.y;
    least[i] = bound;
  }
  void add(Vec2 normal, float bound) { set(count++, normal, bound); }
};

/// The allowed velocity within `max_speed` that is nearest to `preferred`. If there is none, the
/// one that keeps the hard half-planes and violates the worst of the others least. Should the hard
/// ones clash too, they are soft from the first that cannot be kept.
Vec2 best_velocity(const HalfPlanes& planes, Vec2 preferred, float max_speed, HalfPlanes& scratch);

}  // namespace chase::agents
