// Dijkstra shows that each answer here is right. The digests show only that every platform and
// instruction set gives the same one, to the bit. A change to the builder may change those of
// databases. Then take the new ones from x86-64, and run scripts/test-platforms.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "cpd/build/build.h"
#include "cpd/database/tables_access.h"
#include "cpd/grid/map_generator.h"
#include "cpd/search/router.h"
#include "cpd/support/instruction_set.h"
#include "cpd/support/random.h"
#include "tests/cpd/checks.h"
#include "tests/support/reference.h"

namespace chase::testing {
namespace {

using ::testing::HasSubstr;

// Any change to one word changes it.
class Digest {
 public:
  void add(std::uint64_t word) { sum_ = std::rotl((sum_ ^ word) * 0x100000001b3, 29); }
  void add(Move move) { add(static_cast<std::uint64_t>(move)); }
  void add(Cell cell) { add(std::bit_cast<std::uint64_t>(cell)); }
  void add_cost(double cost) { add(std::bit_cast<std::uint64_t>(cost)); }

  // Of the mapped form, since the compact one differs with the version of zstd.
  void add_file(const DatabaseBase& paths) {
    for (const char byte : database_bytes(paths, {.form = FileForm::mapped}))
      add(static_cast<std::uint8_t>(byte));
  }

  std::uint64_t sum() const { return sum_; }

 private:
  std::uint64_t sum_ = 0xcbf29ce484222325;
};

std::vector<Map> maps_of_every_kind() {
  return {generate_caves({90, 70, 1}, 0.42), generate_rooms({60, 45, 2}, 11),
          generate_maze({21, 19, 3}, 2), generate_random({40, 40, 4}, 0.3),
          with_seeded_terrain(generate_rooms({45, 45, 5}, 14), 3)};
}

bool is_near(double cost, double truth) {
  return cost == truth || std::abs(cost - truth) < 1e-12 * std::min(cost, truth);
}

// Of a database or a router, from some cells of its map to one.
void check_and_add_answers(const auto& paths, const Map& map, Random& random, Digest& digest) {
  const std::vector<Cell> cells = map.passable_cells();
  const Cell to = cells[random.below(cells.size())];
  const std::vector<double> truth = reference_distances(map, paths.moves(), to);
  const auto is_best_step = [&](Cell at, Cell next) {
    const double cost = step_cost(map, paths.moves(), at, next);
    return cost != kNoPath && is_near(cost + truth[map.index(next)], truth[map.index(at)]);
  };
  for (int i = 0; i < 25; ++i) {
    const Cell from = cells[random.below(cells.size())];
    const double distance = paths.distance(from, to).value_or(kNoPath);
    ASSERT_PRED2(is_near, distance, truth[map.index(from)]) << from << " to " << to;
    digest.add_cost(distance);

    const Move move = paths.first_move(from, to);
    const bool stays = from == to || distance == kNoPath;
    ASSERT_TRUE(stays ? move == Move::none : is_best_step(from, step(from, move)))
        << from << " to " << to;
    digest.add(move);

    std::optional<Cell> last;
    for (const Cell at : paths.path(from, to)) {
      ASSERT_TRUE(last ? is_best_step(*last, at) : at == from) << from << " to " << to;
      digest.add(at);
      last = at;
    }
    ASSERT_EQ(last, distance == kNoPath ? std::nullopt : std::optional(to));
  }
}

class SameAnswers : public ::testing::TestWithParam<std::string> {
  ChosenSet set_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Everywhere, SameAnswers, ::testing::ValuesIn(instruction_sets()),
                         [](const auto& set) { return set.param; });

TEST_P(SameAnswers, FromTheDatabasesOfMaps) {
  std::vector<Database> databases;
  for (const Map& map : maps_of_every_kind()) {
    databases.push_back(build_database(map, {.moves = Moves::four}));
    databases.push_back(build_database(map, {.moves = Moves::eight, .distance_index = true}));
    if (!map.has_terrain())
      databases.push_back(build_database(map, {.moves = Moves::eight, .rows = RowSet::corners}));
  }
  Digest files;
  Digest answers;
  Random random(1);
  for (const Database& paths : databases) {
    files.add_file(paths);
    for (int goal = 0; goal < 20; ++goal)
      check_and_add_answers(paths, paths.map(), random, answers);
  }
  EXPECT_EQ(files.sum(), 2703982466477569773U);
  EXPECT_EQ(answers.sum(), 13966134200609786209U);
}

TEST_P(SameAnswers, FromTheDatabasesOfGraphs) {
  Digest files;
  Digest answers;
  for (int kind = 0; kind <= static_cast<int>(GraphKind::dense); ++kind) {
    const GraphDatabase paths = build_database(seeded_graph(static_cast<GraphKind>(kind), 1, 250),
                                               {.distance_index = true});
    EXPECT_TRUE(matches_dijkstra(paths)) << "kind " << kind;
    files.add_file(paths);
    for (NodeId from = 0; from < paths.node_count(); ++from) {
      const auto to = static_cast<NodeId>(std::size_t{from} * 31 % paths.node_count());
      for (const NodeId at : paths.path(from, to)) answers.add(at);
    }
  }
  EXPECT_EQ(files.sum(), 2390631296136996036U);
  EXPECT_EQ(answers.sum(), 4068973365942856700U);
}

// Its other queries need no digest, since router_test.cpp leaves each only one right answer.
TEST_P(SameAnswers, FromARouterThroughEdits) {
  Digest answers;
  Random random(1);
  for (Map& map : maps_of_every_kind()) {
    for (const Moves moves : {Moves::four, Moves::eight}) {
      Router router(map, moves);
      for (int turn = 0; turn < 12; ++turn) {
        const Cell door = map.cell_at(random.below(map.cell_count()));
        map.passable(door) ? router.close(door) : router.open(door);
        map.set_passable(door, !map.passable(door));
        const std::vector<Cell> cells = map.passable_cells();
        const Cell swamp = cells[random.below(cells.size())];
        const double cost = turn < 6 ? 2 : 654.99;
        router.set_cost(swamp, cost);
        map.set_cost(swamp, cost);
        check_and_add_answers(router, map, random, answers);
      }
    }
  }
  EXPECT_EQ(answers.sum(), 10346468351701781443U);
}

TEST(InstructionSet, IsKeptByWhatWasMadeWithIt) {
  EXPECT_EQ(instruction_sets().back(), "portable");
  std::vector<Database> databases;
  for (const std::string& name : instruction_sets()) {
    const ChosenSet set(name);
    EXPECT_EQ(instruction_set(), name);
    databases.push_back(build_database(Map(2, 2, true)));
  }
  for (const Database& paths : databases)
    EXPECT_EQ(tables_of(paths).use_avx2, &paths != &databases.back());
}

TEST(InstructionSet, ThatIsUnknownOrLackingIsRefusedAndChangesNothing) {
  const ChosenSet set(" Portable");
  const auto refusal = [](std::string_view name) {
    return message_of<std::invalid_argument>([&] { use_instruction_set(name); });
  };
  EXPECT_THAT(refusal("portabel"), HasSubstr("did you mean 'portable'?"));
  EXPECT_THAT(refusal(""), HasSubstr("unknown instruction set"));
  const std::vector<std::string> present = instruction_sets();
  for (const std::string name : {"avx512", "avx2"}) {
    if (std::ranges::count(present, name) > 0) continue;
    EXPECT_THAT(refusal(name), HasSubstr(" lacks the instruction set '" + name + "' (choose from"));
  }
  EXPECT_EQ(instruction_set(), "portable");
}

}  // namespace
}  // namespace chase::testing
