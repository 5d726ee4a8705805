// The parts of local avoidance, each against an oracle of its own.
#include <numeric>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "agents/crowds/avoider.h"
#include "agents/crowds/linear_program.h"
#include "agents/crowds/measures.h"
#include "agents/crowds/nearest.h"
#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

float worst_violation(const HalfPlanes& planes, std::size_t first, std::size_t last, Vec2 at) {
  float worst = 0;
  for (std::size_t i = first; i < last; ++i) worst = std::max(worst, planes.violation(i, at));
  return worst;
}

// Hard ones allow standing still, as walls do. Some repeat or face an earlier one.
HalfPlanes random_planes(Random& random) {
  HalfPlanes planes;
  planes.hard = random.below(4);
  const std::size_t count = planes.hard + 1 + random.below(18);
  const float most = uniform(random, -0.1F, 0.6F);
  for (std::size_t i = 0; i < count; ++i) {
    Vec2 normal = random_direction(random);
    if (i > 0 && random.chance(0.2)) {
      normal = planes.normal(random.below(i)) * (random.chance(0.5) ? 1.0F : -1.0F);
    }
    planes.add(normal, uniform(random, -1, i < planes.hard ? -0.05F : most));
  }
  return planes;
}

TEST(LinearProgram, NoVelocityOfAFineGridIsBetter) {
  Random random(1);
  HalfPlanes scratch;
  int feasible = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const HalfPlanes planes = random_planes(random);
    const Vec2 preferred = random_in_disc(random, 1.5F);
    float least_violation = kInfinity;
    float least_distance = kInfinity;
    for (int cell = 0; cell < 101 * 101; ++cell) {
      const auto [row, column] = std::div(cell, 101);
      const Vec2 at = Vec2{static_cast<float>(column - 50), static_cast<float>(row - 50)} / 50;
      if (length(at) > 1 || worst_violation(planes, 0, planes.hard, at) > 0) continue;
      const float violation = worst_violation(planes, planes.hard, planes.count, at);
      least_violation = std::min(least_violation, violation);
      if (violation == 0) least_distance = std::min(least_distance, distance(at, preferred));
    }
    const Vec2 best = best_velocity(planes, preferred, 1, scratch);
    ASSERT_LE(length(best), 1.0001F) << trial;
    ASSERT_LE(worst_violation(planes, 0, planes.hard, best), 1e-4F) << trial;
    ASSERT_LE(worst_violation(planes, planes.hard, planes.count, best), least_violation + 1e-4F)
        << trial;
    ASSERT_LE(distance(best, preferred), least_distance + 1e-4F) << trial;
    feasible += least_violation == 0 ? 1 : 0;
  }
  EXPECT_GT(feasible, 100);
  EXPECT_LT(feasible, 300);
}

TEST(NearestSearch, AgreesWithSortingAllPointsWhateverTheGuess) {
  const SceneRun running(scene_text(R"(
    world.size = [30, 30]
    roadmap.nodes = 10
    group = [{ name = "a", behaviour = "stand", count = 400, start = "anywhere" },
             { name = "b", behaviour = "stand", count = 100, start.grid = [5, 5, 15, 15] }])"));
  const NeighbourGrid& grid = running.simulation.neighbours();
  Random random(2);
  NearestSearch search;
  for (std::uint32_t slot = 0; slot < grid.ids().size(); ++slot) {
    const std::size_t count = 1 + random.below(kMostNeighbours);
    const float range = uniform(random, 0.5F, 15);
    const auto squared = [&](std::uint32_t other) {
      return length_squared(grid.at(other) - grid.at(slot));
    };
    const auto wanted = [](std::uint32_t other) { return other % 5 != 0; };
    std::vector<std::uint32_t> all(grid.ids().size());
    std::iota(all.begin(), all.end(), 0);
    std::erase_if(all,
                  [&](auto other) { return !wanted(other) || squared(other) >= square(range); });
    std::ranges::stable_sort(all, {}, squared);
    all.resize(std::min(all.size(), count));
    float reach = slot % 2 == 0 ? 0 : uniform(random, 0.01F, 20);
    const auto found = search.find(grid, grid.at(slot), count, range, reach, wanted);
    ASSERT_EQ(std::vector(found.begin(), found.end()), all) << slot;
  }
}

struct Disc {
  Vec2 at;
  Vec2 velocity;
  Vec2 preferred;
};

Surroundings facing(const Disc& own, const Disc& other, float share = 0.5F) {
  Surroundings around{
      .preferred = own.preferred, .velocity = own.velocity, .radius = 0.2F, .max_speed = 9};
  around.add(Other{other.at - own.at, other.velocity, 0.2F, share});
  around.solid = 1;
  return around;
}

float closest_approach(Vec2 offset, Vec2 relative, float time) {
  return length(nearest_on_segment({}, offset, offset + relative * time));
}

TEST(Orca, TwoWhoWouldCollideMissByNothingAndShareTheChange) {
  const std::unique_ptr<Avoider> orca = make_orca({}, false, 0);
  Random random(3);
  int conflicts = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Vec2 first = random_in_disc(random, 1.3F);
    const Vec2 second = random_in_disc(random, 1.3F);
    const Disc one{{}, first, first};
    const Disc other{random_direction(random) * uniform(random, 0.45F, 3), second, second};
    const Vec2 own = orca->choose(facing(one, other), random);
    const Vec2 theirs = orca->choose(facing(other, one), random);
    if (closest_approach(other.at, second - first, 2) > 0.4F) {
      ASSERT_EQ(own, first);
      continue;
    }
    ++conflicts;
    ASSERT_NEAR(closest_approach(other.at, theirs - own, 2), 0.4F, 1e-3F);
    ASSERT_LT(distance(own - first, second - theirs), 1e-4F);
    const Vec2 alone = orca->choose(facing(one, other, 1), random);
    ASSERT_NEAR(closest_approach(other.at, second - alone, 2), 0.4F, 1e-3F);
  }
  EXPECT_GT(conflicts, 200);
}

TEST(Orca, GuardsLetAFileKeepItsSpeedAndNoPairTouch) {
  const std::unique_ptr<Avoider> orca = make_orca({}, true, 0);
  Random random(4);
  const Vec2 pace{1.3F, 0};
  EXPECT_EQ(orca->choose(facing({{}, pace, pace}, {{0.55F, 0}, pace, pace}), random), pace);
  for (int trial = 0; trial < 3000; ++trial) {
    const auto any = [&] { return random_in_disc(random, 3); };
    const Disc one{{}, any(), any()};
    const Disc other{random_direction(random) * uniform(random, 0.4F, 0.6F), any(), any()};
    // Each is also pressed toward the other by something that is not solid.
    const auto choice = [&](const Disc& own, const Disc& met) {
      Surroundings around = facing(own, met);
      around.add(Other{unit(own.at - met.at) * 0.1F, {}, 1, 1});
      return orca->choose(around, random);
    };
    ASSERT_GT(closest_approach(other.at, choice(other, one) - choice(one, other), 0.1F), 0.399F);
  }
}

TEST(SampledRvo, ACautiousAgentLeavesTheReciprocalObstacleByLittle) {
  const std::unique_ptr<Avoider> rvo = make_rvo({}, 4000, 100);
  const Disc one{{}, {1, 0}, {1, 0}};
  const Disc other{{2, 0}, {-1, 0}, {-1, 0}};
  Surroundings around = facing(one, other);
  around.max_speed = 1.3F;
  Random random(4);
  const Vec2 chosen = rvo->choose(around, random);
  EXPECT_GE(closest_approach(other.at, other.velocity - (chosen * 2 - one.velocity), 2), 0.4F);
  // The obstacle's apex is at rest, and the sine of its half-angle is 0.4 / 2.
  EXPECT_NEAR(distance(chosen, one.preferred), 0.22F, 0.02F);
}

TEST(SocialForce, RepulsionIsTheSlopeOfTheEllipticalPotential) {
  const std::unique_ptr<Avoider> model = make_social_force({}, {});
  const Vec2 stride{-1, 0.4F};
  const auto potential = [&](Vec2 away) {
    const float b =
        std::sqrt(square(length(away) + distance(away, stride)) - length_squared(stride)) / 2;
    return 2.1F * std::exp(-b / 0.3F);
  };
  Random random(5);
  for (const Vec2 at : {Vec2{1.5F, 0.3F}, Vec2{0.4F, -0.8F}, Vec2{-0.7F, 0.1F}}) {
    const auto slope = [&](Vec2 by) { return (potential(by - at) - potential(-by - at)) / 2e-3F; };
    const Vec2 force = -Vec2{slope({1e-3F, 0}), slope({0, 1e-3F})} * (at.x > 0 ? 1 : 0.5F);
    const Vec2 chosen = model->choose(facing({{}, {1, 0}, {1, 0}}, {at, stride / 2, {}}), random);
    EXPECT_LT(distance((chosen - Vec2{1, 0}) / 0.1F, force), 0.01F * length(force));
  }
}

TEST(CrowdMeasures, LaneOrderIsTheMeanOverWalkers) {
  const std::vector<LaneWalker> walkers{{0, true},  {0, true}, {0, true}, {0, false},
                                        {2, false}, {5, true}, {5, false}};
  EXPECT_DOUBLE_EQ(lane_order(walkers), (4 * 0.25 + 1 + 2 * 0) / 7);
}

// To the last bit on any set: the kernels cap their lanes, fuse nothing, and sum across no lanes.
TEST(Avoidance, EveryInstructionSetGivesTheSameRun) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  if (targets.size() < 2) GTEST_SKIP() << "this build has one instruction set for this processor";
  std::vector<std::vector<Vec2>> ends;
  for (const std::int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    SceneRun running(shipped_scene("evacuation", {"steps=100"}));
    ends.push_back(running.finish().simulation.agents().position);
    EXPECT_EQ(ends.back(), ends.front()) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace chase::agents
