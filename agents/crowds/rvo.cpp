#include <vector>

#include "agents/crowds/avoider.h"

namespace chase::agents {
namespace {

// Loops over the samples have no branches, so that the compiler makes vector code of them.
class SampledRvo final : public Avoider {
 public:
  SampledRvo(const Horizons& horizons, std::uint32_t samples, float caution)
      : horizons_(horizons), caution_(caution), x_(samples), y_(samples), danger_(samples) {
    // A sunflower's seeds cover a disc evenly at any count.
    constexpr float kGoldenAngle = 2.399963F;
    for (std::uint32_t i = 0; i < samples; ++i) {
      const auto number = static_cast<float>(i);
      pattern_.push_back(direction(number * kGoldenAngle) *
                         std::sqrt((number + 1) / static_cast<float>(samples)));
    }
  }

  float wall_range(float max_speed) const override { return max_speed * horizons_.walls; }

  Vec2 choose(const Surroundings& around, Random& random) override {
    draw_samples(around, random);
    for (std::size_t i = 0; i < around.count; ++i) {
      // With a share of a half, this is the paper's 2v' - v_A - v_B.
      const float gain = 1 / around.share[i];
      const Vec2 shift = around.velocity * (1 - gain) - around.velocity_of(i);
      meet_disc(around.offset_of(i), around.touch[i], gain, shift, horizons_.others);
    }
    for (const NearWall& wall : around.walls()) meet_wall(wall, around.radius);
    return least_penalty(around.preferred);
  }

 private:
  void draw_samples(const Surroundings& around, Random& random) {
    const bool sluggish = around.max_change < around.max_speed;
    const Vec2 middle = sluggish ? around.velocity : Vec2{};
    const Vec2 turn = random_direction(random) * std::min(around.max_change, around.max_speed);
    const auto put = [&](std::size_t i, Vec2 sample) {
      sample = around.velocity + capped(sample - around.velocity, around.max_change);
      sample = capped(sample, around.max_speed);
      x_[i] = sample.x;
      y_[i] = sample.y;
    };
    for (std::size_t i = 0; i < pattern_.size(); ++i) put(i, middle + rotated(pattern_[i], turn));
    put(0, around.preferred);
    put(1, around.velocity);
    put(2, {});
    std::ranges::fill(danger_, 0.0F);
  }

  // A sample v moves at gain * v + shift relative to the disc.
  void meet_disc(Vec2 offset, float touch, float gain, Vec2 shift, float horizon) {
    const float distance = length(offset);
    const float room = square(distance) - square(touch);
    const Vec2 toward = unit(offset);
    // Bodies that touch have no time left. The danger is then in how fast they close.
    const float parting = (touch - distance) / horizons_.step;
    const float per_speed = 1 / (kSkin * touch);
    const float least = 1 / horizon;
    for (std::size_t i = 0; i < danger_.size(); ++i) {
      const Vec2 relative = Vec2{x_[i], y_[i]} * gain + shift;
      const float closing = dot(relative, toward);
      const float discriminant = square(closing * distance) - length_squared(relative) * room;
      const float per_time = (closing * distance + std::sqrt(std::abs(discriminant))) /
                             std::max(room, 2 * kSkin * square(touch));
      const float apart = discriminant > 0 && closing > 0 && per_time > least ? per_time : 0;
      danger_[i] = std::max(danger_[i], room > 0 ? apart : (closing + parting) * per_speed);
    }
  }

  // A wall, grown by the radius, is a strip with a disc at each end.
  void meet_wall(const NearWall& wall, float radius) {
    meet_disc(wall.from, radius, 1, {}, horizons_.walls);
    meet_disc(wall.to, radius, 1, {}, horizons_.walls);
    const Vec2 along = unit(wall.to - wall.from);
    const Vec2 toward = -left_of(along);
    const float gap = std::max(dot(wall.from, toward) - radius, kSkin * radius);
    const float begin = dot(wall.from, along);
    const float end = dot(wall.to, along);
    const float least = 1 / horizons_.walls;
    for (std::size_t i = 0; i < danger_.size(); ++i) {
      const Vec2 sample{x_[i], y_[i]};
      const float per_time = dot(sample, toward) / gap;
      const float sideways = dot(sample, along);
      const float hit = sideways > begin * per_time && sideways < end * per_time ? per_time : 0;
      danger_[i] = std::max(danger_[i], hit > least ? hit : 0);
    }
  }

  Vec2 least_penalty(Vec2 preferred) {
    for (std::size_t i = 0; i < danger_.size(); ++i) {
      danger_[i] = caution_ * danger_[i] + distance({x_[i], y_[i]}, preferred);
    }
    const std::size_t best = std::ranges::min_element(danger_) - danger_.begin();
    return {x_[best], y_[best]};
  }

  // No gap counts as less than this share of the radii, which keeps every danger finite.
  static constexpr float kSkin = 0.05F;

  Horizons horizons_;
  float caution_;
  std::vector<Vec2> pattern_;
  std::vector<float> x_;
  std::vector<float> y_;
  std::vector<float> danger_;  // one over the time to the first collision
};

}  // namespace

std::unique_ptr<Avoider> make_rvo(const Horizons& horizons, std::uint32_t samples, float caution) {
  return std::make_unique<SampledRvo>(horizons, samples, caution);
}

}  // namespace chase::agents
