#include <algorithm>
#include <cstdint>
#include <string>

#include "cpd/c/boundary.h"
#include "cpd/grid/map_file.h"
#include "cpd/support/platform.h"
#include "cpd/support/text.h"

using namespace chase;
using namespace chase::c;

namespace {

static_assert(CHASE_NORTH == static_cast<int>(Move::north) &&
              CHASE_NORTH_EAST == static_cast<int>(Move::north_east) &&
              CHASE_NO_MOVE == static_cast<int>(Move::none));

MapOptions map_options(const char* letters, const double* costs) {
  MapOptions options;
  if (letters == nullptr && costs == nullptr) return options;
  options.passable = &required(letters, "letters");
  if (options.passable.empty()) throw std::invalid_argument("`letters` is empty");
  for (std::size_t i = 0; costs != nullptr && i < options.passable.size(); ++i)
    options.terrain[letters[i]] = costs[i];
  return options;
}

}  // namespace

chase_cell chase_step(chase_cell from, chase_move move) {
  const Cell offset = step({}, std::min(static_cast<Move>(move), Move::none));
  // Unsigned, so that the last number wraps round.
  const auto add = [](std::uint32_t a, std::uint32_t b) {
    return static_cast<std::int32_t>(a + b);
  };
  return {add(from.x, offset.x), add(from.y, offset.y)};
}

chase_status chase_map_create(int32_t width, int32_t height, const uint8_t* passable,
                              const double* costs, chase_map** map) {
  return hand_over(map, "map", [&] {
    Map made(width, height);
    const auto cells = array_of<const std::uint8_t>(passable, made.cell_count(), "passable");
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i] == 0) continue;
      const Cell cell = made.cell_at(i);
      made.set_passable(cell, true);
      if (costs == nullptr) continue;
      if (!Map::cost_allowed(costs[i])) {
        throw std::invalid_argument(
            concat("the cost of the cell ", cell, " must be 0.01 to 655, not ", costs[i]));
      }
      made.set_cost(cell, costs[i]);
    }
    return made;
  });
}

chase_status chase_map_read(const char* file, const char* letters, const double* costs,
                            chase_map** map) {
  return hand_over(map, "map", [&] {
    return read_map(platform::path_of(&required(file, "file")), map_options(letters, costs));
  });
}

chase_status chase_map_parse(const void* bytes, size_t size, const char* letters,
                             const double* costs, chase_map** map) {
  return hand_over(map, "map", [&] {
    return parse_map("map", std::string(bytes_of(bytes, size)), map_options(letters, costs));
  });
}

void chase_map_free(chase_map* map) { delete map; }

chase_status chase_map_size(const chase_map* map, int32_t* width, int32_t* height) {
  return guarded([&] {
    required(width, "width") = required(map, "map").value.width();
    required(height, "height") = map->value.height();
  });
}

chase_status chase_map_cost(const chase_map* map, chase_cell cell, double* cost) {
  return guarded([&] {
    const Map& own = required(map, "map").value;
    required(cost, "cost") =
        own.passable(cell_of(cell)) ? own.cost_percent(cell_of(cell)) / 100.0 : kInfinity;
  });
}
