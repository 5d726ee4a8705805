// Every platform and every instruction set must come to the same digests, which is how they are
// compared with each other; the other tests show that the answers are right. A change to the
// builder may change those of databases. Then take the new ones from x86-64, and run
// scripts/test-platforms.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "cpd/build/build.h"
#include "cpd/database/tables_access.h"
#include "cpd/grid/map_generator.h"
#include "cpd/search/router.h"
#include "cpd/support/instruction_set.h"
#include "cpd/support/random.h"
#include "tests/cpd/checks.h"

namespace chase::testing {
namespace {

using ::testing::HasSubstr;

// Any change to one word changes it.
class Digest {
 public:
  void add(std::uint64_t word) { sum_ = std::rotl((sum_ ^ word) * 0x100000001b3, 29); }
  void add(Move move) { add(static_cast<std::uint64_t>(move)); }
  void add(Cell cell) { add(std::bit_cast<std::uint64_t>(cell)); }
  void add(std::optional<Cell> cell) { add(cell.value_or(Cell{-1, -1})); }
  void add(std::optional<double> cost) { add(std::bit_cast<std::uint64_t>(cost.value_or(-1))); }

  void add_all(const auto& items) {
    for (const auto item : items) add(item);
    add(Move::none);
  }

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
  Digest moves;
  Digest paths;
  Digest distances;
  for (const Database& database : databases) {
    files.add_file(database);
    for (const auto& [from, to] : any_pairs(database.map(), 500)) {
      moves.add(database.first_move(from, to));
      paths.add_all(database.path(from, to));
      paths.add_all(database.waypoints(from, to));
      distances.add(database.distance(from, to));
    }
  }
  EXPECT_EQ(files.sum(), 1U);
  EXPECT_EQ(moves.sum(), 2U);
  EXPECT_EQ(paths.sum(), 3U);
  EXPECT_EQ(distances.sum(), 4U);
}

TEST_P(SameAnswers, FromTheDatabasesOfGraphs) {
  Digest files;
  Digest answers;
  for (int kind = 0; kind <= static_cast<int>(GraphKind::dense); ++kind) {
    const GraphDatabase paths = build_database(seeded_graph(static_cast<GraphKind>(kind), 1, 500),
                                               {.distance_index = true});
    files.add_file(paths);
    for (NodeId from = 0; from < paths.node_count(); ++from) {
      const auto to = static_cast<NodeId>(std::size_t{from} * 31 % paths.node_count());
      answers.add_all(paths.path(from, to));
      answers.add(paths.distance(from, to).value_or(1));
    }
  }
  EXPECT_EQ(files.sum(), 5U);
  EXPECT_EQ(answers.sum(), 6U);
}

TEST_P(SameAnswers, FromARouterThroughEdits) {
  Digest answers;
  Random random(1);
  for (const Map& map : maps_of_every_kind()) {
    for (const Moves moves : {Moves::four, Moves::eight}) {
      Router router(map, moves);
      const auto any_cell = [&] { return map.cell_at(random.below(map.cell_count())); };
      for (int turn = 0; turn < 40; ++turn) {
        router.close(any_cell());
        router.open(any_cell());
        router.set_cost(any_cell(), turn < 20 ? 2 : 654.99);
        const std::vector<Cell> cells{any_cell(), any_cell(), any_cell(), any_cell()};
        const int size = turn % 8 == 0 ? 2 : 1;
        answers.add(router.first_move(cells[0], cells[1], size));
        answers.add(router.distance(cells[1], cells[2], size));
        answers.add_all(router.path(cells[2], cells[3], size));
        answers.add(router.nearest_goal(cells[0], std::span(cells).last(3), size));
        answers.add(router.nearest_reachable(cells[3], cells[0], size));
      }
    }
  }
  EXPECT_EQ(answers.sum(), 7U);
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
