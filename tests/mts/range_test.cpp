#include "mts/loop/range.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/samples.h"

namespace chase::testing {
namespace {

// How near the line between two middles comes to a wall's middle, across its longer axis.
double clearance(const Map& map, Cell from, Cell to) {
  const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  double least = 1;
  for (int i = 1; i < steps; ++i) {
    const double x = from.x + static_cast<double>(i * (to.x - from.x)) / steps;
    const double y = from.y + static_cast<double>(i * (to.y - from.y)) / steps;
    for (const double wall_x : {std::floor(x), std::ceil(x)}) {
      for (const double wall_y : {std::floor(y), std::ceil(y)}) {
        if (map.passable({static_cast<int>(wall_x), static_cast<int>(wall_y)})) continue;
        least = std::min(least, std::abs(x - wall_x) + std::abs(y - wall_y));
      }
    }
  }
  return least;
}

TEST(LineOfSight, ReachesTheCellsInRangeThatAClearLineLeadsTo) {
  int hidden = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Map map = seeded_map(seed, 16);
    const SearchGrid grid(map, Moves::four);
    const auto radius = static_cast<std::int32_t>(1 + seed % 16);
    std::vector<CellId> seen;
    for (const Cell eye : map.passable_cells()) {
      mts::list_in_range(grid, {&eye, 1}, {radius, true}, seen);
      for (CellId id = 0; id < map.cell_count(); ++id) {
        const Cell cell = map.cell_at(id);
        const bool in_range =
            std::max(std::abs(cell.x - eye.x), std::abs(cell.y - eye.y)) <= radius;
        const bool listed = std::ranges::find(seen, id) != seen.end();
        const double room = clearance(map, eye, cell);
        if (!in_range || (room < 0.499 && map.passable(cell))) {
          ASSERT_FALSE(listed) << "seed " << seed << ", cell " << id;
          hidden += in_range ? 1 : 0;
        } else if (room > 0.501) {
          ASSERT_TRUE(listed) << "seed " << seed << ", cell " << id;
        }
      }
    }
  }
  EXPECT_GT(hidden, 1000);
}

}  // namespace
}  // namespace chase::testing
