#include "cpd/database/corners.h"

#include <gmock/gmock.h>

#include <cmath>
#include <iterator>

#include "cpd/build/build.h"
#include "cpd/build/corner_sweep.h"
#include "cpd/build/shards.h"
#include "cpd/build/verify.h"
#include "cpd/database/rows_builder.h"
#include "cpd/database/tables_access.h"
#include "cpd/grid/map_generator.h"
#include "cpd/grid/sight.h"
#include "cpd/support/random.h"
#include "tests/cpd/checks.h"
#include "tests/support/reference.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

static_assert(std::ranges::input_range<Waypoints>);

constexpr std::array kBothMoveSets{Moves::four, Moves::eight};

std::vector<Cell> listed(const auto& cells) {
  std::vector<Cell> list;
  std::ranges::copy(cells, std::back_inserter(list));
  return list;
}

Database small_form(const Map& map, Moves moves) {
  return build_database(map, {.moves = moves, .threads = 1, .rows = RowSet::corners});
}

Database cells_alone(const Map& map, Moves moves) {
  return build_database(map, {.moves = moves, .threads = 1, .rows = RowSet::cells});
}

// Even where a build would find the corners too many.
Database with_every_corner(const Database& paths) {
  Tables tables = tables_of(paths);
  tables.corner_rows = sweep_corner_rows(tables, 1, {});
  return database_of<Database>(tables);
}

// Open ground with some blocks, where rays are long and many paths tie.
Map seeded_blocks(std::uint64_t seed, std::int32_t side) {
  Random random(seed);
  const auto below = [&](std::int32_t bound) { return static_cast<int>(random.below(bound)); };
  Map map(side, side - below(side / 2), true);
  for (int blocks = below(side); blocks > 0; --blocks) {
    const Cell corner{below(map.width()), below(map.height())};
    const Cell size{1 + below(5), 1 + below(5)};
    for (int i = 0; i < size.x * size.y; ++i) {
      const Cell cell{corner.x + i % size.x, corner.y + i / size.x};
      if (map.contains(cell)) map.set_passable(cell, false);
    }
  }
  return map;
}

std::vector<Cell> ends_and_turns(const std::vector<Cell>& path) {
  std::vector<Cell> kept;
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i == 0 || i + 1 == path.size() ||
        Cell{2 * path[i].x - path[i - 1].x, 2 * path[i].y - path[i - 1].y} != path[i + 1]) {
      kept.push_back(path[i]);
    }
  }
  return kept;
}

// From every `stride`-th cell to a few: the path is legal and as short as Dijkstra's, and the
// waypoints are its ends and turns.
::testing::AssertionResult paths_are_shortest(const Database& paths, std::size_t goals,
                                              std::size_t stride = 1) {
  const Map& map = paths.map();
  const std::vector<Cell> cells = map.passable_cells();
  for (const std::size_t goal : Random(1).sample(cells.size(), goals)) {
    const Cell to = cells[goal];
    const std::vector<double> truth = reference_distances(map, paths.moves(), to);
    for (std::size_t i = goal % stride; i < cells.size(); i += stride) {
      const Cell from = cells[i];
      const std::vector<Cell> path = listed(paths.path(from, to));
      double cost = path.empty() ? kNoPath : 0;
      for (std::size_t k = 1; k < path.size(); ++k)
        cost += step_cost(map, paths.moves(), path[k - 1], path[k]);
      const auto is_right = [&](double found) {
        return found == truth[map.index(from)] || std::abs(found - truth[map.index(from)]) < 1e-6;
      };
      if (!is_right(cost) || !is_right(paths.distance(from, to).value_or(kNoPath)) ||
          (!path.empty() && (path.front() != from || path.back() != to)) ||
          listed(paths.waypoints(from, to)) != ends_and_turns(path)) {
        return ::testing::AssertionFailure() << "from " << from << " to " << to;
      }
    }
  }
  return ::testing::AssertionSuccess();
}

TEST(Waypoints, AreTheEndsAndTheTurnsAlone) {
  const Map map = drawn_map({"......", "@@@@@.", "......", "@@@@@@", ".@@@@@"});
  for (const Moves moves : kBothMoveSets) {
    for (const Database& paths : {small_form(map, moves), cells_alone(map, moves),
                                  with_every_corner(cells_alone(map, moves))}) {
      EXPECT_THAT(listed(paths.waypoints({0, 0}, {1, 2})),
                  ElementsAre(Cell{0, 0}, Cell{5, 0}, Cell{5, 2}, Cell{1, 2}));
      EXPECT_THAT(listed(paths.waypoints({5, 0}, {5, 0})), ElementsAre(Cell{5, 0}));
      for (const Cell cut_off : {Cell{0, 4}, Cell{0, 1}, Cell{-1, 0}, Cell{6, 9}}) {
        EXPECT_TRUE(paths.waypoints({0, 0}, cut_off).empty());
        EXPECT_THAT(listed(paths.waypoints(cut_off, {0, 0})), IsEmpty());
      }
    }
  }
}

TEST(Waypoints, LieOnAShortestPathWhateverRowsThereAre) {
  for (std::uint64_t seed = 0; seed < 64; ++seed) {
    const Map map = seed % 2 == 0 ? seeded_map(seed, 28) : seeded_blocks(seed, 32);
    const Moves moves = kBothMoveSets[seed / 2 % 2];
    const Database cells = cells_alone(map, moves);
    ASSERT_TRUE(paths_are_shortest(cells, 1)) << "seed " << seed;
    for (const Database& paths : {with_every_corner(cells), small_form(map, moves)})
      ASSERT_TRUE(paths_are_shortest(seed % 3 == 0 ? portable(paths) : paths, 5))
          << "seed " << seed;
  }
}

TEST(Waypoints, FollowTerrainCosts) {
  const Database paths =
      build_database(with_seeded_terrain(seeded_blocks(1, 30), 1), {.moves = Moves::eight});
  EXPECT_EQ(paths.rows(), RowSet::cells);
  EXPECT_TRUE(paths_are_shortest(paths, 4));
}

// Its pillars give a cell more first stops than one race has room for.
TEST(Waypoints, AreRightAmongManyCornersInSight) {
  Map map(110, 110, true);
  for (int i = 0; i < 110; ++i) map.set_passable({i * 47 % 110, i}, false);
  EXPECT_TRUE(paths_are_shortest(small_form(map, Moves::eight), 3, 7));
}

TEST(Waypoints, AreRightWhereDistancesOutgrow32Bits) {
  Map map(3000, 41, true);
  for (int y = 1; y < 41; y += 2) {
    for (int x = 2; x < 3000; ++x) map.set_passable({y % 4 == 1 ? x : 2999 - x, y}, false);
  }
  EXPECT_TRUE(paths_are_shortest(small_form(map, Moves::eight), 2, 9001));
}

TEST(SmallForm, EveryFirstMoveIsOptimal) {
  for (std::uint64_t seed = 0; seed < 32; ++seed) {
    const Map map = seed % 2 == 0 ? seeded_map(seed, 16) : seeded_blocks(seed, 16);
    const Database paths = small_form(map, kBothMoveSets[seed / 2 % 2]);
    ASSERT_TRUE(matches_dijkstra(paths)) << "seed " << seed;
    ASSERT_TRUE(every_lookup_agrees(paths)) << "seed " << seed;
  }
}

TEST(SmallForm, SurvivesBothFormsOfFileAndTakesADistanceIndex) {
  for (const Map& map : {seeded_blocks(3, 16), Map(5, 4, true), Map(1, 1, true)}) {
    const Database built = build_database(
        map, {.moves = Moves::eight, .distance_index = true, .rows = RowSet::corners});
    for (const FileForm form : {FileForm::compact, FileForm::mapped}) {
      const std::string bytes = database_bytes(built, {.form = form});
      const Database read = parse_database("a", bytes);
      EXPECT_EQ(bytes[8], 2);
      EXPECT_EQ(read.rows(), RowSet::corners);
      EXPECT_GT(read.distance_index_bytes(), 0);
      EXPECT_TRUE(matches_dijkstra(read));
      EXPECT_TRUE(database_bytes(read) == database_bytes(built));
    }
  }
}

TEST(SmallForm, IsRefusedWhereItCannotBeExactOrSplit) {
  const BuildOptions small{.rows = RowSet::corners};
  const auto refusal = [](auto build) { return message_of<std::invalid_argument>(build); };
  const Map map = seeded_blocks(1, 16);
  EXPECT_THAT(refusal([&] { build_database(with_seeded_terrain(map, 1), small); }),
              HasSubstr("terrain"));
  EXPECT_THAT(refusal([&] { build_database(seeded_graph(GraphKind::roadmap, 1, 9), small); }),
              HasSubstr("graph"));
  EXPECT_THAT(refusal([&] { build_shard(map, {1, 2}, "unwritten", small); }), HasSubstr("shards"));
  EXPECT_THAT(refusal([&] { build_database(Map(3, 3), small); }), HasSubstr("no passable cell"));
}

TEST(CornerRows, AreAddedByDefaultAndCountedApart) {
  const Map map = generate_rooms({60, 50, 1}, 12);
  const Database cells = cells_alone(map, Moves::eight);
  const Database all = build_database(map, {.moves = Moves::eight});
  EXPECT_EQ(cells.rows(), RowSet::cells);
  EXPECT_EQ(all.rows(), RowSet::all);
  EXPECT_EQ(all.memory_bytes(), cells.memory_bytes());
  EXPECT_EQ(cells.waypoint_bytes(), 0);
  EXPECT_GT(all.waypoint_bytes(), 0);
  EXPECT_TRUE(database_bytes(all) == database_bytes(with_waypoints(cells, 1)));
  EXPECT_EQ(database_bytes(all)[8], 1);
  EXPECT_EQ(parse_database("a", database_bytes(all)).rows(), RowSet::all);
}

TEST(CornerRows, AreLeftOutAmongDenseCorners) {
  Map map(20, 20, true);
  for (int i = 0; i < 100; ++i) map.set_passable({i % 10 * 2, i / 10 * 2 + i % 2}, i % 3 == 0);
  ASSERT_GT(count_corners(map), 50);
  EXPECT_EQ(build_database(map).rows(), RowSet::cells);
}

TEST(CornerRows, VerifyFindsAWrongOneAndNoQueryIsEndless) {
  const Map map = generate_rooms({30, 25, 1}, 6);
  for (const Database& paths :
       {small_form(map, Moves::eight), with_every_corner(cells_alone(map, Moves::eight))}) {
    EXPECT_EQ(verify_rows(paths, {.rows = 5}).fault, std::nullopt);
    Tables tables = tables_of(paths);
    const Corners& corners = tables.corner_rows->corners;
    RowsBuilder ring(tables.corner_rows->rows.format);
    for (CornerId id = 0; id < corners.size(); ++id)
      ring.add_row(std::array{chase::Run{0, id / 2 * 2 + 1 - id % 2}});
    tables.corner_rows = std::make_shared<const CornerRows>(corners, std::move(ring).finish(),
                                                            tables.column_count(), false);
    const auto broken = database_of<Database>(tables);
    EXPECT_NE(verify_rows(broken, {.rows = 5}).fault, std::nullopt);
    for (const auto& [from, to] : any_pairs(map, 50)) {
      ASSERT_LE(listed(broken.waypoints(from, to)).size(), 2 * paths.node_count() + 1);
      ASSERT_LE(listed(broken.path(from, to)).size(), paths.node_count() + 1);
    }
  }
}

// By separating axes: a square meets a segment if their boxes do, and it is not all to one side.
bool touches(Cell from, Cell to, Cell cell) {
  const int side = (cell.x - from.x) * (to.y - from.y) - (cell.y - from.y) * (to.x - from.x);
  return cell.x >= std::min(from.x, to.x) && cell.x <= std::max(from.x, to.x) &&
         cell.y >= std::min(from.y, to.y) && cell.y <= std::max(from.y, to.y) &&
         2 * std::abs(side) <= std::abs(to.x - from.x) + std::abs(to.y - from.y);
}

// The dearest cell that a line touches, or kNoPath.
double dearest_touched(const Map& map, Cell from, Cell to) {
  double dearest = map.contains(from) && map.contains(to) ? 0 : kNoPath;
  for (std::size_t i = 0; i < map.cell_count(); ++i) {
    const Cell cell = map.cell_at(i);
    if (touches(from, to, cell))
      dearest = std::max(dearest, map.passable(cell) ? map.cost_percent(cell) / 100.0 : kNoPath);
  }
  return dearest;
}

TEST(LineOfSight, IsBlockedByExactlyTheCellsThatTheLineTouches) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Map map = seeded_blocks(seed, 20);
    for (const auto& [from, to] : any_pairs(map, 500)) {
      ASSERT_EQ(line_of_sight(map, from, to), dearest_touched(map, from, to) != kNoPath)
          << "seed " << seed << " from " << from << " to " << to;
    }
  }
}

TEST(SmoothPath, KeepsItsEndsTouchesNoWallAndCostsNoMore) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const Map plain = seeded_blocks(seed, 26);
    const Map map = seed % 3 == 0 ? with_seeded_terrain(plain, seed) : plain;
    const Database paths = build_database(map, {.moves = kBothMoveSets[seed % 2], .threads = 1});
    for (const auto& [from, to] : any_pairs(map, 80)) {
      const std::vector<Cell> bends = smooth_path(map, paths.waypoints(from, to));
      ASSERT_EQ(bends, smooth_path(map, paths.path(from, to)));
      ASSERT_EQ(bends.empty(), !paths.reachable(from, to));
      if (bends.empty()) continue;
      double cost = 0;
      for (std::size_t i = 1; i < bends.size(); ++i) {
        const auto [a, b] = std::pair(bends[i - 1], bends[i]);
        cost += std::min(step_cost(map, Moves::eight, a, b),
                         std::hypot(a.x - b.x, a.y - b.y) * dearest_touched(map, a, b));
        if (i > 1 && !map.has_terrain()) {
          ASSERT_EQ(dearest_touched(map, bends[i - 2], b), kNoPath) << "a needless bend at " << a;
        }
      }
      ASSERT_EQ(std::pair(bends.front(), bends.back()), std::pair(from, to));
      ASSERT_LE(cost, paths.distance(from, to).value_or(0) + 1e-9) << "seed " << seed;
    }
  }
}

TEST(SmoothPath, IsOneLineWhereItsEndsSeeEachOther) {
  Map map(7, 7, true);
  for (const Cell wall : {Cell{2, 0}, Cell{3, 4}}) map.set_passable(wall, false);
  for (const Moves moves : kBothMoveSets) {
    const Database paths = build_database(map, {.moves = moves, .threads = 1});
    for (const Cell from : map.passable_cells()) {
      for (const Cell to : map.passable_cells()) {
        if (from == to || dearest_touched(map, from, to) == kNoPath) continue;
        ASSERT_THAT(smooth_path(map, paths.path(from, to)), ElementsAre(from, to));
      }
    }
  }
}

TEST(SmoothPath, HugsTheWallThatItRounds) {
  Map map(41, 30, true);
  for (int y = 0; y < 20; ++y) map.set_passable({20, y}, false);
  EXPECT_THAT(smooth_path(map, std::vector<Cell>{{0, 10}, {0, 29}, {40, 29}, {40, 10}}),
              ElementsAre(Cell{0, 10}, Cell{20, 20}, Cell{40, 10}));
  EXPECT_THAT(message_of<std::invalid_argument>([&] {
                smooth_path(map, std::vector<Cell>{{0, 0}, {40, 0}});
              }),
              HasSubstr("blocked between 0,0 and 40,0"));
}

}  // namespace
}  // namespace chase::testing
