#include "agents/flocking/ground_cells.h"

namespace chase::agents {
namespace {

Map empty_map(const World& world, float side, const Setting& asker) {
  constexpr float kMostCells = 16e6F;
  if (world.has_storeys()) asker.fail("this behaviour needs a world of one storey");
  const float width = std::ceil(world.bounds().size().x / side);
  const float height = std::ceil(world.bounds().size().y / side);
  if (width * height > kMostCells || std::max(width, height) > Map::kLongestSide) {
    asker.fail(concat("the world has too many cells of side ", side, "; raise cell_size"));
  }
  return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
}

}  // namespace

GroundCells::GroundCells(const World& world, float side, float clearance, const Setting& asker)
    : origin_(world.bounds().low), side_(side), map_(empty_map(world, side, asker)) {
  const WallGrid& walls = world.walls();
  for (std::int32_t y = 0; y < map_.height(); ++y) {
    // Along a row, the side of the walls can change only where one is near.
    bool free = false;
    bool known = false;
    for (std::int32_t x = 0; x < map_.width(); ++x) {
      const Vec2 point = middle({x, y});
      const float room = walls.clearance(point, clearance + 2 * side);
      if (!known && room >= clearance) free = world.fits({point}, 0);
      known = room >= clearance && room > side;
      map_.set_passable({x, y}, free && room >= clearance);
    }
  }
}

}  // namespace chase::agents
