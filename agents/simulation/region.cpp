#include "agents/simulation/region.h"

#include <utility>

#include "agents/world/shapes_file.h"

namespace chase::agents {
namespace {

Vec2 along_line(const Polygon& points, float share) {
  float left = 0;
  for (std::size_t i = 1; i < points.size(); ++i) left += distance(points[i - 1], points[i]);
  left *= share;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vec2 leg = points[i] - points[i - 1];
    if (left < length(leg)) return points[i - 1] + unit(leg) * left;
    left -= length(leg);
  }
  return points.back();
}

Vec2 in_lattice(const Box& box, std::size_t index, std::size_t count) {
  const auto all = static_cast<float>(count);
  const float rows =
      std::clamp(std::round(std::sqrt(all * box.size().y / box.size().x)), 1.0F, all);
  const float columns = std::ceil(all / rows);
  const float column = std::floor(static_cast<float>(index) / rows);
  const float row = static_cast<float>(index) - column * rows;
  return box.low +
         Vec2{box.size().x * (column + 0.5F) / columns, box.size().y * (row + 0.5F) / rows};
}

// A wall on one storey must not send an agent to the next. With no `z`, a hill may do.
std::optional<Place> locate_near(const World& world, Vec2 point, float z, const Setting& region) {
  const std::optional<Place> place = world.locate(point, z);
  if (!place || !world.has_storeys()) return place;
  const float gap = std::abs(world.height_at(*place) - z);
  const WorldPlan& plan = world.plan();
  const bool is_table = region.type() == Setting::Type::table;
  const bool names_z = is_table ? region.find("z") != nullptr : region.children().size() == 3;
  const bool may_be_hill = place->surface == 0 || !plan.meshes.empty();
  const bool near = names_z ? gap <= plan.headroom / 2 : may_be_hill || gap < plan.headroom;
  return near ? place : std::nullopt;
}

}  // namespace

Region::Region(const Setting& setting) : source_(std::make_shared<const Setting>(setting)) {
  if (setting.type() == Setting::Type::table) {
    read_table(setting);
  } else if (setting.type() == Setting::Type::text) {
    form_ = setting.choice<Form>({{"anywhere", Form::anywhere}});
  } else {
    form_ = Form::points;
    const Vec3 point = setting.children().size() == 3 ? read_point_with_height(setting)
                                                      : lifted(read_point(setting), 0);
    points_ = {point.plan()};
    z_ = point.z;
  }
}

void Region::read_table(const Setting& table) {
  table.allow_only({"box", "disc", "polygon", "points", "line", "circle", "grid", "turn", "z"});
  const Setting& shape =
      one_of(table, {"box", "disc", "polygon", "points", "line", "circle", "grid"});
  z_ = real_or(table, "z", 0);
  turn_ = radians(real_or(table, "turn", 0, -360, 360));
  if (table.find("turn") != nullptr && shape.key() != "circle") {
    table.at("turn").fail("only a circle has a turn");
  }
  if (shape.key() == "points" || shape.key() == "line") {
    form_ = shape.key() == "line" ? Form::line : Form::points;
    points_ = read_points(shape, form_ == Form::line ? 2 : 1);
  } else if (shape.key() == "circle") {
    const std::vector<float> numbers = read_numbers(shape, 3, "[x, y, radius]");
    form_ = Form::circle;
    points_ = {{numbers[0], numbers[1]}};
    radius_ = numbers[2];
  } else if (shape.key() == "grid") {
    form_ = Form::grid;
    points_ = read_box(shape);
  } else {
    form_ = Form::area;
    points_ = read_outline(table);
  }
}

Parameter Region::parameter(std::string name, std::string help, bool required) {
  return Parameter::value(
      std::move(name), std::move(help), "REGION",
      [](const Setting& setting) { static_cast<void>(Region(setting)); }, required);
}

bool Region::contains(Vec2 point) const {
  return form_ == Form::anywhere || (form_ == Form::area && agents::contains(points_, point));
}

Vec2 Region::pattern_point(std::size_t index, std::size_t count) const {
  const auto number = static_cast<float>(index);
  const auto all = static_cast<float>(count);
  if (form_ == Form::line) return along_line(points_, count > 1 ? number / (all - 1) : 0.5F);
  if (form_ == Form::grid) return in_lattice(bounds_of(points_), index, count);
  if (form_ == Form::circle)
    return points_[0] + direction(turn_ + 2 * kPi * number / all) * radius_;
  return points_[index % points_.size()];
}

std::optional<Place> Region::draw(const Roadmap& roadmap, float radius, Random& random) const {
  const World& world = roadmap.world();
  if (form_ == Form::anywhere) {
    const std::optional<Place> place = world.random_place(radius, random);
    const NodeId node = place ? roadmap.attach(*place, radius) : kNoNode;
    return node != kNoNode && roadmap.connected(node, roadmap.main_node()) ? place : std::nullopt;
  }
  const Vec2 point = random_in(bounds_of(points_), random);
  const std::optional<Place> place =
      contains(point) ? locate_near(world, point, z_, *source_) : std::nullopt;
  return place && world.fits(*place, radius) ? place : std::nullopt;
}

std::optional<Place> Region::find(const Roadmap& roadmap, std::size_t index, std::size_t count,
                                  float radius, Random& random) const {
  if (is_area()) {
    const int tries = form_ == Form::anywhere ? 200 : 20'000;
    for (int attempt = 0; attempt < tries; ++attempt) {
      if (const std::optional<Place> place = draw(roadmap, radius, random)) return place;
    }
    return std::nullopt;
  }
  const World& world = roadmap.world();
  const std::optional<Place> place = locate_near(world, pattern_point(index, count), z_, *source_);
  return place && world.fits(*place, radius * (1 - World::kSkin)) ? place : std::nullopt;
}

Place Region::place(const Roadmap& roadmap, std::size_t index, std::size_t count, float radius,
                    Random& random) const {
  if (const std::optional<Place> place = find(roadmap, index, count, radius, random)) return *place;
  if (is_area()) {
    source_->fail(
        concat(source_->key(), ": walls leave no room here for an agent of radius ", radius));
  }
  const Vec2 point = pattern_point(index, count);
  source_->fail(
      concat(source_->key(), ": an agent of radius ", radius, " at [", point.x, ", ", point.y,
             "] would be ",
             roadmap.world().bounds().contains(point) ? "inside a wall" : "outside the world"));
}

}  // namespace chase::agents
