#pragma once

#include <span>
#include <vector>

#include "agents/crowds/perception.h"

namespace chase::agents {

/// The share of a wish that a velocity lacks, from 0 to 1.
inline float shortfall(Vec2 wish, Vec2 velocity) {
  const float wished = length_squared(wish);
  return wished > 1e-6F ? std::clamp(1 - dot(velocity, wish) / wished, 0.0F, 1.0F) : 0;
}

/// The most by which a wish is turned, in radians.
struct Swerves {
  float jitter = 0;
  float sidestep = 0;
  float whim = 0;
};

/// Symmetry is what deadlocks, so every wish trembles. One who is held up passes those who come
/// the other way on the right, and one who is stuck tries a whim for a while, which breaks arches.
/// Different agents may be served at once.
class Impatience {
 public:
  Impatience(const Swerves& swerves, AgentId agents, float dt)
      : swerves_(swerves), dt_(dt), frustrations_(agents), whims_(agents) {}

  /// The wish, turned. `perception` has just added the agent's neighbours.
  Vec2 swerve(Agents& agents, AgentId id, Vec2 wish, const Perception& perception) {
    Random& random = agents.random[id];
    float angle = swerves_.jitter * uniform(random, -1, 1);
    if (const float weight = square(frustrations_[id]); weight >= kCalm) {
      if (uniform(random) * kPatience < dt_) whims_[id] = uniform(random, -1, 1);
      angle -= perception.opposed(id, agents.chosen[id]) ? swerves_.sidestep * weight : 0;
      angle += swerves_.whim * whims_[id] * square(weight);
    }
    return rotated(wish, std::abs(angle) < kSmallAngle ? Vec2{1 - square(angle) / 2, angle}
                                                       : direction(angle));
  }

  /// Takes in what an agent got of its wish in this step.
  void note(AgentId id, Vec2 wish, Vec2 velocity) {
    frustrations_[id] +=
        (shortfall(wish, velocity) - frustrations_[id]) * std::min(dt_ / kPatience, 1.0F);
  }

  /// For each agent, the share of its wished speed that it has lately lacked.
  std::span<const float> frustrations() const { return frustrations_; }

 private:
  static constexpr float kPatience = 1;
  static constexpr float kCalm = 0.02F;
  static constexpr float kSmallAngle = 0.05F;

  Swerves swerves_;
  float dt_;
  std::vector<float> frustrations_;
  std::vector<float> whims_;
};

}  // namespace chase::agents
