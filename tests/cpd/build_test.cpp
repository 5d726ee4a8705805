#include "cpd/build/build.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "cpd/build/hierarchy.h"
#include "cpd/build/verify.h"
#include "cpd/grid/map_generator.h"
#include "cpd/support/instruction_set.h"
#include "cpd/support/random.h"
#include "tests/cpd/checks.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::array kMoveSets{Moves::four, Moves::eight};

// Runs its tests once with each instruction set that this machine has.
class EveryTarget : public ::testing::TestWithParam<std::string> {
  ChosenSet set_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Build, EveryTarget, ::testing::ValuesIn(instruction_sets()),
                         [](const auto& set) { return set.param; });

TEST_P(EveryTarget, AllPairsOfAMapMatchDijkstra) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Map map = seeded_map(seed, seed < 5 ? 3 : 40);
    EXPECT_TRUE(matches_dijkstra(build_database(map, {.moves = kMoveSets[seed % 2]})))
        << "seed " << seed;
  }
}

TEST_P(EveryTarget, AllPairsOfAMapWithTerrainMatchDijkstra) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Map map = with_seeded_terrain(seeded_map(seed, 36), seed);
    EXPECT_TRUE(matches_dijkstra(build_database(map, {.moves = kMoveSets[seed % 2]})))
        << "seed " << seed;
  }
}

TEST_P(EveryTarget, AllPairsOfEveryKindOfGraphMatchDijkstra) {
  for (int kind = 0; kind <= static_cast<int>(GraphKind::dense); ++kind) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
      const Graph graph = seeded_graph(static_cast<GraphKind>(kind), seed, seed < 2 ? 2 : 200);
      const GraphDatabase paths = build_database(graph);
      EXPECT_TRUE(matches_dijkstra(paths)) << "kind " << kind << ", seed " << seed;
      EXPECT_TRUE(database_bytes(paths) ==
                  database_bytes(build_database(graph, {.method = BuildMethod::plain})))
          << "kind " << kind << ", seed " << seed;
    }
  }
}

// Large enough for deep trees, several blocks and, in the open, bundles of arcs.
TEST_P(EveryTarget, SweepWritesThePlainMethodsFile) {
  const std::vector<Map> maps{generate_caves({70, 60, 1}, 0.42), generate_random({50, 50, 2}, 0.3),
                              generate_rooms({55, 55, 3}, 13), Map(45, 40, true),
                              with_seeded_terrain(generate_random({45, 45, 4}, 0.05), 3)};
  for (std::size_t i = 0; i < maps.size(); ++i) {
    for (const Moves moves : kMoveSets) {
      EXPECT_TRUE(
          database_bytes(build_database(maps[i], {.moves = moves})) ==
          database_bytes(build_database(maps[i], {.moves = moves, .method = BuildMethod::plain})))
          << "map " << i << ", moves " << static_cast<int>(moves);
    }
  }
}

// With a few patches of wall, or of other ground.
Map almost_open_map(std::uint64_t seed) {
  Random random(seed);
  Map map(seed % 2 == 0 ? 76 : 44, seed % 2 == 0 ? 26 : 44, true);
  for (std::uint64_t patch = 0; patch <= seed; ++patch) {
    const Cell corner = map.cell_at(random.below(map.cell_count()));
    const Map size(1 + static_cast<int>(random.below(6)), 1 + static_cast<int>(patch % 4), true);
    for (const Cell offset : size.passable_cells()) {
      const Cell cell{corner.x + offset.x, corner.y + offset.y};
      if (!map.contains(cell)) continue;
      if (seed % 3 == 2) {
        map.set_cost(cell, seed == 5 ? 0.5 : 3);
      } else {
        map.set_passable(cell, false);
      }
    }
  }
  return map;
}

// Most tree cells here are skipped by a rule, or nearly can be.
TEST(Build, SweepWritesThePlainMethodsFileWhereGroundIsAlmostOpen) {
  for (std::uint64_t seed = 0; seed < 9; ++seed) {
    const Map map = almost_open_map(seed);
    for (const Moves moves : kMoveSets) {
      const auto bytes = [&](BuildMethod method) {
        return database_bytes(
            build_database(map, {.moves = moves, .method = method, .rows = RowSet::cells}));
      };
      EXPECT_TRUE(bytes(BuildMethod::sweep) == bytes(BuildMethod::plain))
          << "seed " << seed << ", moves " << static_cast<int>(moves);
    }
  }
}

// Its separators' nodes have enough arcs for bundles, whose bounds differ with the direction.
TEST(Build, AnOpenGridInAStrongWindStaysExact) {
  const Map grid(40, 40, true);
  std::vector<Arc> arcs;
  for (const Cell cell : grid.passable_cells()) {
    for (const Move move : kAllMoves) {
      const Cell next = step(cell, move);
      if (!grid.contains(next)) continue;
      const int cost =
          (is_diagonal(move) ? 141 : 100) + 90 * (next.x - cell.x) + 40 * (next.y - cell.y);
      arcs.push_back({static_cast<NodeId>(grid.index(cell)), static_cast<NodeId>(grid.index(next)),
                      static_cast<Cost>(cost)});
    }
  }
  const Graph graph(grid.cell_count(), arcs);
  const GraphDatabase paths = build_database(graph);
  EXPECT_TRUE(database_bytes(paths) ==
              database_bytes(build_database(graph, {.method = BuildMethod::plain})));
  EXPECT_EQ(verify_rows(with_distance_index(paths), {.rows = 100}).fault, std::nullopt);
}

TEST(Build, ThreadsChangeNoByte) {
  const Map map = generate_caves({150, 150, 5}, 0.46);
  const Graph graph = seeded_graph(GraphKind::one_way, 1, 4000);
  const auto bytes = [&](unsigned threads) {
    return database_bytes(build_database(map, {.moves = Moves::eight, .threads = threads}),
                          {.threads = threads}) +
           database_bytes(build_database(graph, {.threads = threads}), {.threads = threads});
  };
  const std::string alone = bytes(1);
  EXPECT_TRUE(bytes(2) == alone);
  EXPECT_TRUE(bytes(7) == alone);
}

TEST(Build, AnIndexMadeOnTheWayIsTheOneAddedAfterwards) {
  const auto check = [](const auto& input) {
    const std::string later = database_bytes(with_distance_index(build_database(input)));
    for (const BuildMethod method : {BuildMethod::sweep, BuildMethod::plain})
      EXPECT_TRUE(database_bytes(
                      build_database(input, {.method = method, .distance_index = true})) == later);
  };
  check(generate_random({40, 40, 2}, 0.3));
  check(seeded_graph(GraphKind::one_way, 1, 400));
}

TEST(Build, OneCellAndOneNodeHaveADatabase) {
  EXPECT_EQ(build_database(Map(1, 1, true)).distance({0, 0}, {0, 0}), 0);
  EXPECT_EQ(build_database(Graph(1, {})).distance(0, 0), 0);
}

TEST(Build, NothingToBuildOnIsRefused) {
  EXPECT_THROW(build_database(Map(3, 3)), std::invalid_argument);
  EXPECT_THROW(build_database(Graph(0, {})), std::invalid_argument);
}

// Over 65,536 columns, so runs' starts no longer fit their heads; too long for 32-bit distances;
// and too wide for a 16-bit coordinate.
TEST(Build, AVeryLongCorridorStaysExact) {
  Map map(70'000, 2, true);
  for (int x = 5; x < map.width(); x += 7) map.set_passable({x, x % 2}, false);
  for (const Moves moves : kMoveSets) {
    const Database paths = with_distance_index(build_database(map, {.moves = moves}));
    EXPECT_EQ(verify_rows(paths, {.rows = 4}).fault, std::nullopt);
    EXPECT_TRUE(every_lookup_agrees(paths));
  }
}

TEST(Build, ASmallComponentFarFromTheOriginGetsNarrowLanesRight) {
  Map map(70'000, 30);
  const Map island = generate_random({30, 30, 1}, 0.15);
  for (const Cell cell : island.passable_cells()) map.set_passable({cell.x + 65'520, cell.y}, true);
  EXPECT_EQ(verify_rows(build_database(map)).fault, std::nullopt);
}

TEST(Build, AGraphWithoutSmallSeparatorsFallsBackOnPlainSearches) {
  std::vector<Arc> arcs;
  constexpr NodeId kNodes = 5000;
  for (NodeId node = 0; node < kNodes; ++node) {
    for (const NodeId factor : {1, 3, 7, 11, 101, 1009})
      arcs.push_back({node, (node * factor + factor * factor) % kNodes, 1});
  }
  const Graph graph(kNodes, arcs);
  const MoveGraph moves = move_graph(graph);
  ASSERT_FALSE(has_small_separators(lay_out(moves, bisect(moves, 0))));
  const GraphDatabase paths = build_database(graph, {.distance_index = true});
  EXPECT_EQ(paths.distance_index_bytes(), 0);
  EXPECT_EQ(verify_rows(paths, {.rows = 20}).fault, std::nullopt);
  EXPECT_THAT(message_of<std::invalid_argument>([&] { with_distance_index(paths); }),
              HasSubstr("no small separators"));
}

TEST(Build, ProgressRisesToItsTotalAndCanCancel) {
  const Map map(60, 60, true);
  std::vector<std::size_t> left;
  build_database(map, {.progress = [&](std::size_t done, std::size_t total) {
                   left.push_back(total - done);
                 }});
  EXPECT_THAT(left, ::testing::ElementsAre(7, 6, 5, 4, 3, 2, 1, 0));
  EXPECT_THROW(
      build_database(
          map, {.progress = [](std::size_t, std::size_t) { throw std::runtime_error("stop"); }}),
      std::runtime_error);
}

}  // namespace
}  // namespace chase::testing
