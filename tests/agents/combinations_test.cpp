// Behaviours, planners and avoiders that were made apart, together in worlds of a user's kind.
#include <gtest/gtest.h>

#include "tests/agents/generated_worlds.h"

namespace chase::agents {
namespace {

constexpr const char* kFarm = R"(
  steps = 4000
  roadmap.nodes = 150
  world.size = [40, 20]
  world.obstacle = [{ line = [[20, 0], [20, 9]] }, { line = [[20, 12], [20, 20]] }]
  [[group]]
  name = "sheep"
  behaviour = "graze"
  count = 10
  radius = 0.4
  speed = 2
  start.box = [8, 6, 14, 14]
  [[group]]
  behaviour = "herd"
  flock = "sheep"
  radius = 0.4
  speed = 4
  start = [2, 2]
  goal.box = [26, 2, 39, 18])";

// Two platforms, joined by stairs and a bridge. Each goal lies beyond the bridge's foot.
Setting footbridge(double unit, const std::vector<std::string>& overrides) {
  const auto list = [&](std::initializer_list<double> values) {
    std::string text;
    for (const double value : values) text += concat(value * unit, ',');
    return concat('[', text, ']');
  };
  const auto side = [&](double y, double other) {
    return concat("[[world.floor]]\nz = 0\nbox = ", list({0, y, 30, y + 5}),
                  "\n[[world.ramp]]\nwidth = ", 1.4 * unit, "\nfrom = ", list({12, y + 2.5, 0}),
                  "\nto = ", list({20, y + 2.5, 4}),
                  "\n[[group]]\nbehaviour = 'walk'\ncount = 20\nthen = 'leave'\nname = 'from", y,
                  "'\nradius = ", 0.2 * unit, "\nspeed = ", 1.34 * unit,
                  "\nstart.box = ", list({1, y + 0.5, 10, y + 4.5}),
                  "\ngoal.box = ", list({26, other + 0.5, 29, other + 4.5}), '\n');
  };
  return scene_text(
      concat("steps = 2500\navoidance = {}\ncrowd = {}\n[[world.floor]]\nz = ", 4 * unit,
             "\nbox = ", list({20, 0, 24, 17}), '\n', side(0, 12), side(12, 0)),
      overrides);
}

TEST(GeneratedWorlds, AFlockGetsHomeUnderEachAvoider) {
  for (const char* method : {"orca", "rvo", "social-force"}) {
    const std::vector<std::uint64_t> seeds = world_seeds(2);
    std::size_t failures = 0;
    for (const std::uint64_t seed : seeds) {
      const GeneratedWorld world({.seed = seed});
      SceneRun run(
          world.scene(concat("[[group]]\nbehaviour = 'home'\ncount = 8\nstart = ", world.start,
                             "\ngoal = ", world.goal_point, '\n', world.body()),
                      {concat("avoidance.method=", method),
                       concat("steps=", std::lround(10 * (4 * world.way / world.speed + 120)))}));
      EXPECT_EQ(finish_within_walls(run, world), "") << method << ' ' << world;
      failures += run.metric("success") == 1 ? 0 : 1;
    }
    EXPECT_LE(failures, seeds.size() / 20) << method;
  }
}

TEST(Combinations, SheepPassAGateUnderSocialForce) {
  SceneRun run(scene_text(kFarm, {"avoidance.method=social-force"}));
  EXPECT_EQ(run.finish().metric("success"), 1);
  EXPECT_EQ(run.metric("unreachable"), 0);
}

TEST(Combinations, AeroTakesNoWayBeneathForTheOneThatItIsOn) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    SceneRun run(footbridge(1, {"planner.method=aero"}), {.seed = seed, .threads = 1});
    EXPECT_EQ(run.finish().metric("arrived"), 1) << seed;
  }
}

TEST(Combinations, BodiesInPixelsWithoutAHeightKeepApartOnStairs) {
  SceneRun run(footbridge(64, {"steps=400"}));
  const Agents& agents = run.simulation.agents();
  float least = kInfinity;
  while (!run.simulation.over()) {
    run.simulation.step();
    for (AgentId one = 0; one < agents.size(); ++one) {
      for (AgentId other = 0; other < one; ++other) {
        if (agents.present(one) && agents.present(other) &&
            std::abs(agents.z[one] - agents.z[other]) < 64) {
          least = std::min(least, distance(agents.position[one], agents.position[other]));
        }
      }
    }
  }
  EXPECT_GT(least, 0.98 * 25.6);
}

TEST(Unreachable, CountsAnimalsAndSearchersWhoseGoalIsWalledOff) {
  const std::string shut = "world.obstacle.0.line=[[20, 0], [20, 12]]";
  EXPECT_EQ(SceneRun(scene_text(kFarm, {shut, "steps=5"})).finish().metric("unreachable"), 10);
  EXPECT_EQ(SceneRun(scene_text(kFarm, {"steps=5"})).finish().metric("unreachable"), 0);
  const std::string searchers =
      "group={ behaviour = 'search', count = 4, sight = 3, start.box = [8, 6, 14, 14], goal = [30, "
      "5] }";
  EXPECT_EQ(
      SceneRun(scene_text(kFarm, {shut, searchers, "steps=5"})).finish().metric("unreachable"), 4);
  EXPECT_EQ(SceneRun(scene_text(kFarm, {searchers, "steps=5"})).finish().metric("unreachable"), 0);
}

}  // namespace
}  // namespace chase::agents
