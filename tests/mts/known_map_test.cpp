#include <gtest/gtest.h>

#include <set>

#include "cpd/support/text.h"
#include "tests/mts/fixtures.h"

namespace chase::testing {
namespace {

struct Ground {
  mts::Conditions conditions;
  bool terrain = false;
};

const std::vector<Ground>& grounds() {
  static const std::vector<Ground> all{
      {{.upheaval = {.closed_share = 0.1}}},
      {{.upheaval = {.churn = 3, .churn_rounds = 7}}},
      {{.upheaval = {.churn = 2, .churn_rounds = 1000}}},
      {{.upheaval = {.churn = 8, .churn_rounds = 9, .churn_cost = 5}}},
      {{.upheaval = {.closed_share = 0.1, .churn = 1}, .senses = {.sensor = 1, .sight = 3}}},
      {{.upheaval = {.shift = 1}}},
      {{.upheaval = {.churn = 1, .shift = 4}}},
      {{.upheaval = {.shift = 2}, .senses = {.sensor = 2, .sight = 5, .line_of_sight = true}}},
      {{.senses = {.sensor = 1, .unexplored = true}}},
      {{.upheaval = {.churn = 1}, .senses = {4, 6, true, true}}},
      {{}, true},
      {{.upheaval = {.churn = 4, .churn_rounds = 9, .churn_cost = 3, .shift = 1}}, true},
      {{.senses = {.sensor = 2, .unexplored = true}}, true}};
  return all;
}

mts::World world_on(const Ground& ground, std::uint64_t seed, int side) {
  const Map map = seeded_map(seed, side);
  return world_of(ground.terrain ? with_terrain(map, seed) : map, moves_for(seed));
}

bool refuses_ground(const std::string& name, const Ground& ground) {
  const auto& [teamwork, upheaval, senses] = ground.conditions;
  if (name == "jps") return ground.terrain || upheaval.churn_cost > 1;
  if (name == "mtsub") return ground.terrain || ground.conditions.map_changes();
  if (name == "clairvoyant" || name == "optimal") return ground.conditions.map_changes();
  return name.starts_with("cpdsearch") &&
         (ground.terrain || upheaval.shift > 0 || senses.unexplored);
}

// Checks each move of a hunter, which may be kept from its foresight as a user's wrapper keeps it.
class Checked final : public mts::Hunter {
 public:
  Checked(const mts::World& world, const std::string& name, bool foresees)
      : world_(world), hunter_(std::move(hunters(world, name)[0])), foresees_(foresees) {}

  void start() override { hunter_->start(); }
  void foresee(const mts::Foresight& foresight) override {
    if (foresees_) hunter_->foresee(foresight);
  }
  Move decide(const mts::View& view, Budget& budget) override {
    const Move move = hunter_->decide(view, budget);
    expect_shortest(world_, view, move);
    return move;
  }

 private:
  const mts::World& world_;
  std::unique_ptr<mts::Hunter> hunter_;
  bool foresees_;
};

class OptimalOnAChangingMap : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, OptimalOnAChangingMap,
                         ::testing::Values("mtscopa", "astar", "ara", "iara", "gfra", "mtdlite",
                                           "gaa", "jps", "cpdsearch", "cpdsearch:reuse=0",
                                           "lsslrta"),
                         test_name);

TEST_P(OptimalOnAChangingMap, EveryMoveIsOnAShortestPathOfTheMapThatItKnows) {
  int captures = 0;
  for (std::uint64_t seed = 0; seed < 650 && !HasFailure(); ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    const Ground& ground = grounds()[seed % grounds().size()];
    if (refuses_ground(GetParam(), ground)) continue;
    const mts::World world = world_on(ground, seed, 24);
    const std::size_t size = seed % 5 == 0 ? 2 : 1;
    mts::Team<mts::Hunter> team;
    while (team.size() < size)
      team.push_back(std::make_unique<Checked>(world, GetParam(), seed % 3 > 0));
    const auto result =
        run_chase(world, team, prey(world, "scripted", size), seeded_start(world, seed, size, size),
                  rules_of(60, ground.conditions));
    EXPECT_NE(result.outcome, mts::Outcome::hunter_failed) << result.failure;
    captures += result.outcome == mts::Outcome::captured ? 1 : 0;
  }
  EXPECT_GT(captures, 150);
}

// Open maps and long chases give a tree time to age.
TEST(KeptTrees, GiveShortestPathsHoweverOldTheyAre) {
  std::uint64_t decisions = 0;
  std::uint64_t searches = 0;
  for (std::uint64_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    const mts::World world = world_of(seeded_map(seed, 48), moves_for(seed));
    mts::Team<mts::Hunter> team;
    team.push_back(std::make_unique<Checked>(world, "mtscopa", true));
    for (std::uint64_t chase = seed; chase < seed + 3; ++chase) {
      const mts::Conditions& conditions = grounds()[chase % grounds().size()].conditions;
      const char* name = std::array{"scripted", "flee:speed=2", "random"}[seed % 3];
      const auto result = run_chase(world, team, prey(world, name), seeded_start(world, chase),
                                    rules_of(60, conditions));
      EXPECT_EQ(result.failure, "");
      decisions += result.effort.decisions;
      searches += result.effort.searches;
    }
  }
  EXPECT_LT(3 * searches, decisions);
}

TEST(KeptTrees, ExpandFewerJumpPointsThanSearchesFromScratch) {
  Map map(80, 80, true);
  Random random(1);
  for (const Cell cell : map.passable_cells()) map.set_passable(cell, !random.chance(0.1));
  const mts::World world = world_of(map, Moves::eight);
  const auto expansions = [&](const char* name) {
    std::uint64_t sum = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      sum += run_chase(world, hunters(world, name), prey(world), seeded_start(world, seed),
                       rules_of(500, {.upheaval = {.shift = 1}}))
                 .effort.expansions;
    }
    return sum;
  };
  EXPECT_LT(3 * expansions("mtscopa"), 2 * expansions("jps"));
}

TEST(DatabaseHunters, LeaveAWallThatHasClosedOnThemThoughTheMapIsThenTheDatabases) {
  using enum mts::Event::Action;
  for (const double cost : {1, 2}) {
    Map map = drawn_map({".@...."});
    map.set_cost({5, 0}, cost);
    const mts::World world = world_of(map);
    const mts::Upheaval upheaval{.events = {{1, open, {1, 0}}, {2, close, {1, 0}}}};
    for (const char* name : {"mtscopa", "intercept"}) {
      const auto result = run_chase(world, hunters(world, name), prey(world, "still"),
                                    {{{0, 0}}, {{5, 0}}}, rules_of(20, {.upheaval = upheaval}));
      EXPECT_EQ(result.rounds, 5) << name;
    }
  }
}

// Its scans read 56 cells at a time.
TEST(JumpPoints, AreRightAlongLongLinesAndFromOneChaseToTheNext) {
  for (std::uint64_t seed = 0; seed < 24 && !HasFailure(); ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    Random random(seed, 9);
    const auto length = static_cast<std::int32_t>(110 + seed);
    Map map = seed % 4 < 2 ? Map(length, 6, true) : Map(6, length, true);
    for (int wall = 0; wall < 5; ++wall)
      map.set_passable(any_of(map.passable_cells(), random), false);
    const mts::World world = world_of(map, moves_for(seed));
    mts::Team<mts::Hunter> team;
    team.push_back(std::make_unique<Checked>(world, "jps", true));
    const auto cells = world.components().largest();
    for (const std::uint32_t shift : {1U, 0U}) {
      EXPECT_GT(run_chase(world, team, prey(world), {{cells.back()}, {cells.front()}, seed},
                          rules_of(60, {.upheaval = {.shift = shift}}))
                    .effort.searches,
                0);
    }
  }
}

TEST(KeptPaths, OutlastAWallThatOpensOutOfTheirWay) {
  const mts::World world =
      world_of(drawn_map({"..........", "..........", "..........", "....@....."}));
  const mts::Upheaval upheaval{
      .events = {{1, mts::Event::Action::close, {0, 3}}, {3, mts::Event::Action::open, {4, 3}}}};
  for (const char* name : {"jps", "mtscopa"}) {
    const auto result = run_chase(world, hunters(world, name), prey(world, "still"),
                                  {{{0, 0}}, {{9, 0}}}, rules_of(20, {.upheaval = upheaval}));
    EXPECT_EQ(result.effort.searches, 1) << name;
  }
}

mts::Rules with_random_ties(mts::Rules rules) {
  rules.ties = mts::Ties::random;
  return rules;
}

TEST(RandomTies, MakeAllOptimalHuntersWalkTheSameShortestPaths) {
  for (std::uint64_t seed = 0; seed < 6 * grounds().size() && !HasFailure(); ++seed) {
    const Ground& ground = seed % 6 == 0 ? Ground{} : grounds()[seed % grounds().size()];
    const mts::World world = world_on(ground, seed, 20);
    const std::size_t size = seed % 5 == 0 ? 2 : 1;
    std::vector<Cell> first;
    for (const char* name :
         {"mtscopa", "astar", "ara", "iara", "gfra", "mtdlite", "gaa", "jps", "cpdsearch"}) {
      SCOPED_TRACE(concat(name, ", seed ", seed));
      if (refuses_ground(name, ground)) continue;
      mts::Team<mts::Hunter> team;
      while (team.size() < size) team.push_back(std::make_unique<Checked>(world, name, true));
      std::vector<Cell> cells;
      mts::Rules rules = with_random_ties(rules_of(40, ground.conditions));
      rules.spectator = [&](const mts::Snapshot& now) { cells.push_back(now.hunters.back()); };
      run_chase(world, team, prey(world), seeded_start(world, seed, size), rules);
      if (first.empty()) first = cells;
      EXPECT_EQ(cells, first);
    }
  }
}

TEST(RandomTies, DrawEachMoveThatStartsAShortestPathAndNoOther) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    const Ground ground{{.upheaval = {.closed_share = seed % 4 < 2 ? 0 : 1e-9}}, seed % 3 == 0};
    const mts::World world = world_on(ground, seed, 14);
    mts::Start start = seeded_start(world, seed);
    const Cell from = start.hunters[0];
    if (from == start.prey[0]) continue;
    const Map& map = world.map();
    const std::vector<double> left = reference_distances(map, world.moves(), start.prey[0]);
    std::set<Cell> expected;
    world.grid().for_each_neighbour(world.grid().id(from), [&](Move move, CellId id) {
      const double cost = step_cost(map, world.moves(), from, step(from, move)) + left[id];
      if (cost < left[map.index(from)] + kRounding) expected.insert(step(from, move));
    });
    std::set<Cell> drawn;
    mts::Rules rules = with_random_ties(rules_of(1, ground.conditions));
    rules.spectator = [&](const mts::Snapshot& now) {
      if (now.round == 1) drawn.insert(now.hunters[0]);
    };
    for (start.seed = 0; start.seed < 30; ++start.seed) {
      run_chase(world, hunters(world, "astar"), prey(world, "still"), start, rules);
    }
    EXPECT_EQ(drawn, expected);
  }
}

TEST(RandomTies, ChargeAHunterOnlyForTheChaseThatItChoseItself) {
  const mts::World world = world_of(Map(30, 30, true));
  const auto play = [&](mts::Ties ties) {
    return run_chase(world, hunters(world, "astar"), prey(world, "still"), {{{0, 0}}, {{29, 29}}},
                     {.limit = parse_limit("10exp"), .overrun = Overrun::forfeit, .ties = ties});
  };
  const auto own = play(mts::Ties::own);
  const auto drawn = play(mts::Ties::random);
  EXPECT_EQ(drawn.effort.searches, 1);
  EXPECT_EQ(drawn.effort.expansions, own.effort.expansions);
  EXPECT_GT(own.forfeited_rounds, 0);
  EXPECT_EQ(drawn.forfeited_rounds, own.forfeited_rounds);
}

TEST(RandomTies, ForfeitForEveryLateMoveOfALongerPlayAndShowNoEffort) {
  const mts::World world = world_of(Map(30, 30, true));
  const auto always_late = hunter_that([&](const mts::View& view, Budget& budget) {
    budget.count_expansions(25);
    return world.database().first_move(view.self, view.target);
  });
  int longer = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto result =
        run_chase(world, always_late, prey(world), seeded_start(world, seed),
                  {.limit = parse_limit("20exp"),
                   .overrun = Overrun::forfeit,
                   .spectator = [](const mts::Snapshot& now) { EXPECT_EQ(now.effort.overruns, 0); },
                   .ties = mts::Ties::random});
    EXPECT_EQ(result.rounds / 2, result.walked.steps());  // the prey may walk into it as it waits
    longer += result.walked.steps() > result.effort.decisions ? 1 : 0;
  }
  EXPECT_GT(longer, 0);
}

TEST(RandomTies, AreNamedWhenOnlyTheyMakeAHunterFail) {
  const mts::World world = world_of(Map(30, 30, true));
  Cell expected;
  const auto trusting = hunter_that([&](const mts::View& view, Budget&) {
    if (view.round > 1 && view.self != expected) throw std::runtime_error("lost");
    const Move move = world.database().first_move(view.self, view.target);
    expected = step(view.self, move);
    return move;
  });
  const auto failure = [&](mts::Ties ties) {
    return run_chase(world, trusting, prey(world, "still"), {{{0, 0}}, {{29, 12}}}, {.ties = ties})
        .failure;
  };
  EXPECT_EQ(failure(mts::Ties::own), "");
  EXPECT_TRUE(failure(mts::Ties::random).starts_with("random ties replace moves"));
  EXPECT_TRUE(failure(mts::Ties::random).ends_with("lost"));
}

TEST(RandomTies, LeaveDetoursAndDeliberateChoicesAlone) {
  const mts::World world = world_of(Map(30, 30, true));
  const auto walk = [&](const mts::Team<mts::Hunter>& team, mts::Ties ties) {
    std::vector<Cell> cells;
    run_chase(world, team, prey(world), {{{9, 9}}, {{29, 29}}},
              {.max_rounds = 9,
               .spectator = [&](const mts::Snapshot& now) { cells.push_back(now.hunters[0]); },
               .ties = ties});
    return cells;
  };
  const auto is_left_alone = [&](const mts::Team<mts::Hunter>& team) {
    return walk(team, mts::Ties::own) == walk(team, mts::Ties::random);
  };
  EXPECT_FALSE(is_left_alone(hunters(world, "mtscopa")));
  EXPECT_TRUE(is_left_alone(hunter_that([](const mts::View&, Budget&) { return Move::north; })));
  for (const char* name : {"intercept", "cutoff", "cra", "clairvoyant"}) {
    EXPECT_TRUE(is_left_alone(hunters(world, name))) << name;
  }
}

TEST(EveryHunter, PlaysOnEachGroundOrRefusesIt) {
  for (const auto& entry : mts::hunter_registry().entries()) {
    for (std::uint64_t seed = 0; seed < 4 * grounds().size(); ++seed) {
      SCOPED_TRACE(concat(entry.name, ", seed ", seed));
      const Ground& ground = grounds()[seed % grounds().size()];
      const mts::World world = world_on(ground, seed, 12);
      const auto play = [&] {
        const mts::Rules rules = rules_of(100, ground.conditions);
        return run_chase(world, hunters(world, entry.name), prey(world), seeded_start(world, seed),
                         seed % 4 == 0 ? with_random_ties(rules) : rules);
      };
      if (refuses_ground(entry.name, ground)) {
        EXPECT_THROW(play(), std::invalid_argument);
      } else {
        EXPECT_EQ(play().failure, "");
      }
    }
  }
}

// The loop throws for a prey's illegal move.
TEST(EveryPrey, MovesLegallyOnEachGroundAndOntoOpenedWalls) {
  const auto idle = hunter_that([](const mts::View&, Budget&) { return Move::none; });
  for (const char* name :
       {"scripted", "scripted:range=2", "random", "flee", "trailmax", "minimax"}) {
    int rounds_on_walls = 0;
    for (std::uint64_t seed = 0; seed < 10 * grounds().size(); ++seed) {
      const Ground& ground = grounds()[seed % grounds().size()];
      const mts::World world = world_on(ground, seed, 12);
      mts::Rules rules = rules_of(100, ground.conditions);
      rules.spectator = [&](const mts::Snapshot& now) {
        for (const Cell cell : now.prey) rounds_on_walls += world.map().passable(cell) ? 0 : 1;
      };
      run_chase(world, idle, prey(world, name), seeded_start(world, seed), rules);
    }
    EXPECT_GT(rounds_on_walls, 0) << name;
  }
  const mts::World world = world_of(drawn_map({"...@"}));
  EXPECT_THROW(run_chase(world, idle, prey(world, "optimal"), {{{0, 0}}, {{2, 0}}},
                         rules_of(9, {.upheaval = {.shift = 1}})),
               std::invalid_argument);
}

}  // namespace
}  // namespace chase::testing
