#include <gtest/gtest.h>

#include "agents/flocking/boid_rules.h"
#include "agents/flocking/coverage.h"
#include "agents/flocking/stalls.h"
#include "agents/flocking/trails.h"
#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

using Overrides = std::vector<std::string>;

// A cup that opens toward the flock, with the goal behind it.
constexpr const char* kCup = R"(
  steps = 600
  world = { size = [60, 40], obstacle = { line = [[20, 6], [35, 6], [35, 34], [20, 34]], thickness = 0.2 } }
  roadmap.nodes = 100
  [[group]]
  name = "boids"
  behaviour = "home"
  count = 10
  start = { disc = [8, 20, 4] }
  goal = [52, 20]
  speed = 4
  reach = 2)";

// Tests the obstacles as the scene gave them, and not the walls that the loop slides along.
bool in_an_obstacle(const World& world, Vec2 at, float radius) {
  return std::ranges::any_of(world.plan().obstacles, [&](const Obstacle& obstacle) {
    const Polygon& ring = obstacle.outline;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 nearest = nearest_on_segment(at, ring[i], ring[(i + 1) % ring.size()]);
      if (distance(at, nearest) < radius) return true;
    }
    return contains(ring, at);
  });
}

std::string refusal(const std::string& text, const Overrides& overrides = {}) {
  try {
    const SceneRun running(scene_text(text, overrides));
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

TEST(Boids, FeelTheMatesThatBruteForceFinds) {
  SceneRun running(scene_text(R"(
    world = { size = [60, 30], periodic = true }
    roadmap.nodes = 20
    group = [{ behaviour = "flock", count = 400, start = "anywhere" },
             { behaviour = "stand", count = 50, start = "anywhere" }])"));
  for (int step = 0; step < 20; ++step) running.simulation.step();
  const Agents& agents = running.simulation.agents();
  const BoidRules rules;
  for (AgentId id = 0; id < 400; ++id) {
    Vec2 push;
    Vec2 pull;
    float mates = 0;
    for (AgentId other = 0; other < 400; ++other) {
      const Vec2 offset =
          running.simulation.world().offset(agents.position[id], agents.position[other]);
      if (other == id || length(offset) >= rules.neighbourhood) continue;
      push -=
          unit(offset) * (rules.separation * std::max(0.0F, 1 - length(offset) / rules.spacing));
      pull += offset * rules.cohesion +
              (agents.velocity[other] - agents.velocity[id]) * rules.alignment;
      ++mates;
    }
    ASSERT_LT(
        distance(rules.from_mates(running.simulation, id), push + pull / std::max(mates, 1.0F)),
        1e-3F)
        << id;
  }
}

TEST(Boids, EachRuleDoesWhatItIsNamedFor) {
  const auto after = [](const std::string& metric, const Overrides& overrides) {
    return SceneRun(scene_text(R"(
      steps = 100
      collisions = false
      world.size = [200, 200]
      roadmap.nodes = 20
      group = [{ behaviour = "flock", count = 200, start = { disc = [100, 100, 30] } }])",
                               overrides))
        .finish()
        .metric(metric);
  };
  EXPECT_GT(after("order", {}), after("order", {"group.0.alignment=0"}) + 0.1);
  EXPECT_GT(after("mates", {}), 1.5 * after("mates", {"group.0.cohesion=0"}));
  EXPECT_GT(after("mates", {"group.0.separation=0"}), after("mates", {}));
}

TEST(Boids, TurnBeforeAWallOnlyIfTheyAvoidIt) {
  const auto least_room = [](const std::string& avoidance) {
    SceneRun running(scene_text(R"(
      world.size = [20, 20]
      group = [{ behaviour = "flock", start = [10, 10], facing = 0 }])",
                                {avoidance}));
    float least = kInfinity;
    for (int step = 0; step < 300; ++step) {
      running.simulation.step();
      least = running.simulation.world().walls().clearance(running.simulation.agents().position[0],
                                                           least > 9 ? 9 : least);
    }
    return least;
  };
  EXPECT_GT(least_room("group.0.wall_avoidance=12"), 0.5);
  EXPECT_LT(least_room("group.0.wall_avoidance=0"), 0.21);
}

TEST(Boids, AtOnePointPart) {
  SceneRun running(scene_text(R"(
    steps = 20
    collisions = false
    world.size = [20, 20]
    group = { behaviour = "flock", count = 2, start = [10, 10], speed = 0, max_speed = 2 })"));
  const Agents& agents = running.finish().simulation.agents();
  EXPECT_GT(distance(agents.position[0], agents.position[1]), 1);
}

TEST(Boids, NeverEnterAnObstacleOrPassTheirTopSpeed) {
  for (const char* method : {"roadmap", "grid", "local"}) {
    SceneRun running(shipped_scene(
        "homing",
        {"world.size=[90,90]", "world.scatter.0.count=12", "roadmap.nodes=100", "steps=300",
         "group.boids.wall_avoidance=0", concat("group.boids.method=", method)}));
    const Agents& agents = running.simulation.agents();
    while (!running.simulation.over()) {
      running.simulation.step();
      for (AgentId id = 0; id < agents.size(); ++id) {
        ASSERT_FALSE(in_an_obstacle(running.simulation.world(), agents.position[id], 0.48F))
            << method;
        ASSERT_LT(length(agents.velocity[id]), 5.01F) << method;
      }
    }
  }
}

TEST(Flocks, NeitherThreadsNorOrderChangeARun) {
  const std::vector<std::pair<std::string, Overrides>> cases{
      {"boids", {"group.boids.count=600"}},
      {"homing",
       {"roadmap.nodes=300", "group.boids.count=200", "group.boids.method=grid",
        "group.boids.cell_size=2"}},
      {"covering", {"group.boids.count=200", "roadmap.neighbours=8"}},
      {"goal-search",
       {"group.boids.count=200", "roadmap.neighbours=8", "group.boids.goal=[13,13]"}},
      {"narrow-passage", {"group.boids.count=200", "group.boids.patience=1"}},
      {"several-shepherds", {"group.flock.count=200", "group.shepherds.approach=roadmap"}}};
  for (auto [name, overrides] : cases) {
    overrides.emplace_back("steps=100");
    SceneRun one(shipped_scene(name, overrides));
    SceneRun three(shipped_scene(name, overrides), {.threads = 3, .shuffled = true});
    EXPECT_TRUE(one.finish().simulation.agents().position ==
                three.finish().simulation.agents().position)
        << name;
  }
}

TEST(Homing, RoadmapAndGridGetRoundACupThatTrapsLocalForces) {
  for (const char* method : {"roadmap", "grid"}) {
    SceneRun running(scene_text(kCup, {concat("group.boids.method=", method)}));
    EXPECT_EQ(running.finish().metric("boids_arrived"), 10) << method;
    EXPECT_EQ(running.metric("searches") == 0, method == std::string("roadmap"));
    EXPECT_LT(running.metric("escape_time"), 30) << method;
  }
  SceneRun local(scene_text(kCup, {"group.boids.method=local"}));
  EXPECT_EQ(local.finish().metric("boids_arrived"), 0);
  EXPECT_GE(local.metric("local_minima"), 10);
  EXPECT_GT(local.metric("escape_time"), 300);
}

TEST(Homing, DrawsANewGoalWhenAllHaveArrived) {
  SceneRun running(scene_text(
      kCup, {"group.boids.goal={points=[[52,20],[28,20]]}", "group.boids.goals=2", "steps=1000"}));
  EXPECT_EQ(running.finish().metric("goals_reached"), 2);
  for (const Vec2 at : running.simulation.agents().position) EXPECT_LT(at.x, 35);
}

TEST(Homing, ReportsAGoalThatCannotBeReachedAndEnds) {
  for (const char* method : {"roadmap", "grid"}) {
    SceneRun running(scene_text(
        kCup, {"world.obstacle={box=[30,0,31,40]}", concat("group.boids.method=", method)}));
    EXPECT_EQ(running.finish().metric("unreachable"), 10) << method;
    EXPECT_EQ(running.metric("steps"), 1) << method;
  }
}

TEST(Homing, GoesOnWhenADoorOpens) {
  for (const char* method : {"roadmap", "grid"}) {
    SceneRun running(scene_text(kCup, {"world.obstacle={box=[30,0,31,40],vanishes=3}",
                                       concat("group.boids.method=", method)}));
    EXPECT_EQ(running.finish().metric("success"), 1) << method;
  }
}

TEST(Stalls, CountLongSpellsWithoutProgressAndTheirLength) {
  Stalls stalls(3, 1);
  for (const float progress : {0.0F, 0.0F, 1.0F, 0.5F, -0.5F, 0.5F, -0.5F, 1.0F, 0.5F, 0.5F})
    stalls.add(progress);
  EXPECT_EQ(stalls.count(), 1U);
  EXPECT_EQ(stalls.steps(), 4U);
  EXPECT_FALSE(stalls.stuck());
}

TEST(GroundCells, ArePassableJustWhereTheDiscFits) {
  const Setting file = shipped_scene("covering", {"roadmap.nodes=20"});
  const SceneRun running(file);
  const World& world = running.simulation.world();
  for (const auto& [side, clearance] : {std::pair{1.0F, 1e-3F}, {0.7F, 1.5F}, {3.0F, 0.5F}}) {
    const GroundCells cells(world, side, clearance, file);
    for (std::size_t index = 0; index < cells.map().cell_count(); ++index) {
      const Cell cell = cells.map().cell_at(index);
      const Vec2 at = cells.middle(cell);
      ASSERT_EQ(cells.cell_at(at), cell);
      ASSERT_EQ(cells.map().passable(cell), world.bounds().grown(-clearance).contains(at) &&
                                                !in_an_obstacle(world, at, clearance))
          << cell;
    }
  }
}

TEST(Coverage, IsTheAreaInSightAndNothingBehindAWall) {
  SceneRun running(scene_text(R"(
    steps = 1
    world = { size = [20, 20], obstacle = { box = [10.1, 0, 10.2, 20] } }
    group = { behaviour = "cover", start = [10, 10], radius = 0.05, speed = 0, sight = 5, cell_size = 0.1 })"));
  const double half_disc_and_strip = kPi * 25 / 2 + 1;
  EXPECT_NEAR(running.finish().metric("coverage"), half_disc_and_strip / 398, 1e-3);
}

TEST(Covering, AdaptiveWeightsBeatARandomWalkAndPlainBoidsButNotKnowledge) {
  const auto coverage = [](const char* method) {
    double sum = 0;
    for (const std::uint64_t seed : {1, 2, 3}) {
      const Setting file =
          shipped_scene("covering", {"steps=400", concat("group.boids.method=", method)});
      sum += SceneRun(file, {.seed = seed, .threads = 1}).finish().metric("coverage");
    }
    return sum;
  };
  const double adaptive = coverage("adaptive");
  EXPECT_GT(adaptive, coverage("random"));
  EXPECT_GT(adaptive, coverage("plain"));
  EXPECT_LT(adaptive, coverage("known"));
}

TEST(Trails, ALoopMakesItsLinksHeavier) {
  const auto total_weight = [](float dead_end) {
    // With so long a reach, a walker that stands still picks a link at every call.
    SceneRun running(scene_text(R"(
      world.size = [20, 20]
      roadmap.nodes = 10
      group = { behaviour = "stand", start = [10, 10], reach = 100 })"));
    Simulation& simulation = running.simulation;
    Agents& agents = simulation.agents();
    Trails trails(simulation, 0, {.wear = 1, .spill = 0, .dead_end = dead_end});
    Budget budget{Limit{}};
    Turn turn{0,
              0,
              0,
              agents.random[0],
              agents.route[0],
              agents.gaze[0],
              agents.state[0],
              budget,
              simulation.navigator()};
    for (int pick = 0; pick < 100; ++pick) {
      trails.walk(simulation, turn);
      trails.after_step(simulation);
    }
    float gained = 0;
    for (ArcId arc = 0; arc < simulation.roadmap().graph().arcs().size(); ++arc)
      gained += trails.weight(arc) - 1;
    return gained / 2;
  };
  EXPECT_EQ(total_weight(0), 100);
  // All links but those of the last trail, which has no loop, were part of one.
  EXPECT_GT(total_weight(1), 180);
  EXPECT_LE(total_weight(1), 200);
}

TEST(GoalSearch, MarksAloneBringAllToAGoalThatOneHasFound) {
  // The boids cannot feel one another.
  const Overrides apart{"group.boids.neighbourhood=0.01", "collisions=false",
                        "group.boids.goal=[40,98]"};
  SceneRun marked(shipped_scene("goal-search", apart));
  EXPECT_EQ(marked.finish().metric("boids_arrived"), 50);
  Overrides plain = apart;
  plain.insert(plain.end(), {"group.boids.method=plain", concat("steps=", marked.metric("steps"))});
  EXPECT_LT(SceneRun(shipped_scene("goal-search", plain)).finish().metric("boids_arrived"), 25);
}

TEST(GoalSearch, BoidsThatKnowTheGoalWaitForADoorToOpen) {
  SceneRun running(scene_text(
      kCup, {"world.obstacle={box=[30,0,31,40],vanishes=3}", "group.boids.behaviour=search",
             "group.boids.method=known", "group.boids.sight=5"}));
  EXPECT_EQ(running.finish().metric("success"), 1);
}

TEST(NarrowPassage, TheRuleSpacesTheFlockOutAndAllStillGetThrough) {
  SceneRun with(shipped_scene("narrow-passage"));
  SceneRun without(shipped_scene("narrow-passage", {"group.boids.rules=false"}));
  EXPECT_EQ(with.finish().metric("boids_arrived"), 30);
  EXPECT_EQ(without.finish().metric("boids_arrived"), 30);
  EXPECT_GT(with.metric("passage_spacing"), 3);
  EXPECT_LT(without.metric("passage_spacing"), 2);
  EXPECT_LT(with.metric("passage_contacts"), without.metric("passage_contacts") / 10);
}

TEST(NarrowPassage, TheLeaderWaitsForAStragglerUntilItsPatienceEnds) {
  const auto through_after_8s = [](const char* patience) {
    SceneRun running(
        shipped_scene("narrow-passage", {"group.boids.count=2", "group.boids.speed=2.5", "steps=80",
                                         "group.boids.start={points=[[33,20],[1,1]]}", patience}));
    return running.finish().simulation.agents().position[0].x > 40;
  };
  EXPECT_FALSE(through_after_8s("group.boids.patience=60"));
  EXPECT_TRUE(through_after_8s("group.boids.patience=1"));
}

TEST(NarrowPassage, HoldsUpNoFlockThatOnlyPassesBy) {
  const auto time = [](const char* rules) {
    return SceneRun(shipped_scene("narrow-passage", {"group.boids.goal=[38,38]", rules}))
        .finish()
        .metric("finish_time");
  };
  EXPECT_EQ(time("group.boids.rules=true"), time("group.boids.rules=false"));
}

TEST(Flocks, BadScenesAreRefusedWithTheirLine) {
  const std::string field = "world.size = [900, 900]\n[[group]]\nstart = [5, 5]\n";
  EXPECT_EQ(refusal(field + "behaviour = 'cover'"),
            "scene.toml:4: group 'cover' needs a sight above 0");
  EXPECT_EQ(refusal(field + "behaviour = 'cover'\nsight = 5\ncell_size = 0.01"),
            "scene.toml:4: the world has too many cells of side 0.01; raise cell_size");
  EXPECT_TRUE(refusal(field + "behaviour = 'home'\ngoal = [9, 9]\npassages = [{ bax = 1 }]")
                  .starts_with("scene.toml:7: "));
}

}  // namespace
}  // namespace chase::agents
