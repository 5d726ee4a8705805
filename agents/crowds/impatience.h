#pragma once

#include <span>
#include <vector>

#include "agents/crowds/perception.h"

namespace chase::agents {

/// The share of a preferred velocity that a velocity lacks, from 0 to 1.
inline float shortfall(Vec2 preferred, Vec2 velocity) {
  const float speed_squared = length_squared(preferred);
  return speed_squared > 1e-6F
             ? std::clamp(1 - dot(velocity, preferred) / speed_squared, 0.0F, 1.0F)
             : 0;
}

/// The most by which a preferred velocity is turned, in radians.
struct Swerves {
  float jitter = 0;
  float sidestep = 0;
  float random_turn = 0;
};

/// Symmetry is what deadlocks, so every preferred velocity gets some noise. One who is held up
/// passes those who come the other way on the right, and one who is stuck turns at random for a
/// while, which breaks arches. Different agents may be served at once.
class Impatience {
 public:
  /// `pace` is the length of a step, as a share of the time over which an agent remembers.
  Impatience(const Swerves& swerves, AgentId agents, float pace)
      : swerves_(swerves),
        pace_(std::min(pace, 1.0F)),
        frustrations_(agents),
        random_turns_(agents) {}

  /// The preferred velocity, turned. `perception` has just added the agent's neighbours.
  Vec2 swerve(Agents& agents, AgentId id, Vec2 preferred, const Perception& perception,
              const Surroundings& around) {
    Random& random = agents.random[id];
    float angle = swerves_.jitter * uniform(random, -1, 1);
    if (const float weight = square(frustrations_[id]); weight >= kCalm) {
      if (uniform(random) < pace_ * around.hold) random_turns_[id] = uniform(random, -1, 1);
      angle -= perception.opposed(agents.chosen[id], around) ? swerves_.sidestep * weight : 0;
      angle += swerves_.random_turn * random_turns_[id] * square(weight);
    }
    return rotated(preferred, std::abs(angle) < kSmallAngle ? Vec2{1 - square(angle) / 2, angle}
                                                            : direction(angle));
  }

  /// Takes in what an agent gets of its preferred velocity for so many steps.
  void note(AgentId id, Vec2 preferred, Vec2 velocity, std::uint32_t steps) {
    const float weight = std::min(pace_ * static_cast<float>(steps), 1.0F);
    frustrations_[id] += (shortfall(preferred, velocity) - frustrations_[id]) * weight;
  }

  /// For each agent, the share of its preferred speed that it has lately lacked.
  std::span<const float> frustrations() const { return frustrations_; }

  void renew(AgentId id) { renew_entries(id, frustrations_, random_turns_); }

 private:
  static constexpr float kCalm = 0.02F;
  static constexpr float kSmallAngle = 0.05F;

  Swerves swerves_;
  float pace_;
  std::vector<float> frustrations_;
  std::vector<float> random_turns_;
};

}  // namespace chase::agents
