#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "agents/world/surface.h"

namespace chase::agents {

class Occluders;

/// A point on a surface. In a flat world the surface is always 0.
struct Place {
  Vec2 at{};
  SurfaceId surface = 0;

  friend bool operator==(Place, Place) = default;
};

/// Where agents can stand, walk and see. It never changes, and all of it is thread-safe.
class World {
 public:
  /// Of a settled plan, as it stands at `time`.
  explicit World(std::shared_ptr<const WorldPlan> plan, float time = 0);

  const WorldPlan& plan() const { return *plan_; }
  std::span<const Surface> surfaces() const { return surfaces_; }
  bool has_storeys() const { return surfaces_.size() > 1; }
  const WallGrid& walls(SurfaceId surface = 0) const { return surfaces_[surface].walls; }
  const Box& bounds() const { return bounds_; }
  float area() const { return area_; }
  float height_at(Place place) const { return surfaces_[place.surface].height_at(place.at); }

  /// The length in x of a periodic world, else 0.
  float period() const { return period_; }

  /// The shortest vector between two points, which in a periodic world may pass the seam.
  Vec2 offset(Vec2 from, Vec2 to) const {
    Vec2 span = to - from;
    if (period_ > 0) span.x -= period_ * std::round(span.x / period_);
    return span;
  }

  /// Whether a disc here is on its surface, and touches no wall.
  bool fits(Place place, float radius) const;

  /// The same for a body, which may be as deep in a wall as slide() leaves it.
  bool holds(Place place, float radius) const { return fits(place, radius * (1 - 2 * kSkin)); }

  /// The place at a point, on the surface whose height there is nearest to `z`.
  std::optional<Place> locate(Vec2 point, float z = 0) const;

  /// A place where a disc fits, evenly over all surfaces; none if many tries find none.
  std::optional<Place> random_place(float radius, Random& random) const;

  /// Where a disc ends that goes straight to `to`, through any portals; none if it meets a wall.
  std::optional<Place> walk(Place from, Vec2 to, float radius) const;

  bool clear(Place from, Place to, float radius) const {
    if (!has_storeys()) return walls().clear(from.at, to.at, radius);
    const std::optional<Place> end = walk(from, to.at, radius);
    return end && end->surface == to.surface;
  }

  /// How far a disc gets on the straight way to `to`, to within a 64th of it.
  Place advance(Place from, Vec2 to, float radius) const;

  /// Takes a step, or as much of it as sliding along walls allows. The disc moves no farther than
  /// the step is long, and sinks no more than kSkin of its radius into a wall.
  Place slide(Place from, Vec2 step, float radius) const;
  static constexpr float kSkin = 0.02F;

  /// Whether terrain, a floor, a wall or an obstacle is between two points above the surfaces.
  bool hides(Vec3 from, Vec3 to) const;

 private:
  std::shared_ptr<const WorldPlan> plan_;
  std::vector<Surface> surfaces_;
  std::shared_ptr<const Occluders> occluders_;
  Box bounds_;
  float area_ = 0;
  float period_ = 0;
};

}  // namespace chase::agents
