#include "agents/world/shapes_file.h"

#include <algorithm>
#include <utility>

#include "agents/world/overlay.h"

namespace chase::agents {
namespace {

constexpr int kDiscCorners = 24;
constexpr std::size_t kMostPoints = 10'000;

Polygon read_disc(const Setting& disc) {
  const std::vector<float> numbers = read_numbers(disc, 3, "[x, y, radius]");
  if (numbers[2] < kShortest) disc.fail("a disc's radius must be positive");
  return regular_polygon({numbers[0], numbers[1]}, numbers[2], kDiscCorners);
}

// In double precision, in which a sliver still has some width.
bool is_typed_in_a_line(const Setting& list) {
  const std::vector<Setting>& points = list.children();
  const auto from_first = [&](std::size_t i, std::size_t axis) {
    return points[i].children()[axis].number() - points[0].children()[axis].number();
  };
  double twice_area = 0;
  double span = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    twice_area +=
        std::abs(from_first(i - 1, 0) * from_first(i, 1) - from_first(i - 1, 1) * from_first(i, 0));
    span = std::max(span, std::hypot(from_first(i, 0), from_first(i, 1)));
  }
  return span >= kShortest && twice_area < 1e-12 * span * span;
}

}  // namespace

float read_real(const Setting& value, float least, float most) {
  // Rounded first, so that a bound is allowed as it is typed.
  const auto number = static_cast<float>(std::clamp(value.number(), -1e30, 1e30));
  if (number < least || number > most) {
    value.fail(concat(value.key(), " must be a number from ", least, " to ", most, ", not ",
                      value.spelling()));
  }
  return number;
}

float real_or(const Setting& table, std::string_view key, float fallback, float least, float most) {
  const Setting* value = table.find(key);
  return value != nullptr ? read_real(*value, least, most) : fallback;
}

std::vector<float> read_numbers(const Setting& list, std::size_t count, std::string_view form) {
  if (list.type() != Setting::Type::list || list.children().size() != count) {
    list.fail(concat(list.key(), ": expected ", form, ", but found ", quote(list.spelling())));
  }
  std::vector<float> numbers;
  for (const Setting& item : list.children()) numbers.push_back(read_real(item));
  return numbers;
}

Vec2 read_point(const Setting& point) {
  const std::vector<float> numbers = read_numbers(point, 2, "[x, y]");
  return {numbers[0], numbers[1]};
}

Vec3 read_point_with_height(const Setting& point) {
  const std::vector<float> numbers = read_numbers(point, 3, "[x, y, z]");
  return {numbers[0], numbers[1], numbers[2]};
}

std::vector<Vec2> read_points(const Setting& list, std::size_t fewest) {
  if (list.children().size() > kMostPoints) {
    list.fail(concat(list.key(), " may have at most ", kMostPoints, " points"));
  }
  std::vector<Vec2> points;
  for (const Setting* item : list.items()) points.push_back(read_point(*item));
  if (points.size() < fewest) {
    list.fail(concat(list.key(), " needs at least ", counted(fewest, "point")));
  }
  return points;
}

// crosses_itself() works out every crossing, of which there may be millions. Rounding does not make
// more of them than there are sides.
bool is_tangled(const Polygon& polygon) {
  std::vector<std::pair<Vec2, Vec2>> sides;  // each from its end of lesser x
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    auto& [left, right] = sides.emplace_back(polygon[i], polygon[(i + 1) % polygon.size()]);
    if (right.x < left.x) std::swap(left, right);
  }
  std::ranges::sort(sides, {}, [](const auto& side) { return side.first.x; });
  std::size_t crossings = 0;
  for (auto one = sides.begin(); one != sides.end() && crossings <= sides.size(); ++one) {
    for (auto other = one + 1; other != sides.end() && other->first.x < one->second.x; ++other) {
      crossings += segments_cross(one->first, one->second, other->first, other->second) ? 1 : 0;
    }
  }
  return crossings > sides.size() || crosses_itself(polygon);
}

Polygon read_polygon_or_sliver(const Setting& list) {
  Polygon polygon = read_points(list, 3);
  polygon.erase(std::ranges::unique(polygon).begin(), polygon.end());
  if (polygon.size() > 1 && polygon.front() == polygon.back()) polygon.pop_back();
  if (is_tangled(polygon)) list.fail("this polygon crosses itself");
  if (std::abs(signed_area(polygon)) < square(kShortest)) return {};
  if (signed_area(polygon) < 0) std::ranges::reverse(polygon);
  return polygon;
}

Polygon read_polygon(const Setting& list) {
  Polygon polygon = read_polygon_or_sliver(list);
  if (polygon.empty()) list.fail("this polygon has no area");
  return polygon;
}

Polygon read_box(const Setting& box) {
  const std::vector<float> ends = read_numbers(box, 4, "[x0, y0, x1, y1]");
  if (ends[0] == ends[2] || ends[1] == ends[3]) box.fail("this box has no area");
  return box_polygon(bounds_of(Polygon{{ends[0], ends[1]}, {ends[2], ends[3]}}));
}

const Setting& one_of(const Setting& table, std::initializer_list<std::string_view> keys) {
  const Setting* found = nullptr;
  std::string names;
  for (const std::string_view key : keys) {
    names += concat(names.empty() ? "" : ", ", key);
    const Setting* value = table.find(key);
    if (value == nullptr) continue;
    if (found != nullptr) value->fail(concat("give ", found->key(), " or ", key, ", not both"));
    found = value;
  }
  if (found == nullptr) table.fail(concat(table.key(), " needs one of ", names));
  return *found;
}

Polygon read_outline(const Setting& table) {
  const Setting& shape = one_of(table, {"polygon", "box", "disc"});
  if (shape.key() == "polygon") return read_polygon(shape);
  return shape.key() == "box" ? read_box(shape) : read_disc(shape);
}

Rings read_outline_or_sliver(const Setting& table) {
  const Setting& shape = one_of(table, {"polygon", "box", "disc"});
  if (shape.key() != "polygon") return {read_outline(table)};
  Polygon polygon = read_polygon_or_sliver(shape);
  if (!polygon.empty()) return {std::move(polygon)};
  if (is_typed_in_a_line(shape)) shape.fail("this polygon has no area");
  return {};
}

std::vector<const Setting*> tables_at(const Setting& table, std::string_view key,
                                      std::size_t most) {
  const Setting* list = table.find(key);
  if (list != nullptr && list->children().size() > most) {
    list->fail(concat(key, " may have at most ", most, " items"));
  }
  return list != nullptr ? list->items() : std::vector<const Setting*>{};
}

}  // namespace chase::agents
