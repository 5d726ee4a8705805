#include "agents/world/polygon.h"

#include <polyclipping/clipper.hpp>

namespace chase::agents {
namespace {

// Clipper works in whole numbers, which is what makes it robust. A power of two loses least.
constexpr double kClipperScale = 8192;

ClipperLib::Paths to_paths(const Rings& rings) {
  ClipperLib::Paths paths;
  for (const Polygon& ring : rings) {
    ClipperLib::Path& path = paths.emplace_back();
    for (const Vec2 at : ring) {
      path.emplace_back(std::llround(at.x * kClipperScale), std::llround(at.y * kClipperScale));
    }
  }
  return paths;
}

Polygon to_polygon(const ClipperLib::Path& path) {
  const auto scaled = [](ClipperLib::cInt value) {
    return static_cast<float>(static_cast<double>(value) / kClipperScale);
  };
  Polygon polygon;
  for (const ClipperLib::IntPoint& at : path) polygon.push_back({scaled(at.X), scaled(at.Y)});
  return polygon;
}

}  // namespace

double signed_area(const Polygon& polygon) {
  double twice = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    const Vec2 a = polygon[i - 1] - polygon[0];
    const Vec2 b = polygon[i] - polygon[0];
    twice += double{a.x} * b.y - double{a.y} * b.x;
  }
  return twice / 2;
}

Box bounds_of(std::span<const Vec2> points) {
  Box box;
  for (const Vec2 point : points) box.include(point);
  return box;
}

bool contains(const Polygon& polygon, Vec2 point) {
  bool inside = false;
  for (std::size_t i = 0, before = polygon.size() - 1; i < polygon.size(); before = i++) {
    const Vec2 a = polygon[before];
    const Vec2 b = polygon[i];
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y)) {
      inside = !inside;
    }
  }
  return inside;
}

float distance_to_outline(const Polygon& polygon, Vec2 point) {
  float least = kInfinity;
  for (std::size_t i = 0, before = polygon.size() - 1; i < polygon.size(); before = i++) {
    const Vec2 nearest = nearest_on_segment(point, polygon[before], polygon[i]);
    least = std::min(least, length_squared(point - nearest));
  }
  return std::sqrt(least);
}

float distance_to_area(const Polygon& polygon, Vec2 point) {
  return contains(polygon, point) ? 0 : distance_to_outline(polygon, point);
}

bool overlaps(const Polygon& polygon, Vec2 from, Vec2 to) {
  for (std::size_t i = 0, before = polygon.size() - 1; i < polygon.size(); before = i++) {
    if (segments_cross(from, to, polygon[before], polygon[i])) return true;
  }
  return contains(polygon, (from + to) / 2);
}

bool crosses_itself(const Polygon& polygon) {
  // A polygon that crosses itself, even at a corner, winds round some part backward or twice. Its
  // signed area then differs from the area that it covers.
  const ClipperLib::Paths paths = to_paths({polygon});
  ClipperLib::Paths parts;
  ClipperLib::Clipper clipper;
  clipper.AddPaths(paths, ClipperLib::ptSubject, true);
  clipper.Execute(ClipperLib::ctUnion, parts, ClipperLib::pftNonZero, ClipperLib::pftNonZero);
  double covered = 0;
  for (const ClipperLib::Path& part : parts) covered += ClipperLib::Area(part);
  const double rounding = length(bounds_of(polygon).size()) * kClipperScale;
  return std::abs(covered - std::abs(ClipperLib::Area(paths.front()))) > rounding;
}

Polygon box_polygon(const Box& box) {
  return {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
}

Polygon regular_polygon(Vec2 middle, float radius, int corners) {
  Polygon polygon(corners);
  for (int i = 0; i < corners; ++i) {
    polygon[i] =
        middle + direction(2 * kPi * static_cast<float>(i) / static_cast<float>(corners)) * radius;
  }
  return polygon;
}

Polygon strip_polygon(Vec2 from, Vec2 to, float width) {
  const Vec2 side = left_of(unit(to - from)) * (width / 2);
  return {from - side, to - side, to + side, from + side};
}

Rings subtract(const Rings& area, const Rings& cuts) {
  ClipperLib::Clipper clipper;
  clipper.AddPaths(to_paths(area), ClipperLib::ptSubject, true);
  clipper.AddPaths(to_paths(cuts), ClipperLib::ptClip, true);
  ClipperLib::Paths paths;
  clipper.Execute(ClipperLib::ctDifference, paths, ClipperLib::pftNonZero, ClipperLib::pftNonZero);
  ClipperLib::CleanPolygons(paths);
  Rings rings;
  for (const ClipperLib::Path& path : paths) {
    if (path.size() >= 3) rings.push_back(to_polygon(path));
  }
  return rings;
}

}  // namespace chase::agents
