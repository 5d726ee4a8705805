#include "agents/world/world_plan.h"

#include "agents/world/cells.h"
#include "cpd/support/text.h"

namespace chase::agents {
namespace {

// Each fits the circle of radius 1.
Polygon unit_shape(Scatter::Shape shape) {
  constexpr float kOut = 0.7F;
  constexpr float kIn = 0.35F;
  switch (shape) {
    case Scatter::Shape::triangle:
      return regular_polygon({}, 1, 3);
    case Scatter::Shape::square:
      return regular_polygon({}, 1, 4);
    case Scatter::Shape::disc:
      return regular_polygon({}, 1, 12);
    case Scatter::Shape::bar:
      return box_polygon({{-0.97F, -0.2F}, {0.97F, 0.2F}});
    case Scatter::Shape::ell:
      return {{-kOut, -kOut}, {kOut, -kOut}, {kOut, -kIn},
              {-kIn, -kIn},   {-kIn, kOut},  {-kOut, kOut}};
    case Scatter::Shape::cup:
      break;
  }
  return {{-kOut, -kOut}, {kOut, -kOut}, {kOut, kOut}, {kIn, kOut},
          {kIn, -kIn},    {-kIn, -kIn},  {-kIn, kOut}, {-kOut, kOut}};
}

struct Disc {
  Vec2 middle;
  float radius;
};

// Each disc is listed in all the cells that its box touches.
class PlacedDiscs {
 public:
  PlacedDiscs(const Box& box, std::size_t most)
      : cells_(Cells::about(box, most)), by_cell_(cells_.count()) {}

  std::size_t size() const { return size_; }

  void add(Disc disc) {
    any_cell_under(disc.middle, disc.radius, [&](std::size_t cell) {
      by_cell_[cell].push_back(disc);
      return false;
    });
    ++size_;
  }

  bool crowd(Disc disc, float gap) const {
    const auto too_near = [&](Disc other) {
      return distance(other.middle, disc.middle) < other.radius + disc.radius + gap;
    };
    return any_cell_under(disc.middle, disc.radius + gap, [&](std::size_t cell) {
      return std::ranges::any_of(by_cell_[cell], too_near);
    });
  }

 private:
  template <class Test>
  bool any_cell_under(Vec2 middle, float radius, Test test) const {
    return cells_.along(middle, middle, radius, [&](std::size_t first, std::size_t last) {
      while (first <= last && !test(first)) ++first;
      return first <= last;
    });
  }

  Cells cells_;
  std::vector<std::vector<Disc>> by_cell_;
  std::size_t size_ = 0;
};

Disc find_room(const Scatter& scatter, const Box& box, const PlacedDiscs& taken, Random& random) {
  constexpr int kTries = 10'000;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const float radius = uniform(random, scatter.least_size, scatter.most_size) / 2;
    const Box inner = box.grown(-radius - scatter.gap);
    const Disc disc{random_in(inner, random), radius};
    const auto touches = [&](const Polygon& area) {
      return distance_to_area(area, disc.middle) < radius;
    };
    if (inner.contains(disc.middle) && !taken.crowd(disc, scatter.gap) &&
        std::ranges::none_of(scatter.keep_clear, touches)) {
      return disc;
    }
  }
  throw InputError(scatter.location, concat("there is no room for more than ", taken.size(),
                                            " obstacles; lower count, size or gap"));
}

void scatter_obstacles(WorldPlan& plan, const Box& box, Random& random) {
  std::size_t count = 0;
  for (const Scatter& scatter : plan.scatters) count += scatter.count;
  PlacedDiscs taken(box, count);
  for (const Scatter& scatter : plan.scatters) {
    for (std::uint32_t i = 0; i < scatter.count; ++i) {
      const Disc disc = find_room(scatter, box, taken, random);
      taken.add(disc);
      Polygon outline = unit_shape(scatter.shapes[i % scatter.shapes.size()]);
      const Vec2 turn = random_direction(random);
      for (Vec2& corner : outline) corner = disc.middle + rotated(corner, turn) * disc.radius;
      plan.obstacles.push_back({.outline = std::move(outline), .height = scatter.height});
    }
  }
}

}  // namespace

Vec2 Mover::position_at(float time) const {
  const auto corner = [&](std::size_t i) { return path[i % path.size()]; };
  float lap = 0;
  for (std::size_t i = 0; i < path.size(); ++i) lap += distance(corner(i), corner(i + 1));
  float left = lap > 0 ? std::fmod(time * speed, lap) : 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Vec2 leg = corner(i + 1) - corner(i);
    if (left < length(leg)) return corner(i) + unit(leg) * left;
    left -= length(leg);
  }
  return path.front();
}

WorldPlan settle(WorldPlan plan, std::uint64_t seed) {
  Random random(seed);
  Box box;
  for (const Polygon& ring : plan.ground) {
    for (const Vec2 corner : ring) box.include(corner);
  }
  if (plan.hills) plan.terrain = make_hills(box, *plan.hills, random);
  if (!plan.scatters.empty()) scatter_obstacles(plan, box, random);
  plan.hills.reset();
  plan.scatters.clear();
  return plan;
}

}  // namespace chase::agents
