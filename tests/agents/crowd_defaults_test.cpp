// Walkers with default parameters, in worlds and at scales that nothing was tuned on.
#include <gtest/gtest.h>

#include "tests/agents/generated_worlds.h"

namespace chase::agents {
namespace {

constexpr std::array<const char*, 3> kAvoiders{"avoidance.method=orca", "avoidance.method=rvo",
                                               "avoidance.method=social-force"};

Setting yard_of(const std::string& text, const std::vector<std::string>& overrides) {
  return scene_text(concat("collisions = false\nroadmap.nodes = 40\navoidance = {}\ncrowd = {}\n"
                           "world.size = [20, 20]\n",
                           text),
                    overrides);
}

// Two groups swap places, so they meet in the doors.
Setting swap_in(const GeneratedWorld& world, int count, std::vector<std::string> overrides) {
  const auto group = [&](const char* name, const std::string& from, const std::string& to) {
    return concat("[[group]]\nname = '", name, "'\nbehaviour = 'walk'\ncount = ", count,
                  "\nstart = ", from, "\ngoal = ", to, '\n', world.body());
  };
  overrides.push_back(concat("steps=", std::lround(10 * (3 * world.way / world.speed + 120))));
  return world.scene(concat("[avoidance]\n[crowd]\n", group("a", world.start, world.goal),
                            group("b", world.goal, world.start)),
                     overrides);
}

TEST(GeneratedWorlds, TwoCrowdsSwapPlacesWithEachAvoider) {
  for (const char* avoider : kAvoiders) {
    const std::vector<std::uint64_t> seeds = world_seeds(4);
    std::vector<std::uint64_t> jammed;
    for (const std::uint64_t seed : seeds) {
      const GeneratedWorld world({.seed = seed});
      // Each avoider meets each kind of world with and without collisions and levels of detail.
      const bool collisions = (seed + seed / 4) % 2 == 1;
      const bool clusters = (seed / 2 + seed / 8) % 2 == 1;
      SceneRun run(swap_in(world, 15,
                           {avoider, collisions ? "collisions=true" : "collisions=false",
                            clusters ? "avoidance.cluster=['a', 'b']" : "avoidance.cluster=[]"}));
      EXPECT_EQ(finish_within_walls(run, world), "") << avoider << ' ' << world;
      if (run.metric("arrived") < 1) jammed.push_back(seed);
      EXPECT_EQ(run.metric("deepest_overlap"), 0) << avoider << ' ' << world;
    }
    EXPECT_LE(jammed.size(), seeds.size() / 20)
        << avoider << ' ' << ::testing::PrintToString(jammed);
  }
}

// Powers of two, so that rounding is alike and a chaotic run can be held against its double.
TEST(CrowdDefaults, ARunIsTheSameInOtherUnits) {
  const auto measure = [](const std::vector<std::string>& overrides, double length, double time) {
    const auto box = [&](double left, double right) {
      return concat("{ box = [", left * length, ", ", length, ", ", right * length, ", ",
                    5 * length, "] }");
    };
    const auto group = [&](const char* name, const std::string& from, const std::string& to) {
      return concat("[[group]]\nname = '", name,
                    "'\nbehaviour = 'walk'\ncount = 6\nradius = ", 0.25 * length,
                    "\nspeed = ", 1.5 * length / time, "\nstart = ", from, "\ngoal = ", to, '\n');
    };
    SceneRun run(scene_text(
        concat("steps = 600\ncollisions = false\nroadmap.nodes = 30\navoidance = {}\ncrowd = {}\n"
               "planner = {}\nstep = ",
               0.125 * time, "\nworld.size = [", 18 * length, ", ", 6 * length,
               "]\nworld.obstacle = ", box(7, 9), '\n', group("a", box(1, 4), box(12, 15)),
               group("b", box(12, 15), box(1, 4))),
        overrides));
    EXPECT_EQ(run.finish().metric("arrived"), 1);
    EXPECT_EQ(run.metric("overlaps"), 0);
    return std::pair(run.metric("mean_travel_time") / time, run.metric("mean_gap") / length);
  };
  for (const char* choice :
       {kAvoiders[0], kAvoiders[1], kAvoiders[2], "planner.method=mang", "planner.method=aero",
        "avoidance.cluster=['a', 'b']", "avoidance.proxy={ kind = 'aggression', group = 'a' }"}) {
    SCOPED_TRACE(choice);
    const auto [time, gap] = measure({choice}, 1, 1);
    const auto [time_in_pixels, gap_in_pixels] = measure({choice}, 64, 0.25);
    EXPECT_NEAR(time_in_pixels / time, 1, 0.15);
    EXPECT_NEAR(gap_in_pixels / gap, 1, 0.15);
  }
}

TEST(CrowdDefaults, ARangeThatIsGivenIsNotScaled) {
  const auto first_swerve = [](const std::vector<std::string>& overrides) {
    SceneRun run(scene_text(R"(
      step = 0.02
      collisions = false
      world.size = [800, 400]
      avoidance.jitter = 0
      [[group]]
      behaviour = "walk"
      count = 2
      radius = 16
      speed = 200
      start.points = [[80, 200], [720, 201]]
      goal.points = [[720, 200], [80, 201]])",
                            overrides));
    const Agents& agents = run.simulation.agents();
    do {
      run.simulation.step();
    } while (distance(agents.chosen[0], agents.preferred[0]) < 1 && !run.simulation.over());
    return distance(agents.position[0], agents.position[1]);
  };
  EXPECT_GT(first_swerve({}), 300);
  EXPECT_NEAR(first_swerve({"avoidance.range=100"}), 90, 10);
}

TEST(CrowdDefaults, OpposingCrowdsPassANarrowPassageWithoutOverlap) {
  const auto run = [](std::vector<std::string> overrides) {
    overrides.insert(overrides.end(), {"group.east.count=40", "group.west.count=40", "steps=1500",
                                       "roadmap.nodes=40"});
    SceneRun running(shipped_scene("passage", overrides));
    running.finish();
    return std::pair(running.metric("on_time"), running.metric("deepest_overlap"));
  };
  for (const char* avoider : kAvoiders) {
    SCOPED_TRACE(avoider);
    EXPECT_EQ(run({avoider, "collisions=true"}), std::pair(1.0, 0.0));
    EXPECT_EQ(run({avoider, "avoidance.cluster=['east', 'west']"}), std::pair(1.0, 0.0));
  }
  EXPECT_LT(run({kAvoiders[2], "avoidance.right_of_way=0"}).first, 1);
}

TEST(CrowdDefaults, NobodyOverlapsWhateverKeepsThemFromAvoiding) {
  const std::string crossing = R"(
    steps = 150
    group = [{ name = "a", behaviour = "walk", count = 40, start.box = [3, 7, 9, 13], goal = [18, 10] },
             { name = "b", behaviour = "walk", count = 40, start.box = [11, 7, 17, 13], goal = [2, 10] }])";
  const std::vector<std::vector<std::string>> causes{
      {"collisions=true"},
      {"group.a.acceleration=0.5", "group.b.acceleration=1"},
      {"group.a.count=4", "group.a.radius=1", "group.a.speed=4", "group.a.acceleration=2"},
      {"avoidance.unyielding='a'"},
      {"avoidance.unyielding=['a', 'b']"},
      {"world.mover={ path = [[10, 3], [10, 19]], radius = 2, speed = 1 }"},
      {"robots={}"},
      {"world.periodic=true", "group.a.goal={ heading = 180 }", "group.b.goal={ heading = 0 }",
       "avoidance.unyielding='a'"},
      {"avoidance.cluster=['a', 'b']", "avoidance.reaction=1"}};
  for (const std::vector<std::string>& cause : causes) {
    SceneRun run(yard_of(crossing, cause));
    EXPECT_EQ(run.finish().metric("deepest_overlap"), 0) << ::testing::PrintToString(cause);
  }
  EXPECT_EQ(SceneRun(shipped_scene("police-line")).finish().metric("deepest_overlap"), 0);
}

TEST(CrowdDefaults, VehiclesThatMeetInOneLaneBrakeInTime) {
  SceneRun run(yard_of(R"(
    steps = 400
    group = { behaviour = "walk", count = 2, radius = 1, speed = 4, acceleration = 0.5, start.points = [[10, 1.5], [140, 1.5]], goal.points = [[140, 1.5], [10, 1.5]] })",
                       {"world.size=[150, 3]", "avoidance.right_of_way=0"}));
  const Agents& agents = run.simulation.agents();
  while (!run.simulation.over()) {
    const float before = agents.velocity[0].x;
    run.simulation.step();
    ASSERT_NEAR(agents.velocity[0].x, before, 0.06F) << run.simulation.steps();
  }
  EXPECT_EQ(run.metric("deepest_overlap"), 0);
  EXPECT_EQ(run.metric("bumps"), 0);
  EXPECT_LT(distance(agents.position[0], agents.position[1]), 5);
}

TEST(CrowdDefaults, ThoseWhoDoNotAvoidEachOtherStillCollideAndGetPast) {
  for (const char* key : {"avoidance.ignore=[['a', 'a']]", "avoidance.unyielding='a'"}) {
    SceneRun run(yard_of(R"(
      steps = 200
      group = { name = "a", behaviour = "walk", count = 2, start.points = [[5, 10], [15, 10]], goal.points = [[15, 10], [5, 10]] })",
                         {"collisions=true", key}));
    EXPECT_EQ(run.finish().metric("arrived"), 1) << key;
    EXPECT_LT(run.metric("deepest_overlap"), 0.1) << key;
  }
}

TEST(CrowdDefaults, AWalkerPassesADoorLittleWiderThanItself) {
  for (const char* avoider : kAvoiders) {
    SceneRun run(yard_of(R"(
      steps = 150
      world.obstacle = [{ box = [5.9, 0, 6.1, 2.72] }, { box = [5.9, 3.28, 6.1, 20] }]
      group = { behaviour = "walk", start = [1, 5], goal = [11, 3] })",
                         {avoider}));
    EXPECT_EQ(run.finish().metric("arrived"), 1) << avoider;
  }
}

TEST(CrowdDefaults, WalkersWithOneGoalAllArriveAndSettleRoundIt) {
  for (const char* avoider : kAvoiders) {
    SceneRun run(yard_of(
        "group = { behaviour = 'walk', count = 40, start.box = [1, 1, 6, 19], goal = [14, 10] }",
        {avoider}));
    while (run.simulation.steps() < 450) run.simulation.step();
    EXPECT_EQ(run.metric("arrived"), 1) << avoider;
    const Agents& agents = run.simulation.agents();
    for (AgentId id = 0; id < agents.size(); ++id) {
      ASSERT_LT(length(agents.velocity[id]), 0.01F) << avoider;
      ASSERT_LT(distance(agents.position[id], {14, 10}), 6) << avoider;
    }
  }
}

TEST(CrowdDefaults, OneWhoIsPushedOffItsGoalGoesBack) {
  SceneRun run(yard_of(R"(
    world.mover = { path = [[4, 10.1], [19, 10.1]], radius = 1, speed = 1 }
    group = { behaviour = "walk", start = [10, 10], goal = [10, 10] })",
                       {}));
  float farthest = 0;
  const Vec2& at = run.simulation.agents().position[0];
  while (run.simulation.steps() < 120) {
    run.simulation.step();
    farthest = std::max(farthest, distance(at, {10, 10}));
  }
  EXPECT_GT(farthest, 1);
  EXPECT_LT(distance(at, {10, 10}), 0.01F);
}

TEST(CrowdDefaults, AHeapComesApartEvenInACorner) {
  for (const char* start : {"[10, 10]", "[0.2, 0.2]"}) {
    SceneRun run(
        yard_of(concat("group = { behaviour = 'stand', count = 200, start = ", start, " }"),
                {"steps=300", "crowd.warm_up=29"}));
    EXPECT_EQ(run.finish().metric("overlaps"), 0) << start;
  }
}

TEST(CrowdDefaults, ALargeBodyIsAvoidedThoughManySmallOnesAreNearer) {
  SceneRun run(yard_of(R"(
    steps = 150
    [[group]]
    name = "large"
    behaviour = "walk"
    radius = 3
    start = [4, 10]
    goal = [16, 10]
    [[group]]
    behaviour = "walk"
    count = 150
    start.box = [9, 5, 17, 15]
    goal.box = [0, 8, 1, 12])",
                       {}));
  EXPECT_EQ(run.finish().metric("overlaps"), 0);
}

TEST(Orca, HasteGetsADenseCrowdAcrossASquareFaster) {
  const auto arrivals = [](const std::vector<std::string>& overrides) {
    SceneRun run(yard_of(R"(
      steps = 200
      group = { behaviour = "walk", count = 400, start = "anywhere", goal = "anywhere", then = "again" })",
                         overrides));
    EXPECT_EQ(run.finish().metric("overlaps"), 0);
    return run.metric("arrivals");
  };
  EXPECT_GT(arrivals({}), 1.1 * arrivals({"avoidance.haste=0"}));
}

TEST(Proxies, ApproachAvoidanceMakesOneWhoIsDrawnNearWaver) {
  for (const char* avoider : kAvoiders) {
    SceneRun run(
        yard_of(R"(
      steps = 400
      group = [{ name = "dog", behaviour = "stand", speed = 0, start = [10, 10] },
               { name = "child", behaviour = "walk", start = [2, 10], goal = [9.6, 10], arrival = 0.01 }])",
                {avoider, "avoidance.proxy={ kind = 'approach-avoidance', group = 'dog' }"}));
    int approaches = 0;
    bool near = false;
    while (!run.simulation.over()) {
      run.simulation.step();
      const float away = distance(run.simulation.agents().position[1], {10, 10});
      approaches += !near && away < 1.3F ? 1 : 0;
      near = away < (near ? 2.2F : 1.3F);
    }
    EXPECT_GE(approaches, 4) << avoider;
    EXPECT_EQ(run.metric("arrived"), 0) << avoider;
  }
}

TEST(Planners, MangAndAeroShortenTripsAtTwoDoors) {
  const auto trip = [](const char* method) {
    SceneRun run(shipped_scene("two-doors", {concat("planner.method=", method),
                                             "group.people.count=120", "planner.cell_size=0.4"}));
    EXPECT_EQ(run.finish().metric("arrived"), 1) << method;
    return run.metric("mean_travel_time");
  };
  const double oracle = trip("oracle");
  EXPECT_LT(trip("mang"), 0.95 * oracle);
  EXPECT_LT(trip("aero"), 0.95 * oracle);
}

}  // namespace
}  // namespace chase::agents
