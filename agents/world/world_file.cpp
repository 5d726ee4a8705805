#include "agents/world/world_file.h"

#include <utility>

#include "agents/world/mesh_file.h"
#include "agents/world/overlay.h"
#include "agents/world/scene_tables.h"
#include "agents/world/shapes_file.h"
#include "cpd/grid/map_file.h"

namespace chase::agents {
namespace {

constexpr std::int64_t kMostObstacles = 100'000;
constexpr std::size_t kMostCorners = 4'000'000;
constexpr std::size_t kMostStairSteps = 100'000;

// What a few lines of a file can multiply, counted before it is made.
class Tally {
 public:
  Tally(std::size_t most, std::string_view things) : most_(most), things_(things) {}

  void add(const Setting& source, std::size_t more) {
    count_ += more;
    if (count_ > most_) source.fail(concat("a world may have at most ", most_, ' ', things_));
  }

 private:
  std::size_t count_ = 0;
  std::size_t most_;
  std::string_view things_;
};

// "[least, most]", or one number for both.
std::pair<float, float> read_range(const Setting& range) {
  const std::vector<const Setting*> ends = range.items();
  if (ends.empty() || ends.size() > 2) range.fail(range.key() + " must be [least, most]");
  const float least = read_real(*ends.front(), kShortest);
  return {least, read_real(*ends.back(), least)};
}

void read_ground(const Setting& table, WorldPlan& plan) {
  const std::initializer_list<std::string_view> keys{"size", "boundary", "map"};
  if (std::ranges::none_of(keys, [&](std::string_view key) { return table.find(key); }) &&
      (table.find("floor") != nullptr || table.find("mesh") != nullptr)) {
    return;
  }
  const Setting& ground = one_of(table, keys);
  if (ground.key() == "size") {
    const Vec2 size = read_point(ground);
    if (std::min(size.x, size.y) < kShortest) ground.fail("size must be positive");
    plan.ground = {box_polygon({{}, size})};
  } else if (ground.key() == "boundary") {
    plan.ground = {read_polygon(ground)};
  } else {
    const Setting* passable = table.find("passable");
    plan.map = std::make_shared<const Map>(
        read_map(ground.path(), {.passable = passable != nullptr ? passable->text() : ""}));
    plan.files.push_back(ground.path());
    const auto side = static_cast<float>(std::max(plan.map->width(), plan.map->height()));
    plan.cell_size = real_or(table, "cell_size", 1, kShortest, kFarthest / side);
    plan.ground = outline_map(*plan.map, plan.cell_size);
    if (plan.ground.empty()) ground.fail("this map has no passable cell");
  }
}

Terrain read_heights(const Setting& rows, const Rings& ground) {
  Terrain terrain;
  for (const Polygon& ring : ground) {
    for (const Vec2 corner : ring) terrain.box.include(corner);
  }
  for (const Setting* row : rows.items()) {
    const auto columns = static_cast<std::uint32_t>(row->items().size());
    if (terrain.rows++ == 0) terrain.columns = columns;
    if (columns != terrain.columns) {
      row->fail(concat("this row has ", counted(columns, "height"), ", but the first has ",
                       terrain.columns));
    }
    for (const Setting* height : row->items()) terrain.heights.push_back(read_real(*height));
  }
  if (terrain.rows < 2 || terrain.columns < 2) rows.fail("heights needs two rows of two at least");
  return terrain;
}

void read_terrain(const Setting& table, WorldPlan& plan) {
  allow_keys_of("[world.terrain]", table);
  const Setting& source = one_of(table, {"heights", "hills"});
  if (source.key() == "heights") {
    table.allow_only({"heights"});
    plan.terrain = read_heights(source, plan.ground);
    return;
  }
  const auto [least, most] = read_range(table.at("radius"));
  plan.hills = Hills{static_cast<std::uint32_t>(source.whole(1, 10'000)),
                     read_real(table.at("height"), 0), least, most};
}

Rings read_obstacle_outlines(const Setting& table, float scale) {
  const Setting& shape = one_of(table, {"polygon", "box", "disc", "line"});
  if (shape.key() != "line") return read_outline_or_sliver(table);
  const std::vector<Vec2> points = read_points(shape, 2);
  const float thickness = real_or(table, "thickness", 0.2F * scale, kShortest);
  Rings strips;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (points[i] == points[i - 1]) continue;
    // Longer by half its thickness at a bend, which closes the corner.
    const Vec2 cap = unit(points[i] - points[i - 1]) * (thickness / 2);
    strips.push_back(strip_polygon(i > 1 ? points[i - 1] - cap : points[i - 1],
                                   i + 1 < points.size() ? points[i] + cap : points[i], thickness));
  }
  if (strips.empty()) shape.fail("this line has no length");
  return strips;
}

std::vector<Vec2> read_shifts(const Setting& table) {
  const Setting* repeat = table.find("repeat");
  if (repeat == nullptr) return {Vec2{}};
  read_numbers(*repeat, 2, "[columns, rows]");
  const std::int64_t columns = repeat->children()[0].whole(1, kMostObstacles);
  const std::int64_t rows = repeat->children()[1].whole(1, kMostObstacles / columns);
  const Vec2 pitch = read_point(table.at("pitch"));
  std::vector<Vec2> shifts;
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      shifts.push_back({pitch.x * static_cast<float>(column), pitch.y * static_cast<float>(row)});
    }
  }
  return shifts;
}

void read_obstacles(const Setting& table, Tally& count, Tally& corners, WorldPlan& plan) {
  allow_keys_of("[[world.obstacle]]", table);
  Obstacle obstacle{.base = real_or(table, "z", 0),
                    .height = real_or(table, "height", kInfinity, kShortest),
                    .appears = real_or(table, "appears", 0, 0),
                    .table = plan.obstacle_tables++};
  obstacle.vanishes = real_or(table, "vanishes", kInfinity, obstacle.appears);
  const Rings outlines = read_obstacle_outlines(table, plan.scale);
  const std::vector<Vec2> shifts = read_shifts(table);
  count.add(table, shifts.size() * outlines.size());
  for (const Polygon& outline : outlines) corners.add(table, shifts.size() * outline.size());
  for (const Vec2 shift : shifts) {
    for (const Polygon& outline : outlines) {
      obstacle.outline = outline;
      for (Vec2& corner : obstacle.outline) corner += shift;
      plan.obstacles.push_back(obstacle);
    }
  }
}

Scatter read_scatter(const Setting& table) {
  using enum Scatter::Shape;
  allow_keys_of("[[world.scatter]]", table);
  const auto [least, most] = read_range(table.at("size"));
  Scatter scatter{.count = static_cast<std::uint32_t>(table.at("count").whole(0, kMostObstacles)),
                  .least_size = least,
                  .most_size = most,
                  .gap = real_or(table, "gap", 0, 0),
                  .height = real_or(table, "height", kInfinity, kShortest),
                  .location = table.location()};
  for (const Setting* shape : tables_at(table, "shapes")) {
    scatter.shapes.push_back(shape->choice<Scatter::Shape>({{"triangle", triangle},
                                                            {"square", square},
                                                            {"disc", disc},
                                                            {"bar", bar},
                                                            {"ell", ell},
                                                            {"cup", cup}}));
  }
  if (scatter.shapes.empty()) scatter.shapes = {triangle, square, disc, bar, ell, cup};
  for (const Setting* clear : tables_at(table, "keep_clear")) {
    clear->allow_only({"polygon", "box", "disc"});
    scatter.keep_clear.push_back(read_outline(*clear));
  }
  return scatter;
}

Floor read_floor(const Setting& table, float scale) {
  allow_keys_of("[[world.floor]]", table);
  Rings holes;
  for (const Setting* hole : tables_at(table, "holes"))
    holes.push_back(read_polygon_or_sliver(*hole));
  return {subtract(read_outline_or_sliver(table), holes, scale), read_real(table.at("z"))};
}

Ramp read_ramp(const Setting& table) {
  allow_keys_of("[[world.ramp]]", table);
  Ramp ramp{read_point_with_height(table.at("from")), read_point_with_height(table.at("to")),
            read_real(table.at("width"), kShortest)};
  if (distance(ramp.foot.plan(), ramp.head.plan()) < kShortest) {
    table.at("to").fail("a ramp cannot go straight up");
  }
  if (ramp.foot.z > ramp.head.z) std::swap(ramp.foot, ramp.head);
  if (const Setting* steps = table.find("steps")) {
    ramp.steps = static_cast<std::uint32_t>(steps->whole(1, 10'000));
  }
  return ramp;
}

Mover read_mover(const Setting& table, float scale) {
  allow_keys_of("[[world.mover]]", table);
  return {read_points(table.at("path"), 1), real_or(table, "z", 0),
          real_or(table, "radius", scale, kShortest),
          real_or(table, "height", 2 * scale, kShortest), real_or(table, "speed", scale, 0)};
}

void read_all_obstacles(const Setting& table, WorldPlan& plan) {
  Tally count(kMostObstacles, "obstacles");
  Tally corners(kMostCorners, "corners of obstacles");
  for (const Setting* each : tables_at(table, "obstacle", kMostObstacles)) {
    read_obstacles(*each, count, corners, plan);
  }
  for (const Setting* each : tables_at(table, "scatter")) {
    count.add(*each, plan.scatters.emplace_back(read_scatter(*each)).count);
  }
}

void read_storeys(const Setting& table, WorldPlan& plan) {
  for (const Setting* each : tables_at(table, "floor"))
    plan.floors.push_back(read_floor(*each, plan.scale));
  Tally steps(kMostStairSteps, "steps of stairs");
  for (const Setting* each : tables_at(table, "ramp")) {
    steps.add(*each, plan.ramps.emplace_back(read_ramp(*each)).steps);
  }
  Tally triangles(kMostTriangles, "triangles in its meshes");
  for (const Setting* each : tables_at(table, "mesh")) {
    if (table.find("terrain") != nullptr) {
      each->fail("a world with a mesh can have no terrain; make it part of the mesh");
    }
    triangles.add(*each, plan.meshes.emplace_back(read_mesh(*each)).triangles.size());
    plan.files.push_back(each->at("file").path());
  }
}

// Refuses `key` unless the world has one of `needs`.
void require(const Setting& table, std::string_view key, const std::vector<std::string>& needs) {
  const Setting* value = table.find(key);
  if (value != nullptr &&
      std::ranges::none_of(needs, [&](const std::string& need) { return table.find(need); })) {
    value->fail(concat(key, " needs a world with a ", needs.front()));
  }
}

bool read_periodic(const Setting& table) {
  const Setting* periodic = table.find("periodic");
  if (periodic == nullptr || !periodic->flag()) return false;
  require(table, "periodic", {"size"});
  for (const char* key : {"terrain", "floor", "ramp", "mesh"}) {
    if (table.find(key) != nullptr) periodic->fail(concat("a periodic world can have no ", key));
  }
  return true;
}

}  // namespace

std::vector<Obstacle> read_obstacle(const Setting& table, float scale) {
  Tally count(kMostObstacles, "obstacles");
  Tally corners(kMostCorners, "corners of obstacles");
  WorldPlan plan{.scale = scale};
  read_obstacles(table, count, corners, plan);
  return std::move(plan.obstacles);
}

WorldPlan read_world(const Setting& table, float scale) {
  allow_keys_of("[world]", table);
  for (const char* key : {"cell_size", "passable"}) require(table, key, {"map"});
  for (const char* key : {"terrain", "scatter"}) require(table, key, {"size", "boundary", "map"});
  WorldPlan plan{.scale = scale,
                 .periodic = read_periodic(table),
                 .headroom = real_or(table, "headroom", 2 * scale, kShortest),
                 .location = table.location()};
  read_ground(table, plan);
  if (const Setting* terrain = table.find("terrain")) read_terrain(*terrain, plan);
  read_all_obstacles(table, plan);
  read_storeys(table, plan);
  for (const Setting* each : tables_at(table, "mover"))
    plan.movers.push_back(read_mover(*each, scale));
  return plan;
}

}  // namespace chase::agents
