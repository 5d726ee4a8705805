#include "mts/stepped_chase.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include "mts/learning/observations.h"
#include "tests/mts/fixtures.h"

namespace chase::testing {
namespace {

// Each round's number, hunters and free prey.
using Course = std::vector<std::tuple<std::uint64_t, std::vector<Cell>, std::vector<Cell>>>;

mts::Rules noting_course(mts::Rules rules, Course& course) {
  rules.spectator = [&course](const mts::Snapshot& now) {
    course.emplace_back(now.round, std::vector(now.hunters.begin(), now.hunters.end()),
                        std::vector(now.prey.begin(), now.prey.end()));
  };
  return rules;
}

mts::Rules stepping_rules(std::uint64_t seed) {
  const std::array<mts::Conditions, 5> conditions{
      {{},
       {.upheaval = {.closed_share = 0.2}},
       {.upheaval = {.churn = 2, .churn_rounds = 5}, .senses = {.sensor = 2}},
       {.upheaval = {.shift = 1}, .senses = {.sight = 3, .line_of_sight = true}},
       {.senses = {.sensor = 1, .unexplored = true}}}};
  mts::Rules rules = rules_of(30, conditions.at(seed % conditions.size()));
  if (seed % 7 == 0) {
    rules.ties = mts::Ties::random;
  } else if (seed % 7 == 1) {
    rules.limit = parse_limit("9exp");
    rules.overrun = Overrun::forfeit;
  }
  return rules;
}

TEST(SteppedChase, IsTheChaseOfRunChaseWhicheverSideItWaitsFor) {
  const std::array kinds{"flee:rest=3", "random:speed=2.5", "scripted:speed=0.4", "still"};
  for (std::uint64_t seed = 0; seed < 140; ++seed) {
    SCOPED_TRACE(seed);
    const mts::World world = world_of(seeded_map(seed, 16), moves_for(seed / 4));
    const mts::Start start = seeded_start(world, seed, 1 + seed % 3, 1 + seed / 3 % 3);
    const auto pack = hunters(world, "astar", start.hunters.size());
    const auto herd = prey(world, kinds.at(seed % kinds.size()), start.prey.size());
    Course whole;
    const mts::ChaseResult result =
        run_chase(world, pack, herd, start, noting_course(stepping_rules(seed), whole));
    for (const mts::Side side : {mts::Side::hunters, mts::Side::prey}) {
      Course stepped;
      const mts::Rules rules = noting_course(stepping_rules(seed), stepped);
      const auto chase = start_chase(world, pack, herd, start, rules, side);
      std::uint64_t steps = 0;
      for (; !chase->state().over; ++steps) chase->step();
      EXPECT_EQ(stepped, whole);
      EXPECT_EQ(chase->state().result->outcome, result.outcome);
      EXPECT_EQ(chase->state().rounds, result.rounds);
      EXPECT_TRUE(side == mts::Side::prey || steps == result.rounds);
    }
  }
}

// The arrays are no larger than they must be, so a sanitizer sees any spill.
TEST(Viewer, ShowsTheSquareAroundAHunterAtEveryRadius) {
  for (std::int32_t radius = 1; radius < 20; ++radius) {
    const mts::World world = world_of(seeded_map(radius, 16));
    const mts::Viewer viewer(world, {}, mts::Side::hunters, radius, false);
    mts::Episode episode(world, 1, prey(world), {});
    const auto cells = world.components().largest();
    episode.start({{cells.back()}, {cells.front()}}, 10);

    std::vector<std::int8_t> expected;
    for (std::size_t plane = 0; plane < mts::Observations::kPlanes; ++plane) {
      for (std::size_t place = 0; place < viewer.width() * viewer.width(); ++place) {
        const Cell cell{cells.back().x - radius + static_cast<int>(place % viewer.width()),
                        cells.back().y - radius + static_cast<int>(place / viewer.width())};
        const std::array marks{!world.map().passable(cell), false,
                               cell == cells.front() && cells.size() > 1};
        expected.push_back(marks.at(plane) ? 1 : 0);
      }
    }
    std::vector<std::int8_t> view(expected.size(), 7);
    std::array<std::int32_t, 2> position{};
    std::array<std::int32_t, 2> target{};
    std::array<std::int8_t, 5> mask{};
    viewer.observe(episode,
                   {.view = view.data(),
                    .position = position.data(),
                    .target = target.data(),
                    .action_mask = mask.data()},
                   0);
    EXPECT_EQ(view, expected) << radius;
  }
}

}  // namespace
}  // namespace chase::testing
