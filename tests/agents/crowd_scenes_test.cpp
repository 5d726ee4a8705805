// Whole runs: the traps that users of other crowd libraries report, proxies, clusters and measures.
#include <gtest/gtest.h>

#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

using Overrides = std::vector<std::string>;

std::string walkers(const std::string& name, const std::string& keys) {
  return concat("\n[[group]]\nname = '", name, "'\nbehaviour = 'walk'\n", keys, '\n');
}

Setting room(const std::string& text, const Overrides& overrides = {}) {
  return scene_text(concat("steps = 1200\ncollisions = false\nroadmap.nodes = 60\navoidance = {}\n"
                           "crowd = {}\nworld.size = [20, 10]\n",
                           text),
                    overrides);
}

// The least of a measure over all steps of a run.
template <class Measure>
float least_over_run(SceneRun& running, Measure measure) {
  float least = kInfinity;
  while (!running.simulation.over()) {
    running.simulation.step();
    least = std::min(least, measure(running.simulation.agents()));
  }
  return least;
}

float first_two_apart(const Agents& agents) {
  return distance(agents.position[0], agents.position[1]);
}

std::string head_on() {
  return walkers("a", "start = [5, 5]\ngoal = [15, 5]\nfacing = 0") +
         walkers("b", "start = [15, 5]\ngoal = [5, 5]\nfacing = 180");
}

class EachAvoider : public testing::TestWithParam<std::string> {
 protected:
  static Overrides with_method(Overrides more = {}) {
    more.push_back(concat("avoidance.method=", GetParam()));
    more.emplace_back(GetParam() == "orca" ? "collisions=false" : "collisions=true");
    return more;
  }
};

INSTANTIATE_TEST_SUITE_P(Crowds, EachAvoider, testing::Values("orca", "rvo", "social-force"));

TEST_P(EachAvoider, AHeadOnPairPassesWithoutTouching) {
  for (const char* acceleration : {"0", "2"}) {
    Overrides overrides = with_method({concat("group.a.acceleration=", acceleration),
                                       concat("group.b.acceleration=", acceleration)});
    overrides.emplace_back("collisions=false");
    SceneRun running(room(head_on(), overrides));
    EXPECT_GT(least_over_run(running, first_two_apart), 0.39F);
    EXPECT_EQ(running.metric("on_time"), 1);
  }
}

TEST_P(EachAvoider, TheCircleDoesNotDeadlock) {
  SceneRun running(shipped_scene("circle", with_method({"group.walkers.count=40"})));
  EXPECT_EQ(running.finish().metric("on_time"), 1);
}

TEST_P(EachAvoider, ARoundPillarStraightAheadIsPassedWithOrWithoutARoute) {
  for (const char* goal : {"goal = [18, 5]", "goal.heading = 0"}) {
    SceneRun running(room(concat("world.obstacle = { disc = [10, 5, 1] }",
                                 walkers("a", concat("start = [2, 5]\n", goal))),
                          with_method({"steps=300"})));
    EXPECT_GT(running.finish().simulation.agents().position[0].x, 17) << goal;
  }
}

TEST_P(EachAvoider, ACrowdPressedAgainstAThinWallStaysOnItsSide) {
  SceneRun running(room(
      "world.obstacle = { line = [[5, 0], [5, 10]], thickness = 0.01 }" +
          walkers("a", "count = 150\nspeed = 3\nstart.box = [0, 0, 4.9, 10]\ngoal.heading = 0"),
      with_method({"steps=120"})));
  const float gap = least_over_run(running, [](const Agents& agents) {
    return 5 - std::ranges::max(agents.position, {}, &Vec2::x).x;
  });
  EXPECT_GT(gap, 0.19F);
  EXPECT_LT(gap, 0.4F);
}

TEST_P(EachAvoider, ADoorwayClearsFromBothSides) {
  const std::string text =
      "world.obstacle = { box = [9.9, 0, 10.1, 4.3], repeat = [1, 2], pitch = [0, 5.7] }" +
      walkers("a",
              "count = 15\nstart.box = [3, 2, 8, 8]\ngoal.box = [17, 0, 20, 10]\nthen = 'leave'") +
      walkers("b",
              "count = 15\nstart.box = [12, 2, 17, 8]\ngoal.box = [0, 0, 3, 10]\nthen = 'leave'");
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    SceneRun running(room(text, with_method()), {.seed = seed, .threads = 1});
    EXPECT_EQ(running.finish().metric("arrived"), 1) << seed;
  }
}

TEST_P(EachAvoider, AMoverIsDodgedBeforeItTouches) {
  SceneRun running(room("world.mover = { path = [[18, 5], [2, 5]], radius = 1, speed = 1 }" +
                            walkers("a", "start = [3, 5.1]\ngoal = [17, 5]"),
                        with_method()));
  const float apart = least_over_run(running, [&](const Agents& agents) {
    return distance(agents.position[0], running.simulation.movers()[0].position);
  });
  EXPECT_GT(apart, 1.195F);
  EXPECT_EQ(running.metric("on_time"), 1);
}

TEST_P(EachAvoider, ChoicesKeepWithinTheAcceleration) {
  SceneRun running(shipped_scene(
      "circle", with_method({"group.walkers.count=30", "group.walkers.acceleration=1.5"})));
  const Agents& agents = running.simulation.agents();
  for (int step = 0; step < 200; ++step) {
    const std::vector<Vec2> before = agents.velocity;
    running.simulation.step();
    for (AgentId id = 0; id < agents.size(); ++id) {
      ASSERT_LE(distance(agents.chosen[id], before[id]), 0.151F);
    }
  }
}

TEST_P(EachAvoider, NeitherThreadsNorOrderChangeARun) {
  for (const Setting& scene :
       {shipped_scene("evacuation", with_method({"steps=40"})),
        shipped_scene("corridor", with_method({"steps=20", "group.walkers.count=140"})),
        shipped_scene("avenue", with_method({"steps=45", "group.eastbound.count=900",
                                             "group.westbound.count=0"}))}) {
    SceneRun one(scene);
    SceneRun three(scene, {.threads = 3, .shuffled = true});
    EXPECT_EQ(one.finish().simulation.agents().position,
              three.finish().simulation.agents().position);
  }
}

TEST_P(EachAvoider, PursuersCatchEvadersInACrowd) {
  SceneRun running(
      shipped_scene("pursuit-crowd",
                    with_method({"avoidance.range=15", "avoidance.ignore=[['pursuers', 'evaders']]",
                                 "group.evaders.speed=2", "steps=3000"})));
  const Agents& agents = running.finish().simulation.agents();
  EXPECT_EQ(std::ranges::count(agents.presence, Presence::caught), 5);
}

TEST_P(EachAvoider, ThePoliceLineHoldsWithItsProxiesAndLeaksWithout) {
  SceneRun with(shipped_scene("police-line", with_method({"steps=150"})));
  SceneRun without(shipped_scene("police-line", with_method({"steps=150", "avoidance.proxy=[]"})));
  EXPECT_EQ(with.finish().metric("breaches"), 0);
  EXPECT_GT(without.finish().metric("breaches"), 10);
}

TEST(Avoidance, GuardsKeepBodiesApartInACrushWhereHalfPlanesAloneDoNot) {
  SceneRun guarded(shipped_scene("evacuation", {"steps=250"}));
  SceneRun plain(shipped_scene("evacuation", {"steps=250", "avoidance.guard=false"}));
  EXPECT_EQ(guarded.finish().metric("overlaps"), 0);
  EXPECT_GT(plain.finish().metric("deepest_overlap"), 0.05);
}

TEST(Avoidance, AgentsThatStartAtOnePointPart) {
  SceneRun running(room(walkers("a", "count = 2\nstart = [5, 5]\ngoal.heading = 0"), {"steps=10"}));
  EXPECT_GT(first_two_apart(running.finish().simulation.agents()), 0.39F);
}

TEST(Avoidance, AgentsMeetAcrossTheSeamOfAPeriodicWorld) {
  SceneRun running(room("world.periodic = true" +
                            walkers("a", "start = [18, 5]\ngoal.heading = 0") +
                            walkers("b", "start = [2, 5]\ngoal.heading = 180"),
                        {"steps=50"}));
  EXPECT_EQ(running.finish().metric("overlaps"), 0);
  EXPECT_NEAR(running.simulation.agents().position[0].x, 4, 1);
}

TEST(Avoidance, NobodyGivesWayToAnotherStoreyOrToAnIgnoredGroup) {
  const std::string floor = "world.floor = { box = [0, 0, 20, 10], z = 3 }\n";
  SceneRun storeys(room(floor + head_on(), {"group.b.start=[15, 5, 3]", "group.b.goal=[5, 5, 3]"}));
  SceneRun ignoring(room(head_on(), {"avoidance.ignore=[['b', 'a']]"}));
  EXPECT_LT(least_over_run(storeys, first_two_apart), 0.2F);
  EXPECT_LT(least_over_run(ignoring, first_two_apart), 0.2F);
  EXPECT_EQ(storeys.metric("overlaps"), 0);
  EXPECT_GT(ignoring.metric("overlaps"), 0);
}

TEST(Avoidance, WhoeverIsNotSeenTakesMoreOfTheWork) {
  const auto shove = [](const char* angle) {
    SceneRun running(room(
        walkers("a",
                concat("start = [6, 5]\ngoal.heading = 0\nfacing = 0\nspeed = 0.5\nview_angle = ",
                       angle)) +
            walkers("b", "start = [2, 5.05]\ngoal.heading = 0\nfacing = 0"),
        {"steps=80"}));
    EXPECT_EQ(running.finish().metric("overlaps"), 0);
    return std::abs(running.simulation.agents().position[0].y - 5);
  };
  EXPECT_LT(shove("120"), shove("360") / 2);
}

TEST(Proxies, AggressiveAgentsLeaveSooner) {
  SceneRun running(shipped_scene("evacuation"));
  EXPECT_EQ(running.finish().metric("arrived"), 1);
  EXPECT_LT(running.metric("aggressive_travel_time"), 0.6 * running.metric("calm_travel_time"));
}

TEST(Proxies, PriorityHoldsADoorUntilItsParentsHavePassed) {
  const std::string text =
      "world.obstacle = { box = [9.9, 0, 10.1, 4.4], repeat = [1, 2], pitch = [0, 5.6] }" +
      walkers("off",
              "count = 10\nstart.box = [6, 3, 9, 7]\ngoal.box = [16, 0, 20, 10]\nthen = 'leave'") +
      walkers("on",
              "count = 10\nstart.box = [12, 3, 15, 7]\ngoal.box = [0, 0, 4, 10]\nthen = 'leave'");
  // How many get on before the last is off.
  const auto pushed_in = [&](const Overrides& overrides) {
    std::ptrdiff_t total = 0;
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
      SceneRun running(room(text, overrides), {.seed = seed, .threads = 1});
      const std::span<const Vec2> at = running.simulation.agents().position;
      const auto inside = [](Vec2 point) { return point.x < 10; };
      while (std::ranges::any_of(at.first(10), inside) && !running.simulation.over())
        running.simulation.step();
      total += std::ranges::count_if(at.last(10), inside);
      EXPECT_EQ(running.finish().metric("arrived"), 1);
    }
    return total;
  };
  EXPECT_EQ(pushed_in({"avoidance.proxy={ kind = 'priority', group = 'off', door = [10, 5] }"}), 0);
  EXPECT_GT(pushed_in({}), 5);
}

TEST(Proxies, GuidanceBringsAChildAlongAndKeepsStrangersOff) {
  const std::string text =
      walkers("parent", "start = [2, 5]\ngoal = [18, 5]\nspeed = 0.8") +
      walkers("child", "start = [2, 5.6]\ngoal.heading = 90\nspeed = 0.4\nmax_speed = 1.5") +
      walkers("strangers",
              "count = 30\nstart.box = [8, 2, 19, 8]\ngoal.box = [0, 2, 1, 8]\nthen = 'leave'");
  SceneRun alone(room(text));
  EXPECT_GT(first_two_apart(alone.finish().simulation.agents()), 10);
  SceneRun guided(
      room(text, {"avoidance.proxy={ kind = 'guidance', group = 'parent', children = 'child' }"}));
  const float nearest = least_over_run(guided, [](const Agents& agents) {
    float least = kInfinity;
    for (AgentId id = 2; id < agents.size(); ++id) {
      if (agents.present(id))
        least = std::min(least, distance(agents.position[id], agents.position[1]));
    }
    return least;
  });
  EXPECT_GT(nearest, 0.55F);
  EXPECT_LT(first_two_apart(guided.simulation.agents()), 2);
}

std::string stream() {
  return walkers("a",
                 "count = 300\nspeed_spread = 0.1\nstart.box = [0, 0, 25, "
                 "30]\ngoal.box = [95, 0, 100, 30]\nthen = 'leave'");
}

TEST(Clusters, AStreamDecidesFarLessAndArrivesAsSoon) {
  const std::string text = "world.obstacle = { disc = [50, 15, 3] }" + stream();
  SceneRun alone(room(text, {"world.size=[100, 30]"}));
  SceneRun clustered(room(text, {"world.size=[100, 30]", "avoidance.cluster='a'"}));
  EXPECT_EQ(clustered.finish().metric("on_time"), 1);
  EXPECT_LT(clustered.metric("decisions"), alone.finish().metric("decisions") / 3);
  EXPECT_NEAR(clustered.metric("mean_travel_time") / alone.metric("mean_travel_time"), 1, 0.1);
  EXPECT_LT(clustered.metric("overlaps"), 0.01);
}

TEST(Clusters, MembersOfUnequalSpeedsKeepTheirPlaces) {
  SceneRun running(room(
      walkers("a", "count = 12\nspeed_spread = 0.1\nstart.grid = [2, 3, 6, 7]\ngoal.heading = 0"),
      {"avoidance.cluster='a'", "steps=40"}));
  while (running.simulation.steps() < 20) running.simulation.step();
  const std::vector<Vec2> before = running.simulation.agents().position;
  const std::vector<Vec2>& after = running.finish().simulation.agents().position;
  EXPECT_GT(after[0].x - before[0].x, 2);
  for (AgentId id = 1; id < after.size(); ++id) {
    EXPECT_LT(distance(after[id] - before[id], after[0] - before[0]), 1e-3F) << id;
  }
}

TEST(Coasting, AHeadOnPairSleepsMostOfTheWayAndStillPassesAndArrives) {
  SceneRun running(room(head_on(), {"avoidance.cluster=['a', 'b']"}));
  EXPECT_GT(least_over_run(running, first_two_apart), 0.39F);
  EXPECT_EQ(running.metric("on_time"), 1);
  EXPECT_GT(running.metric("coasted"), 0.5);
  SceneRun awake(room(head_on(), {"avoidance.cluster=['a', 'b']", "avoidance.coast_steps=1"}));
  EXPECT_EQ(awake.finish().metric("coasted"), 0);
}

TEST(Coasting, NobodySleepsIntoABodyOrAMover) {
  const std::string walker = walkers("a", "start = [3, 5.1]\ngoal = [19, 5]");
  const Overrides long_sleep{"avoidance.cluster='a'", "avoidance.coast_steps=50",
                             "avoidance.range=20"};
  SceneRun body(
      room(walker + "[[group]]\nname = 'b'\nbehaviour = 'stand'\nstart = [8, 5]", long_sleep));
  EXPECT_GT(least_over_run(body, first_two_apart), 0.39F);
  SceneRun mover(room("world.mover = { path = [[18, 5], [2, 5]], radius = 1, speed = 2 }" + walker,
                      long_sleep));
  EXPECT_GT(least_over_run(mover,
                           [&](const Agents& agents) {
                             return distance(agents.position[0],
                                             mover.simulation.movers()[0].position);
                           }),
            1.21F);
}

TEST(Coasting, AJamDecidesOnlyOnTheBeatsAndThoseAtRestSleep) {
  const std::string text =
      "world.obstacle = { box = [9.9, 0, 10.1, 4.4], repeat = [1, 2], pitch = [0, 5.6] }" +
      walkers("a", "count = 60\nstart.box = [5, 1, 9.5, 9]\ngoal.grid = [12, 1, 19, 9]");
  SceneRun jam(room(text, {"avoidance.cluster='a'"}));
  const auto decisions_in = [&](int steps) {
    const double before = jam.metric("decisions");
    for (int step = 0; step < steps; ++step) jam.simulation.step();
    return (jam.metric("decisions") - before) / (60 * steps);
  };
  EXPECT_LT(decisions_in(100), 0.55);  // every other step is a beat
  EXPECT_EQ(jam.finish().metric("arrived"), 1);
  EXPECT_EQ(jam.metric("deepest_overlap"), 0);
  SceneRun alone(room(text));
  EXPECT_LT(jam.metric("mean_travel_time"), 1.25 * alone.finish().metric("mean_travel_time"));
  decisions_in(100);
  EXPECT_LT(decisions_in(100), 0.11);
}

TEST(Clusters, SplitBeforeAnOpposingFlow) {
  SceneRun running(
      room(stream() + walkers("b",
                              "count = 300\nstart.box = [75, 0, 100, 30]\ngoal.box = [0, "
                              "0, 5, 30]\nthen = 'leave'"),
           {"world.size=[100, 30]", "steps=2500", "avoidance.cluster=['a', 'b']",
            "avoidance.coast_steps=1"}));
  const Agents& agents = running.simulation.agents();
  const auto asleep_at = [&](std::uint32_t step) {
    while (running.simulation.steps() < step) running.simulation.step();
    return std::ranges::count(agents.asleep, 1);
  };
  EXPECT_GT(asleep_at(101), 300);
  EXPECT_LT(asleep_at(281), 100);
  EXPECT_EQ(running.finish().metric("on_time"), 1);
  EXPECT_LT(running.metric("overlaps"), 0.01);
}

TEST(CrowdMeasures, AFileThroughADoorHasTheFlowAndTheTimesOfItsSpacing) {
  const std::string text = walkers(
      "a", "count = 5\nspeed = 1\nstart.line = [[1, 5], [9, 5]]\ngoal.line = [[11, 5], [19, 5]]");
  const std::string door = "crowd.doors=[[10, 3, 10, 7]]";
  SceneRun running(room(text, {door, "avoidance.ignore=[['a', 'a']]"}));
  EXPECT_NEAR(running.finish().metric("flow"), 0.5 / 4, 0.002);
  EXPECT_NEAR(running.metric("mean_travel_time"), 9.55, 0.051);
  EXPECT_NEAR(running.metric("free_travel_time"), 9.55, 0.051);
  EXPECT_NEAR(running.metric("mean_speed"), 1, 0.001);
  EXPECT_NEAR(running.metric("density"), 5.0 / 200, 1e-6);
  // Under ORCA each starts behind one who stands, and takes four steps to gather speed.
  SceneRun avoiding(room(text, {door}));
  EXPECT_NEAR(avoiding.finish().metric("flow"), 0.5 / 4, 0.002);
  EXPECT_NEAR(avoiding.metric("mean_travel_time") - running.metric("mean_travel_time"), 0.1, 0.1);
}

// Five walkers pass any place 2 s apart.
std::string file_of_five() {
  return walkers(
      "a", "count = 5\nspeed = 1\nstart.line = [[1, 5], [9, 5]]\ngoal = [19, 5]\nthen = 'leave'");
}

TEST(CrowdMeasures, EachDoorCountsWhicheverWayItsEndsAreGiven) {
  for (const char* second : {"[14, 3, 14, 7]", "[14, 7, 14, 3]"}) {
    SceneRun running(room(file_of_five(), {concat("crowd.doors=[[10, 3, 10, 7], ", second, ']')}));
    EXPECT_NEAR(running.finish().metric("flow"), 9.0 / (8 + 4) / 8, 0.002) << second;
  }
}

TEST(CrowdMeasures, ADoorCountsThoseWhoLeaveInTheSameStep) {
  SceneRun running(room(file_of_five(), {"group.a.goal={ box = [18, 4.99, 20, 5.01] }",
                                         "group.a.arrival=0.001", "crowd.doors=[[18, 3, 18, 7]]"}));
  EXPECT_NEAR(running.finish().metric("flow"), 0.5 / 4, 0.002);
}

TEST(CrowdMeasures, AReturnTripIsAPassageAndJostlingIsNone) {
  const auto patrol = [](const char* points) {
    SceneRun running(room(
        walkers("a",
                concat("speed = 1\nstart = [5, 5]\narrival = 0.01\nthen = 'again'\ngoal.points = ",
                       points)),
        {"crowd.doors=[[10, 3, 10, 7]]"}));
    return running.finish().metric("flow");
  };
  EXPECT_NEAR(patrol("[[15, 5], [5, 5]]"), 0.1 / 4, 0.001);
  EXPECT_TRUE(std::isnan(patrol("[[10.3, 5], [9.7, 5]]")));
}

TEST(CrowdMeasures, ADoorOfAPeriodicWorldIsPassedOnceALap) {
  SceneRun running(room(walkers("a", "speed = 1\nstart = [5, 5]\ngoal.heading = 0"),
                        {"world.periodic=true", "crowd.doors=[[10, 3, 10, 7]]"}));
  EXPECT_NEAR(running.finish().metric("flow"), 1.0 / 20 / 4, 0.0002);
}

TEST(CrowdMeasures, StartingOverUndoesNoBreach) {
  const std::string police =
      "[[group]]\nbehaviour = 'stand'\ncount = 2\nstart.line = [[12, 1], [12, 9]]";
  SceneRun running(
      room(file_of_five() + police, {"group.a.then=restart", "crowd.cordons=['stand']"}));
  EXPECT_EQ(running.finish().metric("breaches"), 5);
}

TEST(CrowdMeasures, ATripIsLateAfterThreeFreeTimesAndTheQueueingTime) {
  // It takes 35 s, where 9.5 s would be free. A door of 0.1 m allows 7.7 s more.
  const std::string text =
      walkers("a", "speed = 1\nacceleration = 0.0155\nstart = [5, 5]\ngoal = [15, 5]");
  SceneRun late(room(text));
  SceneRun excused(room(text, {"crowd.doors=[[1, 1, 1, 1.1]]"}));
  EXPECT_EQ(late.finish().metric("arrived"), 1);
  EXPECT_EQ(late.metric("on_time"), 0);
  EXPECT_EQ(excused.finish().metric("on_time"), 1);
}

TEST(CrowdMeasures, LanesFormAtTheCrosswalk) {
  SceneRun running(shipped_scene("crosswalk"));
  running.finish();
  EXPECT_GT(running.metric("lane_order"), 1.5 * running.metric("shuffled_lane_order"));
  EXPECT_EQ(running.metric("overlaps"), 0);
}

TEST(CrowdMeasures, ACorridorSlowsAsItFills) {
  double faster = 1.35;
  for (const int count : {25, 75, 125, 175}) {
    constexpr std::uint64_t kSeeds = 4;  // near the onset of jams, one run says little
    double speed = 0;
    double published = 0;
    for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
      SceneRun running(shipped_scene("corridor", {concat("group.walkers.count=", count)}),
                       {.seed = seed, .threads = 1});
      speed += running.finish().metric("mean_speed") / kSeeds;
      published = running.metric("weidmann_speed");
    }
    EXPECT_LT(speed, faster - (count > 25 ? 0.1 : 0));
    EXPECT_NEAR(speed, published, 0.3);
    faster = speed;
  }
}

}  // namespace
}  // namespace chase::agents
