#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "agents/world/vec.h"

namespace chase::agents {

/// Of the distance at which two bodies touch. Less is an overlap that no step has caused, which the
/// backstop leaves to the avoider.
inline constexpr float kOverlapping = 0.99F;

inline constexpr std::size_t kMostNeighbours = 64;

/// Entries past the last of an array, so that a vector load may run over.
inline constexpr std::size_t kLanes = 8;

/// A disc to keep clear of: an agent, a mover or a proxy.
struct Other {
  Vec2 offset;  ///< From the agent that avoids it.
  Vec2 velocity;
  float radius;
  float share;  ///< Of the work of avoiding, what falls to that agent: a half, or all.
};

/// Relative to the agent.
struct NearWall {
  Vec2 from;
  Vec2 to;
  Vec2 nearest;
};

/// All that an avoider knows of one agent. Whatever finds no room is left to the loop's own checks.
struct Surroundings {
  static constexpr std::size_t kMostOthers = 2 * kMostNeighbours;
  static constexpr std::size_t kMostWalls = 48;
  using Column = std::array<float, kMostOthers + kLanes>;

  Vec2 preferred{};
  Vec2 velocity{};
  float radius = 0;
  float speed = 0;  ///< The one that it likes.
  float max_speed = 0;
  float max_change = kInfinity;  ///< Of the velocity, in one step.
  float foresight = 1;           ///< The share of its horizon that it looks ahead; ORCA only.
  float hold = 1;                ///< The steps for which it may keep its choice.
  bool has_inertia = false;      ///< `preferred` is as Behaviour::has_inertia() says.

  // The others, as columns for vector code. The first `solid` cannot be walked through.
  std::size_t count = 0;
  std::size_t solid = 0;
  Column x{};
  Column y{};
  Column vx{};
  Column vy{};
  Column touch{};  ///< The distance at which the two bodies meet.
  Column share{};

  std::size_t wall_count = 0;
  std::array<NearWall, kMostWalls> near_walls{};

  Vec2 offset_of(std::size_t i) const { return {x[i], y[i]}; }
  Vec2 velocity_of(std::size_t i) const { return {vx[i], vy[i]}; }
  std::span<const NearWall> walls() const { return {near_walls.data(), wall_count}; }

  void add(const Other& other) {
    if (count == kMostOthers) return;
    const std::size_t i = count++;
    x[i] = other.offset.x;
    y[i] = other.offset.y;
    vx[i] = other.velocity.x;
    vy[i] = other.velocity.y;
    touch[i] = radius + other.radius;
    share[i] = other.share;
  }

  void add(const NearWall& wall) {
    if (wall_count < kMostWalls) near_walls[wall_count++] = wall;
  }
};

}  // namespace chase::agents
