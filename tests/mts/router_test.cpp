#include "cpd/search/router.h"

#include <gtest/gtest.h>

#include "cpd/support/text.h"
#include "tests/mts/fixtures.h"

namespace chase::testing {
namespace {

// A router, and the map that it should now stand for.
class Twin {
 public:
  explicit Twin(const Database& paths) : router_(paths), map_(paths.map()), moves_(paths.moves()) {}

  Router& router() { return router_; }

  void change(Cell cell, Random& random) {
    const std::uint64_t kind = random.below(3);
    if (kind == 0) {
      const int cost = 1 + static_cast<int>(random.below(random.below(2) == 0 ? 3 : 100));
      router_.set_cost(cell, cost);
      map_.set_cost(cell, cost);
    } else if (map_.passable(cell)) {
      router_.close(cell);
      map_.set_passable(cell, false);
    } else {
      router_.open(cell);
      map_.set_passable(cell, true);
    }
  }

  // Says whether there is a path.
  bool check(Cell from, Cell to) {
    Map map = map_;
    map.set_passable(from, true);  // a closed cell may be left
    const double best = map.passable(to) ? true_distance(map, moves_, from, to) : kNoPath;
    const Move move = router_.first_move(from, to);
    const std::vector<Cell> path = router_.path(from, to);
    if (best == kNoPath) {
      EXPECT_EQ(move, Move::none);
      EXPECT_TRUE(path.empty());
      EXPECT_FALSE(router_.distance(from, to));
      return false;
    }
    EXPECT_NEAR(router_.distance(from, to).value_or(-1), best, kRounding);
    EXPECT_EQ(path.at(0), from);
    EXPECT_EQ(path.at(from == to ? 0 : 1), step(from, move));
    EXPECT_EQ(path.back(), to);
    double cost = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
      cost += step_cost(map, moves_, path[i - 1], path[i]);
    }
    EXPECT_NEAR(cost, best, kRounding);
    return true;
  }

 private:
  Router router_;
  Map map_;
  Moves moves_;
};

struct Tally {
  int found = 0;
  int refused = 0;
};

// Checks paths while cells change and both ends move.
void wander(Twin& twin, const mts::World& world, std::uint64_t seed, Tally& tally) {
  const auto cells = world.components().largest();
  Random random(seed);
  Cell from = any_of(cells, random);
  Cell to = any_of(cells, random);
  for (int turn = 0; turn < 80; ++turn) {
    if (random.below(2) == 0) twin.change(any_of(cells, random), random);
    ++(twin.check(from, to) ? tally.found : tally.refused);
    const std::vector<Cell> path = twin.router().path(from, to);
    if (path.size() > 3) from = path[random.below(4)];
    if (random.below(12) == 0) from = any_of(cells, random);
    const Cell beside = step(to, kAllMoves[random.below(8)]);
    if (world.map().passable(beside)) to = beside;
    if (random.below(8) == 0) to = any_of(cells, random);
  }
}

TEST(Router, AgreesWithDijkstraWhileCellsChangeAndBothEndsMove) {
  Tally tally;
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    const mts::World world = world_of(seeded_map(seed, 24), moves_for(seed));
    Twin twin(seed % 4 < 2 ? world.database() : world.indexed_database());
    wander(twin, world, seed, tally);
  }
  EXPECT_GT(tally.found, 3000);
  EXPECT_GT(tally.refused, 300);
}

TEST(Router, AgreesWithDijkstraWhereItBothWalksAndAsksTheIndex) {
  Map map(40, 40, true);
  for (std::int32_t y = 0; y < 30; ++y) map.set_passable({20, y}, false);
  Tally tally;
  for (std::uint64_t seed = 0; seed < 8 && !HasFailure(); ++seed) {
    const mts::World world = world_of(map, moves_for(seed));
    const Database& paths = world.indexed_database();
    ASSERT_GE(paths.distance_index_bytes(), 8 * paths.memory_bytes());
    Twin twin(paths);
    wander(twin, world, seed, tally);
  }
  EXPECT_GT(tally.found, 500);
}

TEST(Router, GoesRoundAClosedDoorAndThroughItOnceItOpens) {
  Map map(3, 3, true);
  map.set_passable({1, 1}, false);
  Router router(build_database(map));
  router.close({1, 0});
  EXPECT_EQ(router.first_move({0, 0}, {2, 0}), Move::south);
  EXPECT_EQ(router.distance({0, 0}, {2, 0}), 6);
  router.open({1, 0});
  EXPECT_EQ(router.path({0, 0}, {2, 0}), (std::vector<Cell>{{0, 0}, {1, 0}, {2, 0}}));
}

TEST(Router, HasNoPathForCellsThatAreBlockedOrOffTheMap) {
  Map map(3, 1, true);
  map.set_passable({1, 0}, false);
  Router router(build_database(map));
  for (const Cell other : {Cell{1, 0}, Cell{2, 0}, Cell{-1, 0}, Cell{0, 7}}) {
    EXPECT_EQ(router.first_move({0, 0}, other), Move::none);
    EXPECT_TRUE(router.path(other, {0, 0}).empty());
    EXPECT_FALSE(router.distance({0, 0}, other));
  }
}

TEST(Router, RefusesWhatTheDatabaseCannotBound) {
  Map map(3, 1, true);
  map.set_passable({1, 0}, false);
  Router router(build_database(map));
  EXPECT_THROW(router.open({1, 0}), std::invalid_argument);
  EXPECT_THROW(router.close({3, 0}), std::invalid_argument);
  EXPECT_THROW(router.set_cost({0, 0}, 0), std::invalid_argument);
  EXPECT_THROW(router.set_cost({0, 0}, 101), std::invalid_argument);
  map.set_cost({0, 0}, 2);
  EXPECT_THROW(Router{build_database(map)}, std::invalid_argument);
}

}  // namespace
}  // namespace chase::testing
