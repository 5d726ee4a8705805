#include "cpd/database/database.h"

#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>
#include <new>
#include <thread>

#include "cpd/build/build.h"
#include "cpd/build/verify.h"
#include "cpd/database/instruction_sets.h"
#include "cpd/database/row_search.h"
#include "cpd/database/rows_builder.h"
#include "cpd/database/skip_index.h"
#include "cpd/database/tables_access.h"
#include "cpd/grid/map_generator.h"
#include "cpd/grid/step_costs.h"
#include "cpd/support/random.h"
#include "tests/cpd/checks.h"
#include "tests/support/samples.h"

namespace {
std::atomic<std::size_t> allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* const memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace chase::testing {
namespace {

static_assert(std::ranges::input_range<Path> && std::ranges::input_range<GraphPath>);

bool holds(const Rows& rows, Column row, Column column, Symbol symbol) {
  return RowSearch<Portable>(rows).find(row, column) == symbol &&
         (!has_avx2() || RowSearch<Avx2>(rows).find(row, column) == symbol);
}

TEST(Database, PortableLookupsMatchDijkstra) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Moves moves = seed % 2 == 0 ? Moves::four : Moves::eight;
    EXPECT_TRUE(matches_dijkstra(portable(build_database(seeded_map(seed, 40), {.moves = moves}))));
    EXPECT_TRUE(
        matches_dijkstra(portable(build_database(seeded_graph(GraphKind::dense, seed, 200)))));
  }
}

TEST(Database, ItselfAWallTheOutsideAndAnIslandGetNoMove) {
  const Database paths = build_database(drawn_map({"..@.", "..@."}));
  constexpr int kHuge = std::numeric_limits<int>::max();
  for (const Cell other :
       {Cell{2, 0}, Cell{3, 1}, Cell{-1, 0}, Cell{0, 2}, Cell{kHuge, -kHuge - 1}}) {
    EXPECT_EQ(paths.first_move({0, 0}, other), Move::none) << other;
    EXPECT_EQ(paths.first_move(other, {0, 0}), Move::none) << other;
    EXPECT_EQ(paths.distance({0, 0}, other), std::nullopt) << other;
    EXPECT_TRUE(paths.path(other, {0, 0}).empty()) << other;
  }
  EXPECT_EQ(paths.first_move({1, 1}, {1, 1}), Move::none);
  EXPECT_EQ(std::ranges::distance(paths.path({1, 1}, {1, 1})), 1);
  EXPECT_FALSE(paths.reachable({2, 0}, {2, 0}));
}

TEST(Database, ANodeOutsideTheGraphGetsNoMove) {
  const GraphDatabase paths = build_database(Graph(2, std::vector<Arc>{{0, 1, 5}}));
  EXPECT_EQ(paths.first_move(0, 2), std::nullopt);
  EXPECT_EQ(paths.distance(2, 2), std::nullopt);
  EXPECT_FALSE(paths.reachable(2, 2));
  EXPECT_TRUE(paths.path(2, 0).empty());
}

// Scattered walls make rows long.
TEST(Database, BatchesAndPathsGiveTheSingleAnswers) {
  for (const Moves moves : {Moves::four, Moves::eight}) {
    const Database paths = build_database(generate_random({70, 70, 1}, 0.3), {.moves = moves});
    EXPECT_TRUE(every_lookup_agrees(paths));
  }
}

TEST(Database, ACursorMakesTheFirstMovesTowardAnyTargets) {
  const Database paths = build_database(generate_random({50, 50, 1}, 0.3), {.moves = Moves::eight});
  Cursor cursor(paths, {-1, -1});
  for (const CellPair& pair : any_pairs(paths.map(), 300)) {
    cursor.jump(pair.from);
    Cell at = pair.from;
    for (int i = 0; i < 20; ++i) {
      const Cell target{pair.to.x + i % 3, pair.to.y};
      const Move move = paths.first_move(at, target);
      ASSERT_EQ(cursor.step_toward(target), move);
      ASSERT_EQ(cursor.position(), at = step(at, move));
    }
  }
}

TEST(Database, QueriesAllocateNothing) {
  const Database walked = build_database(Map(40, 40, true), {.rows = RowSet::cells});
  const Database small = build_database(generate_rooms({40, 40, 1}, 7), {.rows = RowSet::corners});
  const Database indexed = with_distance_index(walked);
  const GraphDatabase graph = build_database(Graph(3, std::vector<Arc>{{0, 1, 5}, {1, 2, 1}}));
  const std::vector<CellPair> pairs = any_pairs(walked.map(), 100);
  std::vector<Move> moves(pairs.size());
  const std::size_t before = allocations;
  walked.first_moves(pairs, moves);
  small.first_moves(pairs, moves);
  std::ptrdiff_t turns = 0;
  for (const auto& [from, to] : pairs) turns += std::ranges::distance(small.waypoints(from, to));
  const auto cells = std::ranges::distance(walked.path({0, 0}, {39, 39}));
  const bool rest = walked.distance({0, 0}, {9, 9}) == indexed.distance({0, 0}, {9, 9}) &&
                    graph.distance(0, 2) == 6 &&
                    Cursor(walked, {0, 0}).step_toward({5, 0}) == Move::east &&
                    std::ranges::distance(graph.path(0, 2)) == 3;
  EXPECT_EQ(allocations, before);
  EXPECT_GT(before, 0);
  EXPECT_EQ(cells, 79);
  EXPECT_GT(turns, 100);
  EXPECT_TRUE(rest);
}

TEST(Database, ThreadsGetTheSameAnswers) {
  const Database paths = build_database(generate_rooms({60, 60, 1}, 7));
  const std::vector<CellPair> pairs = any_pairs(paths.map(), 5000);
  const auto total = [&] {
    double sum = 0;
    for (const CellPair& pair : pairs) sum += paths.distance(pair.from, pair.to).value_or(-1);
    return sum;
  };
  std::vector<double> totals(4);
  std::vector<std::jthread> threads;
  threads.reserve(totals.size());
  for (double& sum : totals) threads.emplace_back([&sum, &total] { sum = total(); });
  threads.clear();
  EXPECT_THAT(totals, ::testing::Each(total()));
}

TEST(DistanceIndex, MatchesDijkstraOnMaps) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Map map =
        seed % 4 < 2 ? seeded_map(seed, 36) : with_seeded_terrain(seeded_map(seed, 36), seed);
    const Database walked =
        build_database(map, {.moves = seed % 2 == 0 ? Moves::four : Moves::eight});
    const Database indexed = with_distance_index(walked);
    EXPECT_TRUE(matches_dijkstra(indexed)) << "seed " << seed;
    EXPECT_EQ(indexed.memory_bytes(), walked.memory_bytes());
    EXPECT_GT(indexed.distance_index_bytes(), walked.distance_index_bytes());
    for (const auto [from, to] : any_pairs(map, 500))
      ASSERT_EQ(indexed.distance(from, to), walked.distance(from, to));
  }
}

TEST(DistanceIndex, MatchesDijkstraOnEveryKindOfGraph) {
  for (int kind = 0; kind <= static_cast<int>(GraphKind::dense); ++kind) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      const Graph graph = seeded_graph(static_cast<GraphKind>(kind), seed, 200);
      EXPECT_TRUE(matches_dijkstra(with_distance_index(build_database(graph))))
          << "kind " << kind << ", seed " << seed;
    }
  }
}

// Large enough for multilevel cuts, for deep labels, and for paths that go round a separator.
TEST(DistanceIndex, MatchesSearchesOnLargerMapsWithAndWithoutAvx2) {
  const std::vector<Map> maps{generate_caves({110, 100, 1}, 0.45), generate_rooms({90, 90, 2}, 9),
                              generate_random({80, 80, 3}, 0.35), Map(70, 60, true),
                              with_seeded_terrain(generate_random({70, 70, 4}, 0.1), 5)};
  for (std::size_t i = 0; i < maps.size(); ++i) {
    for (const Moves moves : {Moves::four, Moves::eight}) {
      const Database paths =
          build_database(maps[i], {.moves = moves, .distance_index = true, .rows = RowSet::cells});
      EXPECT_EQ(verify_rows(paths, {.rows = 40}).fault, std::nullopt) << "map " << i;
      EXPECT_EQ(verify_rows(portable(paths), {.rows = 5}).fault, std::nullopt) << "map " << i;
    }
  }
}

// Every cell of a side room has the same distances to the corridor's cuts, but for a constant.
TEST(DistanceIndex, StoresEachPatternOnce) {
  Map map(2000, 8, true);
  for (int x = 0; x < map.width(); x += 8) {
    for (int y = 1; y < map.height(); ++y) map.set_passable({x, y}, false);
  }
  const Database paths = build_database(map, {.moves = Moves::eight, .distance_index = true});
  EXPECT_LT(tables_of(paths).distances->patterns.size(), 16 * paths.node_count());
}

TEST(DistanceIndex, CountsTheStepsOfAnyWeightOf32Bits) {
  Random random(1);
  for (std::uint64_t steps = 2; steps < 33'000; steps += steps / 2) {
    const StepCosts costs = exact_step_costs(Moves::eight, steps);
    const WeightScale scale{costs.straight, costs.diagonal, 3};
    for (int trial = 0; trial < 500; ++trial) {
      const std::uint64_t straight = trial < 2 ? trial * steps : random.below(steps);
      const std::uint64_t diagonal = trial % 3 == 0 ? 0 : random.below(steps - straight + 1);
      const PathLength found =
          StepCounter(scale).length(scale, straight * scale.straight + diagonal * scale.diagonal);
      ASSERT_EQ(std::pair(found.straight, found.diagonal), std::pair(3 * straight, 3 * diagonal));
    }
  }
}

TEST(Rows, ASearchFindsWhatAScanDoesInEveryFormat) {
  Random random(1);
  for (const Column columns : {1U, 300U, 65'536U, 65'537U, 3'000'000U}) {
    for (const Symbol symbols : {2U, 11U, 70'000U}) {
      std::vector<chase::Run> runs{{0, 1}};
      const std::size_t count = 1 + random.below(symbols == 11 ? 1500 : 200);
      // Some runs are shorter than a head can tell apart.
      while (runs.size() < count && runs.back().start + 1 < columns) {
        const auto gap =
            static_cast<Column>(1 + random.below(random.chance(0.5) ? 3 : columns / count + 1));
        runs.push_back({std::min(runs.back().start + gap, columns - 1),
                        static_cast<Symbol>(random.below(symbols))});
      }
      RowsBuilder builder(RunFormat::fitting(columns, symbols));
      for (int copy = 0; copy < 2; ++copy) builder.add_row(runs);
      const Rows rows = std::move(builder).finish();
      for (std::size_t i = 0; i < runs.size(); ++i) {
        const Column last = (i + 1 < runs.size() ? runs[i + 1].start : columns) - 1;
        ASSERT_TRUE(holds(rows, 0, last, runs[i].symbol));
        ASSERT_TRUE(holds(rows, 1, runs[i].start, runs[i].symbol));
      }
    }
  }
}

// A run starts at every column near a row's own, and at few in one quarter of the others.
Rows uneven_rows(RunFormat format, Column columns) {
  Random random(1);
  RowsBuilder builder(format);
  for (Column row = 0; row < columns; ++row) {
    std::vector<chase::Run> runs{{0, 1}};
    for (Column column = 1; column < columns; ++column) {
      const bool near = column + 40 > row && column < row + 40;
      if (near || random.chance(column < columns / 4 ? 0.01 : 0.2))
        runs.push_back({column, static_cast<Symbol>(random.below(16))});
    }
    builder.add_row(runs);
  }
  return std::move(builder).finish();
}

// A path or a cursor of a temporary database would read freed tables.
template <class Paths, class Node>
concept GivesPaths = requires(Node node) {
  std::declval<Paths>().path(node, node);
};
static_assert(GivesPaths<Database&, Cell> && !GivesPaths<Database, Cell>);
static_assert(GivesPaths<GraphDatabase&, NodeId> && !GivesPaths<GraphDatabase, NodeId>);
static_assert(!std::constructible_from<Cursor, Database, Cell>);

TEST(SkipIndex, ShortensSearchesAndChangesNoAnswer) {
  for (const auto& [shift, columns] : {std::pair{0U, 512U}, {0U, 513U}, {3U, 500U}, {7U, 500U}}) {
    const Rows rows = uneven_rows({shift, 4}, columns);
    const SkipIndex skip_index(rows, rows.row_count());
    const RowSearch<Portable> search(rows);
    std::size_t heads_left = 0;
    for (Column row = 0; row < columns; ++row) {
      for (Column column = 0; column < columns; ++column) {
        Probe probe = search.start(row, column);
        skip_index.narrow(probe);
        ASSERT_EQ(search.find_narrowed(probe), search.find(row, column)) << row << " to " << column;
        heads_left += probe.count;
      }
    }
    EXPECT_LT(3 * heads_left, rows.heads.size() * columns);
    EXPECT_LT(10 * skip_index.memory_bytes(), rows.memory_bytes());
  }
}

TEST(SkipIndex, IsEmptyForShortRowsAndForOneTooLongToCount) {
  for (const Column count : {40U, 65'537U}) {
    std::vector<chase::Run> runs(count);
    for (Column column = 0; column < count; ++column) runs[column] = {column, column % 2};
    RowsBuilder builder(RunFormat::fitting(count, 2));
    builder.add_row(runs);
    const Rows rows = std::move(builder).finish();
    EXPECT_EQ(SkipIndex(rows, rows.row_count()).memory_bytes(), 0);
  }
}

TEST(SkipIndex, AGraphWithLongRowsHasOneUnlessItIsMapped) {
  constexpr NodeId kNodes = 120;
  constexpr NodeId kArcs = 12 * kNodes;
  Random random(1);
  std::vector<Arc> arcs;
  arcs.reserve(kArcs);
  for (NodeId i = 0; i < kArcs; ++i) {
    arcs.push_back({i % kNodes, static_cast<NodeId>(random.below(kNodes)),
                    static_cast<Cost>(100 + random.below(50))});
  }
  const GraphDatabase built = build_database(Graph(kNodes, arcs));
  const auto reread = [&](FileForm form) {
    return parse_graph_database("a.cpd", database_bytes(built, {.form = form}));
  };
  EXPECT_EQ(reread(FileForm::compact).memory_bytes(), built.memory_bytes());
  EXPECT_LT(reread(FileForm::mapped).memory_bytes(), built.memory_bytes());
  EXPECT_TRUE(matches_dijkstra(built));
  EXPECT_TRUE(matches_dijkstra(portable(built)));
  EXPECT_TRUE(matches_dijkstra(reread(FileForm::mapped)));
}

}  // namespace
}  // namespace chase::testing
