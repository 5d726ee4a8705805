#include "cpd/search/astar.h"

#include <gtest/gtest.h>

#include "tests/support/samples.h"
#include "tests/support/walks.h"

namespace chase::testing {
namespace {

std::vector<Move> lowest_shortest_moves(const Map& map, Moves moves, Cell at, Cell goal) {
  const std::vector<double> left = reference_distances(map, moves, goal);
  std::vector<Move> walk;
  while (at != goal && left[map.index(at)] != kNoPath) {
    walk.push_back(*std::ranges::find_if(kAllMoves, [&](Move move) {
      const double cost = step_cost(map, moves, at, step(at, move));
      return cost != kNoPath &&
             cost + left[map.index(step(at, move))] < left[map.index(at)] + kRounding;
    }));
    at = step(at, walk.back());
  }
  return walk;
}

TEST(AStar, FindsAShortestPathOrNone) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Map map = seeded_map(seed, 30);
    const SearchGrid grid(map, moves_for(seed));
    AStar search(grid.cell_count());
    PlannedPath path(grid.cell_count());
    Random random(seed);
    for (int query = 0; query < 10; ++query) {
      const Cell start = any_of(map.passable_cells(), random);
      const Cell goal = any_of(map.passable_cells(), random);
      search.find_path(grid, start, goal, path);
      const double shortest = true_distance(map, grid.moves(), start, goal);
      const double found = walk_cost(map, grid.moves(), start, goal, moves_in(path));
      ASSERT_TRUE(shortest == kNoPath ? path.empty() : found < shortest + kRounding) << seed;
    }
  }
}

TEST(AStar, TheCanonicalPathTakesTheLowestMoveAtEveryTie) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const Map map = seeded_map(seed, 30);
    const SearchGrid grid(map, moves_for(seed));
    Random random(seed);
    const Cell start = any_of(map.passable_cells(), random);
    const Cell goal = any_of(map.passable_cells(), random);
    std::vector<Move> walk;
    EXPECT_EQ(AStar(grid.cell_count()).append_canonical_path(grid, start, goal, walk),
              true_distance(map, grid.moves(), start, goal) != kNoPath);
    ASSERT_EQ(walk, lowest_shortest_moves(map, grid.moves(), start, goal)) << "seed " << seed;
  }
}

TEST(AStar, TiesGoToTheLargerGSoAnOpenMapExpandsOnlyThePath) {
  for (const auto& [moves, steps] : {std::pair(Moves::four, 68), std::pair(Moves::eight, 39)}) {
    const SearchGrid grid(Map(40, 30, true), moves);
    PlannedPath path(grid.cell_count());
    EXPECT_EQ(AStar(grid.cell_count()).find_path(grid, {0, 0}, {39, 29}, path), steps);
  }
}

TEST(PlannedPath, LeadsOnlyToTheCellsStillAhead) {
  const SearchGrid grid(Map(5, 1, true), Moves::four);
  PlannedPath path(grid.cell_count());
  AStar(grid.cell_count()).find_path(grid, {0, 0}, {3, 0}, path);
  path.take_step();
  for (CellId cell = 0; cell < 5; ++cell) EXPECT_EQ(path.leads_to(cell), cell == 2 || cell == 3);
}

}  // namespace
}  // namespace chase::testing
