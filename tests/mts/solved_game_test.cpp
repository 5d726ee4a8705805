#include "mts/search/solved_game.h"

#include <gmock/gmock.h>

#include <map>
#include <tuple>

#include "tests/mts/fixtures.h"

namespace chase::testing {
namespace {

using mts::Outcome;

// Plain minimax by the oracle's move rules.
class Minimax {
 public:
  Minimax(const mts::World& world, mts::Pace pace, std::uint64_t last_round)
      : world_(world), pace_(pace), last_round_(last_round) {}

  // Whether the hunter can force a capture by the last round. `ply` 0 is the hunter's.
  bool wins(Cell hunter, Cell quarry, std::uint64_t round = 1, std::uint32_t ply = 0) {
    if (hunter == quarry) return true;
    if (ply > pace_.steps_in(round)) return wins(hunter, quarry, round + 1);
    if (round > last_round_) return false;
    const std::tuple key(world_.map().index(hunter), world_.map().index(quarry), round, ply);
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    const Cell mover = ply == 0 ? hunter : quarry;
    const bool mover_succeeds = std::ranges::any_of(chase::detail::kMoveOffsets, [&](Cell offset) {
      const Cell to{mover.x + offset.x, mover.y + offset.y};
      if (to != mover && step_cost(world_.map(), world_.moves(), mover, to) == kNoPath)
        return false;
      return ply == 0 ? wins(to, quarry, round, 1) : !wins(hunter, to, round, ply + 1);
    });
    return known_[key] = mover_succeeds == (ply == 0);
  }

 private:
  const mts::World& world_;
  mts::Pace pace_;
  std::uint64_t last_round_;
  std::map<std::tuple<std::size_t, std::size_t, std::uint64_t, std::uint32_t>, bool> known_;
};

TEST(SolvedGame, TheOptimalPairPlaysForAsLongAsMinimaxSays) {
  const std::vector<std::string> paces{"rest=3", "rest=0", "rest=0:speed=0.6", "rest=2:speed=1.5",
                                       "rest=10"};
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const mts::World world = world_of(seeded_map(seed, 6), moves_for(seed));
    const auto quarry = prey(world, "optimal:" + paces[seed % paces.size()]);
    const mts::Start start = seeded_start(world, seed);
    const auto result =
        run_chase(world, hunters(world, "optimal"), quarry, start, {.max_rounds = 40});
    const auto wins_by = [&](std::uint64_t round) {
      return Minimax(world, quarry[0]->pace(), round).wins(start.hunters[0], start.prey[0]);
    };
    ASSERT_EQ(wins_by(result.rounds), result.outcome == Outcome::captured);
    ASSERT_TRUE(result.rounds == 0 || !wins_by(result.rounds - 1));
  }
}

TEST(SolvedGame, NoHunterIsQuickerAndNoPreyLastsLonger) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const mts::World world = world_of(seeded_map(seed, 12), moves_for(seed));
    const auto rounds = [&](const std::string& hunter, const std::string& quarry) {
      const auto result = run_chase(world, hunters(world, hunter), prey(world, quarry),
                                    seeded_start(world, seed), {.max_rounds = 2000});
      EXPECT_NE(result.outcome, Outcome::hunter_failed) << result.failure;
      return result.rounds;
    };
    const std::uint64_t value = rounds("optimal", "optimal");
    for (const auto& entry : mts::hunter_registry().entries()) {
      if (entry.name == "clairvoyant") continue;  // this prey has no route to foresee
      EXPECT_GE(rounds(entry.name, "optimal"), value) << entry.name << ", seed " << seed;
    }
    for (const char* quarry : {"scripted", "still", "random", "flee", "trailmax:replan=3"}) {
      EXPECT_LE(rounds("optimal", quarry), value) << quarry << ", seed " << seed;
    }
  }
}

TEST(SolvedGame, AMapTooLargeIsRefusedWithTheSize) {
  const mts::World world = world_of(Map(100, 100, true));
  EXPECT_THAT([&] { prey(world, "optimal"); },
              ::testing::ThrowsMessage<std::invalid_argument>(::testing::HasSubstr("7248 MiB")));
}

TEST(Pace, SpreadsItsStepsEvenlyAndRepeatsWithItsPeriod) {
  for (const mts::Pace pace : {mts::Pace{10, 100}, {0, 75}, {4, 130}, {1, 100}, {7, 1}}) {
    std::uint64_t steps = 0;
    std::uint64_t awake = 0;
    for (std::uint64_t round = 1; round < 2000; ++round) {
      awake += pace.rest == 0 || round % pace.rest != 0 ? 1 : 0;
      steps += pace.steps_in(round);
      ASSERT_EQ(steps, awake * pace.speed / 100);
      ASSERT_EQ(pace.steps_in(round), pace.steps_in(round + mts::period_of(pace)));
    }
  }
}

TEST(TrailMax, PassesTheDeadEndThatTrapsAFleeingPrey) {
  const mts::World world =
      world_of(drawn_map({"@@@.@@@@@@@@@@", "..............", "@@@@@@@@@@@@@@"}));
  const auto rounds = [&](const std::string& name) {
    return run_chase(world, hunters(world, "astar"), prey(world, name), {{{0, 1}}, {{3, 1}}})
        .rounds;
  };
  EXPECT_EQ(rounds("flee:rest=0"), 4);
  EXPECT_EQ(rounds("trailmax:rest=0"), 13);
}

}  // namespace
}  // namespace chase::testing
