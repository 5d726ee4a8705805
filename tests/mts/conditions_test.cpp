#include <gtest/gtest.h>

#include "tests/mts/fixtures.h"

namespace chase::testing {
namespace {

using mts::Outcome;
using Action = mts::Event::Action;

mts::ChaseResult round_a_block(const std::string& hunter, const mts::Conditions& conditions) {
  const mts::World world = world_of(drawn_map({".......", ".@@@@@.", "......."}));
  return run_chase(world, hunters(world, hunter), prey(world, "still"), {{{0, 0}}, {{6, 0}}},
                   rules_of(50, conditions));
}

mts::Conditions with_events(std::vector<mts::Event> events, mts::Senses senses = {}) {
  return {.upheaval = {.events = std::move(events)}, .senses = senses};
}

TEST(ChangingMap, HuntersGoRoundAClosedCellAndOneThatWalksIntoItStays) {
  const auto door = with_events({{1, Action::close, {3, 0}}, {20, Action::open, {3, 0}}});
  for (const char* name : {"mtscopa", "intercept", "jps", "cpdsearch"}) {
    EXPECT_EQ(round_a_block(name, door).rounds, 10) << name;
  }
  const mts::World world = world_of(Map(7, 1, true));
  const auto eastward = hunter_that([](const mts::View&, Budget&) { return Move::east; });
  EXPECT_EQ(
      run_chase(world, eastward, prey(world, "still"), {{{0, 0}}, {{6, 0}}}, rules_of(50, door))
          .rounds,
      23);
}

TEST(ChangingMap, AHunterIsWalledInOnceNothingCanReopen) {
  std::vector<mts::Event> events{{1, Action::close, {3, 0}}, {1, Action::close, {3, 2}}};
  const auto shut = round_a_block("astar", with_events(events));
  EXPECT_EQ(shut.outcome, Outcome::walled_in);
  EXPECT_EQ(shut.rounds, 0);
  events.push_back({30, Action::open, {3, 0}});
  EXPECT_EQ(round_a_block("astar", with_events(events)).rounds, 35);
  events.back().round = 99;
  EXPECT_EQ(round_a_block("astar", with_events(events)).outcome, Outcome::walled_in);
}

TEST(ChangingMap, ThePreysCellStaysOpenAndAHunterMayLeaveAClosedOne) {
  const auto events = with_events({{1, Action::close, {0, 0}}, {1, Action::close, {6, 0}}});
  EXPECT_EQ(round_a_block("mtdlite", events).rounds, 6);
}

TEST(ChangingMap, ARaisedCostIsPaidOrAvoided) {
  const auto paid = round_a_block("gaa", with_events({{1, Action::cost, {3, 0}, 4}}));
  EXPECT_EQ(paid.walked.cost() + paid.surcharge, 9);
  EXPECT_EQ(round_a_block("gaa", with_events({{1, Action::cost, {3, 0}, 6}})).rounds, 10);
}

TEST(ChangingMap, AllHuntersMeetTheSameChangesAndTheSamePrey) {
  const mts::World world = world_of(Map(30, 30, true));
  const auto quarry = prey(world);
  const auto history = [&](Move move) {
    std::vector<std::size_t> seen;
    const auto hunter = hunter_that([&](const mts::View& view, Budget& /*budget*/) {
      seen.push_back(view.grid.id(view.target));
      for (const mts::Change& change : view.changes) seen.push_back(change.cell);
      return move;
    });
    run_chase(world, hunter, quarry, {{{0, 0}}, {{29, 29}}, 3},
              rules_of(20, {.upheaval = {.closed_share = 0.05, .churn = 4}}));
    return seen;
  };
  const auto standing = history(Move::none);
  EXPECT_GT(standing.size(), 100);
  EXPECT_EQ(standing, history(Move::east));
}

TEST(UnknownMap, AnObstacleIsFoundOnlyWithinTheSensorsRadius) {
  const std::vector<mts::Event> events{{1, Action::close, {5, 0}}};
  EXPECT_EQ(round_a_block("astar", with_events(events, {.sensor = 5})).rounds, 10);
  EXPECT_EQ(round_a_block("astar", with_events(events, {.sensor = 2})).rounds, 16);
}

TEST(UnknownMap, AHunterWithNoWayOnLooksAgainAtWhatItFoundClosed) {
  const auto events = with_events(
      {{1, Action::close, {3, 0}}, {1, Action::close, {3, 2}}, {6, Action::open, {3, 0}}},
      {.sensor = 1});
  EXPECT_EQ(round_a_block("mtdlite", events).outcome, Outcome::captured);
}

TEST(UnknownMap, APreyOutOfSightIsSoughtWhereItWasLastSeenAndThenFound) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const mts::World world = world_of(seeded_map(seed, 20), moves_for(seed));
    const mts::Start start = seeded_start(world, seed);
    const auto team = hunters(world, "astar");
    bool followed_up = false;
    const auto watched = hunter_that([&](const mts::View& view, Budget& budget) {
      const Cell gap{view.target.x - view.self.x, view.target.y - view.self.y};
      followed_up = followed_up || view.self == start.prey[0] ||
                    std::max(std::abs(gap.x), std::abs(gap.y)) <= 2;
      EXPECT_TRUE(followed_up || view.target == start.prey[0]);
      return team[0]->decide(view, budget);
    });
    const mts::Rules rules = rules_of(20'000, {.senses = {.sight = 2}});
    EXPECT_EQ(run_chase(world, watched, prey(world), start, rules).outcome, Outcome::captured);
  }
}

TEST(Teams, EachObjectiveSharesOutThePreyItsOwnWay) {
  const mts::World world = world_of(Map(30, 30, true));
  const auto first_targets = [&](mts::Teamwork teamwork) {
    std::vector<std::size_t> targets;
    mts::Team<mts::Hunter> team;
    while (team.size() < 2) {
      team.push_back(std::make_unique<HunterOf>([&](const mts::View& view, Budget& /*budget*/) {
        targets.push_back(view.target_id);
        return Move::none;
      }));
    }
    // The first hunter is 1 and 10 from the prey, and the second 10 and 15.
    run_chase(world, team, prey(world, "still", 2), {{{10, 10}, {2, 13}}, {{9, 10}, {15, 15}}},
              rules_of(1, {.teamwork = teamwork}));
    return targets;
  };
  for (const bool by_search : {false, true}) {
    using Targets = std::vector<std::size_t>;
    EXPECT_EQ(first_targets({Objective::nearest, 1, by_search}), (Targets{0, 0}));
    EXPECT_EQ(first_targets({Objective::total, 1, by_search}), (Targets{0, 1}));
    EXPECT_EQ(first_targets({Objective::makespan, 1, by_search}), (Targets{1, 0}));
  }
}

TEST(Teams, NearestStaysExactAllThroughAChase) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const mts::World world = world_of(seeded_map(seed, 20), moves_for(seed));
    const auto hunter = hunter_that([&](const mts::View& view, Budget& /*budget*/) {
      const auto distances = reference_distances(world.map(), world.moves(), view.self);
      for (const Cell other : view.prey) {
        EXPECT_LE(distances[world.map().index(view.target)],
                  distances[world.map().index(other)] + kRounding);
      }
      return world.database().first_move(view.self, view.target);
    });
    const auto result =
        run_chase(world, hunter, prey(world, "scripted", 6), seeded_start(world, seed, 1, 6),
                  rules_of(10'000, {.teamwork = {Objective::nearest}}));
    EXPECT_EQ(result.prey_caught, 6) << "seed " << seed;
  }
}

TEST(Terrain, IsPaidForAndEventsMultiplyIt) {
  Map map(4, 1, true);
  map.set_cost({1, 0}, 2.5);
  map.set_cost({2, 0}, 0.5);
  const mts::World world = world_of(map);
  const auto cost = [&](std::vector<mts::Event> events) {
    const auto result =
        run_chase(world, hunters(world, "mtscopa"), prey(world, "still"), {{{0, 0}}, {{3, 0}}},
                  rules_of(9, with_events(std::move(events))));
    return result.walked.cost() + result.surcharge;
  };
  EXPECT_DOUBLE_EQ(cost({}), 4);
  EXPECT_DOUBLE_EQ(cost({{1, Action::cost, {1, 0}, 3}}), 9);
}

TEST(Terrain, ACostAbove655IsRefusedBeforeTheChase) {
  Map map(4, 1, true);
  map.set_cost({1, 0}, 100);
  const mts::World world = world_of(map);
  EXPECT_THROW(run_chase(world, hunters(world, "astar"), prey(world, "still"), {{{0, 0}}, {{3, 0}}},
                         rules_of(9, with_events({{99, Action::cost, {1, 0}, 7}}))),
               std::invalid_argument);
}

TEST(OpeningWalls, JoinWhatTheMapParts) {
  const mts::World world = world_of(drawn_map({"..@.."}));
  for (const char* name : {"mtscopa", "intercept", "jps", "gaa", "mtdlite"}) {
    const auto result =
        run_chase(world, hunters(world, name), prey(world, "still"), {{{0, 0}}, {{4, 0}}},
                  rules_of(50, with_events({{5, Action::open, {2, 0}}})));
    EXPECT_EQ(result.outcome, Outcome::captured) << name;
    EXPECT_EQ(result.rounds, 8) << name;
  }
}

TEST(OpeningWalls, AShiftClosesAndOpensAsManyAsItSaysInEachRound) {
  Map map(20, 20, true);
  for (const Cell cell : map.passable_cells()) map.set_passable(cell, cell.y < 15);
  const mts::World world = world_of(map);
  int walls_opened = 0;
  const auto hunter = hunter_that([&](const mts::View& view, Budget& /*budget*/) {
    EXPECT_EQ(view.changes.size(), 14);
    EXPECT_EQ(std::ranges::count(view.changes, true, &mts::Change::cheaper), 7);
    EXPECT_FALSE(view.grid.blocked(view.grid.id(view.target)));
    for (const auto [id, cheaper] : view.changes) {
      walls_opened += cheaper && !map.passable(map.cell_at(id)) ? 1 : 0;
    }
    return Move::none;
  });
  run_chase(world, hunter, prey(world, "still"), {{{0, 0}}, {{9, 9}}},
            rules_of(200, {.upheaval = {.shift = 7}}));
  EXPECT_GT(walls_opened, 100);
}

TEST(UnknownMap, AnExplorerWalksIntoADeadEndThatTheMapWouldHaveShown) {
  const mts::World world = world_of(drawn_map({".....@.", ".@@@@@.", "......."}));
  for (const char* name : {"mtscopa", "intercept", "jps", "astar"}) {
    const auto result =
        run_chase(world, hunters(world, name), prey(world, "still"), {{{0, 0}}, {{6, 0}}},
                  rules_of(50, {.senses = {.sensor = 1, .unexplored = true}}));
    EXPECT_EQ(result.rounds, 4 + 4 + 10) << name;
  }
}

TEST(UnknownMap, TheViewSaysWhetherAWallHidesThePrey) {
  const mts::World world = world_of(drawn_map({"...", ".@.", "..."}));
  const auto visible = [&](Cell from, mts::Senses senses) {
    std::optional<bool> seen;
    const auto hunter = hunter_that([&](const mts::View& view, Budget& /*budget*/) {
      seen = view.target_visible;
      return Move::none;
    });
    run_chase(world, hunter, prey(world, "still"), {{from}, {{2, 1}}},
              rules_of(1, {.senses = senses}));
    return seen;
  };
  EXPECT_EQ(visible({0, 1}, {}), true);
  EXPECT_EQ(visible({0, 1}, {.sight = 1}), false);
  EXPECT_EQ(visible({0, 1}, {.sight = 2}), true);
  EXPECT_EQ(visible({0, 1}, {.sight = 2, .line_of_sight = true}), false);
  EXPECT_EQ(visible({2, 0}, {.sight = 2, .line_of_sight = true}), true);
}

}  // namespace
}  // namespace chase::testing
