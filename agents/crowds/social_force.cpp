#include "agents/crowds/avoider.h"

namespace chase::agents {
namespace {

// What lies outside a field of view of 200 degrees counts half.
constexpr float kCosineOfView = -0.173648F;
constexpr float kWeightBehind = 0.5F;

// Of the speed that an agent likes.
constexpr float kStill = 0.25F;

// Of the radius. No distance counts as less.
constexpr float kClosest = 0.1F;

// The model has no bodies. Distances are shifted by what a body differs from the radius that the
// forces suit, so that a lorry repels from its side and not from its middle.
class SocialForce final : public Avoider {
 public:
  SocialForce(const Horizons& horizons, const SocialForces& forces)
      : horizons_(horizons), forces_(forces) {}

  float wall_range(float /*max_speed*/) const override { return 6 * forces_.wall_falloff; }

  Vec2 choose(const Surroundings& around, Random& /*random*/) override {
    const float step = horizons_.step * around.hold;
    const float relaxation = std::max(forces_.relaxation, step);
    // A boid's own forces count in full, or it could never press on against these.
    Vec2 force = around.has_inertia
                     ? (around.preferred - around.velocity) / step
                     : (around.preferred - around.velocity) / relaxation + from_walls(around);
    const Vec2 heading = unit(around.preferred);
    // One who would stand lets others stand by it, or a crowd at rest would spread for ever.
    const float eagerness =
        heading == Vec2{} ? 0 : std::min(length(around.preferred) / around.speed, 1.0F);
    for (std::size_t i = 0; i < around.count; ++i) {
      const bool seen = dot(heading, unit(around.offset_of(i))) >= kCosineOfView;
      const bool still = length_squared(around.velocity_of(i)) < square(kStill * around.speed);
      const bool inside = i < around.solid && length_squared(around.offset_of(i)) <
                                                  square(kOverlapping * around.touch[i]);
      force +=
          from_other(around, i) * ((seen ? 1 : kWeightBehind) * (still && !inside ? eagerness : 1));
    }
    const Vec2 change = capped(force * step, around.max_change);
    return capped(stopped(around, around.velocity + change), around.max_speed);
  }

 private:
  // Forces alone would let a crowd press an agent through what does not give way.
  Vec2 stopped(const Surroundings& around, Vec2 velocity) const {
    for (std::size_t i = 0; i < around.solid; ++i) {
      if (around.share[i] < 1) continue;
      const Vec2 toward = unit(around.offset_of(i));
      const float gap = length(around.offset_of(i)) - around.touch[i];
      const float excess = dot(velocity - around.velocity_of(i), toward) - gap / horizons_.step;
      velocity -= toward * std::max(excess, 0.0F);
    }
    return velocity;
  }

  // Down the slope of V exp(-b / sigma). b is the half-width of the ellipse through the agent whose
  // foci are where the other is, and where it will be.
  Vec2 from_other(const Surroundings& around, std::size_t i) const {
    const Vec2 away = -unit(around.offset_of(i));
    const float closest = kClosest * forces_.radius;
    const float near =
        std::max(length(around.offset_of(i)) - around.touch[i] + 2 * forces_.radius, closest);
    const Vec2 stride = around.velocity_of(i) * horizons_.others;
    const Vec2 from_ahead = away * near - stride;
    const float sum = near + length(from_ahead);
    const float b = std::sqrt(std::max(square(sum) - length_squared(stride), square(closest))) / 2;
    const float slope = forces_.repulsion / forces_.falloff * std::exp(-b / forces_.falloff);
    return (away + unit(from_ahead)) * (slope * sum / (4 * b));
  }

  // Only the nearest point on each side repels, or a wall would be the stronger for being cut into
  // pieces. Walls steer and never brake, or the jambs of a narrow door would outweigh any pull.
  Vec2 from_walls(const Surroundings& around) const {
    Vec2 force;
    Vec2 first;
    for (int side = 0; side < 2; ++side) {
      Vec2 nearest{kInfinity, 0};
      for (const NearWall& wall : around.walls()) {
        if (dot(wall.nearest, first) <= 0 && length_squared(wall.nearest) < length_squared(nearest))
          nearest = wall.nearest;
      }
      if (nearest.x == kInfinity) break;
      const float distance = std::max(length(nearest) - around.radius, 0.0F) + forces_.radius;
      force -= unit(nearest) * (forces_.wall_repulsion / forces_.wall_falloff *
                                std::exp(-distance / forces_.wall_falloff));
      first = nearest;
    }
    const Vec2 heading = unit(around.preferred);
    return heading == Vec2{} ? Vec2{} : force - heading * std::min(dot(force, heading), 0.0F);
  }

  Horizons horizons_;
  SocialForces forces_;
};

}  // namespace

std::unique_ptr<Avoider> make_social_force(const Horizons& horizons, const SocialForces& forces) {
  return std::make_unique<SocialForce>(horizons, forces);
}

}  // namespace chase::agents
