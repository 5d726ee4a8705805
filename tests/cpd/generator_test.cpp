#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <unordered_set>

#include "cpd/build/build.h"
#include "cpd/grid/components.h"
#include "cpd/grid/map_generator.h"
#include "cpd/grid/scenario_generator.h"
#include "cpd/grid/step_costs.h"
#include "cpd/search/search_grid.h"
#include "tests/support/reference.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

TEST(Map, TakesTilesRowByRowAndOneACell) {
  const std::vector tiles{0, 7, 7, 0, 0, 7};
  const auto is_floor = [](int tile) { return tile == 7; };
  EXPECT_EQ(Map::from_tiles(3, 2, tiles, is_floor).passable_cells(),
            (std::vector<Cell>{{1, 0}, {2, 0}, {2, 1}}));
  EXPECT_THROW(Map::from_tiles(2, 2, tiles, is_floor), std::invalid_argument);
  EXPECT_THROW(Map::from_tiles(3, 3, tiles, is_floor), std::invalid_argument);
}

TEST(Map, HasTerrainOnlyWhileSomeCellCostsOtherThanOne) {
  Map map(3, 2, true);
  map.set_cost({0, 0}, 2);
  map.set_cost({0, 0}, 3);
  map.set_cost({1, 0}, 2);
  map.set_cost({0, 0}, 1);
  EXPECT_EQ(map.cost_percent({1, 0}), 200U);
  map.set_cost({1, 0}, 1);
  EXPECT_FALSE(map.has_terrain());
  EXPECT_EQ(map, Map(3, 2, true));
}

TEST(Cell, SortsRowByRowAndHashesApart) {
  const std::vector<Cell> cells = Map(64, 64, true).passable_cells();
  EXPECT_EQ(std::ranges::adjacent_find(cells, std::greater_equal()), cells.end());
  std::unordered_set<std::size_t> hashes;
  for (const Cell cell : cells) hashes.insert(std::hash<Cell>()(cell));
  EXPECT_EQ(hashes.size(), cells.size());
}

TEST(Moves, AreFourOrEight) {
  const auto six = static_cast<Moves>(6);
  EXPECT_THROW(build_database(Map(3, 2, true), {.moves = six}), std::invalid_argument);
  EXPECT_THROW(SearchGrid(Map(3, 2, true), six), std::invalid_argument);
}

TEST(Generators, RoomsAndMazesOfAnySizeAreConnected) {
  for (int seed = 0; seed < 200; ++seed) {
    const MapRecipe recipe{1 + seed % 23, 1 + seed % 31, static_cast<std::uint64_t>(seed)};
    ASSERT_EQ(Components(generate_rooms(recipe, 1 + seed % 7)).count(), 1) << seed;
    ASSERT_EQ(Components(generate_maze(recipe, 1 + seed % 4)).count(), 1) << seed;
  }
}

TEST(Generators, ANarrowMazeIsATree) {
  const Map maze = generate_maze({41, 31, 1}, 1);
  std::size_t links = 0;
  for (const Cell cell : maze.passable_cells())
    links += std::popcount(maze.legal_moves(cell, Moves::four));
  EXPECT_EQ(links / 2 + 1, maze.passable_cells().size());
}

TEST(Generators, RandomMapsHaveTheirDensityAndCavesOnePiece) {
  EXPECT_NEAR(static_cast<double>(generate_random({200, 200, 1}, 0.25).passable_cells().size()),
              30'000, 400);
  EXPECT_EQ(Components(generate_caves({100, 100, 1}, 0.48)).count(), 1);
  EXPECT_NE(generate_caves({100, 100, 1}, 0.48), generate_caves({100, 100, 2}, 0.48));
  EXPECT_THROW(generate_random({5, 5, 1}, 1), std::invalid_argument);
}

TEST(Generators, SeededPairsDifferAndAreConnected) {
  const Map map = generate_random({20, 20, 1}, 0.45);
  for (const Instance& pair : seeded_pairs(map, 100, 1)) {
    const double distance = reference_distances(map, Moves::four, pair.start)[map.index(pair.goal)];
    EXPECT_TRUE(distance > 0 && distance != kNoPath);
  }
  EXPECT_EQ(seeded_pairs(Map(1, 1, true), 2, 1).size(), 2);
}

TEST(Components, AgreeWithDijkstraAndBoundItsDistances) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Map map = seeded_map(seed, 16);
    const Components components(map);
    for (const Cell cell : map.passable_cells()) {
      std::vector<double> distances = reference_distances(map, Moves::four, cell);
      std::erase(distances, kNoPath);
      ASSERT_EQ(components.around(cell).size(), distances.size());
      ASSERT_LE(std::ranges::max(distances), components.step_bound());
    }
  }
}

TEST(Components, ABlockedCellAndOneOffTheMapReachNothing) {
  const Components components(Map(3, 2));
  EXPECT_TRUE(components.around({1, 1}).empty());
  EXPECT_TRUE(components.around({-1, 9}).empty());
}

// s straight steps against d diagonal ones is s^2 against 2 d^2.
TEST(StepCosts, RankPathsAsTheirTrueLengthsDo) {
  for (const std::int64_t steps : {1, 10, 167, 168, 5739, 5740, 20'000}) {
    const StepCosts costs = exact_step_costs(Moves::eight, steps);
    for (std::int64_t d = 1; d <= steps; ++d) {
      const auto near = static_cast<std::int64_t>(static_cast<double>(d) * std::numbers::sqrt2);
      for (const std::int64_t s : {near, near + 1}) {
        ASSERT_TRUE((s * costs.straight <=> d * costs.diagonal) == (s * s <=> 2 * d * d))
            << s << ' ' << d;
      }
    }
  }
}

}  // namespace
}  // namespace chase::testing
