#include <gtest/gtest.h>

#include <sstream>

#include "agents/flocking/boid_rules.h"
#include "agents/flocking/coverage.h"
#include "agents/flocking/narrows.h"
#include "agents/flocking/stalls.h"
#include "agents/flocking/trails.h"
#include "tests/agents/generated_worlds.h"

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
  radius = 0.5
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
      group = [{ behaviour = "flock", count = 200, radius = 0.5, speed = 4, start = { disc = [100, 100, 30] } }])",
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
      group = [{ behaviour = "flock", start = [10, 10], facing = 0, wall_range = 2 }])",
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

TEST(Boids, FeelNoMateThroughAWall) {
  const auto pull = [](const char* wall) {
    const SceneRun running(scene_text(R"(
      world.size = [20, 20]
      group = { behaviour = "flock", count = 2, start.points = [[8, 10], [12, 10]] })",
                                      {wall}));
    return BoidRules{}.from_mates(running.simulation, 0).x;
  };
  EXPECT_FLOAT_EQ(pull("world.obstacle={box=[9.9,11,10.1,20]}"), 2);
  EXPECT_EQ(pull("world.obstacle={box=[9.9,9,10.1,20]}"), 0);
}

TEST(Boids, ThatAreSmallAndFastDoNotOvershootTheirSpeed) {
  SceneRun running(scene_text(R"(
    world.size = [900, 900]
    roadmap.nodes = 20
    group = { behaviour = "home", start = [50, 450], goal = [850, 450], speed = 30, max_speed = 90 })"));
  for (int step = 0; step < 20; ++step) {
    running.simulation.step();
    ASSERT_LE(length(running.simulation.agents().velocity[0]), 30.01F);
  }
  EXPECT_GT(running.simulation.agents().velocity[0].x, 29);
}

// Lengths are 64 times as great and times a quarter, which changes no rounding.
TEST(Defaults, MoveFlocksHerdsAndPursuersInPixelsAsInMetres) {
  const std::vector<std::array<std::string, 2>> casts{
      {"behaviour = 'flock'", "behaviour = 'stand'"},
      {"behaviour = 'graze'", "behaviour = 'collect', flock = 'a'"},
      {"behaviour = 'evade'", "behaviour = 'pursue', heading = true, send_target = true"}};
  for (const auto& cast : casts) {
    const auto places = [&](float unit, float time) {
      const auto group = [&](const std::string& keys, int count, float speed) {
        return concat("{ ", keys, ", count = ", count, ", radius = ", unit / 2, ", height = ", unit,
                      ", speed = ", speed * unit / time, ", sight = ", 50 * unit, ", start.box = [",
                      unit, ',', unit, ',', 30 * unit, ',', 30 * unit, "] }");
      };
      SceneRun running(scene_text(concat(
          "steps = 40\nstep = ", time / 8, "\nworld.size = [", 32 * unit, ',', 32 * unit,
          "]\ngroup = [", group(cast[0] + ", name = 'a'", 12, 2), ',', group(cast[1], 2, 4), ']')));
      std::vector<Vec2> all = running.finish().simulation.agents().position;
      for (Vec2& at : all) at = at / unit;
      return all;
    };
    const std::vector<Vec2> metres = places(1, 1);
    const std::vector<Vec2> pixels = places(64, 0.25F);
    for (std::size_t id = 0; id < metres.size(); ++id) {
      EXPECT_LT(distance(metres[id], pixels[id]), 0.05F) << cast[0] << ", agent " << id;
    }
  }
}

TEST(Flocks, PassTheDoorsOfAnOffice) {
  constexpr const char* kOffice = R"(
    steps = 6000
    world.size = [48, 30]
    world.obstacle = [{ box = [0, 12.8, 6, 13], repeat = [3, 2], pitch = [16, 4] },
                      { box = [7.5, 12.8, 16, 13], repeat = [3, 2], pitch = [16, 4] },
                      { box = [15.9, 0, 16.1, 13], repeat = [2, 2], pitch = [16, 17] }]
    group = { behaviour = "cover", count = 20, start = { box = [1, 1, 8, 8] }, sight = 5 })";
  EXPECT_EQ(SceneRun(scene_text(kOffice)).finish().metric("coverage"), 1);
  for (const char* range : {"group.wall_range=0.8", "group.wall_range=2"}) {
    SceneRun homing(scene_text(kOffice, {"group.behaviour=home", "group.goal=[42,25]", range}));
    EXPECT_EQ(homing.finish().metric("boids_arrived"), 20) << range;
  }
}

// Twenty agents with default parameters must succeed in 95% of the worlds, and cross no wall.
void expect_success_in_generated_worlds(const std::string& behaviour,
                                        const std::string& keys = "") {
  const bool herds = behaviour == "graze";
  const std::string metric = behaviour == "cover" ? "covered" : "success";
  const std::vector<std::uint64_t> seeds = world_seeds(4);
  std::size_t successes = 0;
  std::ostringstream failures;
  for (const std::uint64_t seed : seeds) {
    const GeneratedWorld world(herds ? WorldRecipe{seed, 0.4F, 2} : WorldRecipe{seed});
    std::string groups = concat("[[group]]\nname = 'flock'\nbehaviour = '", behaviour,
                                "'\ncount = 20\nstart = ", world.start,
                                "\nsight = ", 15 * world.radius, '\n', world.body(), keys, '\n');
    if (behaviour == "home" || behaviour == "search") groups += concat("goal = ", world.goal_point);
    if (herds) {
      groups += concat("[[group]]\nbehaviour = 'herd'\nflock = 'flock'\nstart = ", world.start,
                       "\ngoal = ", world.goal, '\n', world.body(2.5F));
    }
    SceneRun running(world.scene(groups, {"steps=10000"}));
    WallCheck check(world, running.simulation);
    while (!running.simulation.over() &&
           (running.simulation.steps() % 50 != 0 || running.metric(metric) == 0)) {
      running.simulation.step();
      check.look();
    }
    EXPECT_EQ(check.first_fault(), "") << world;
    if (running.metric(metric) == 1) {
      ++successes;
    } else {
      failures << world << '\n';
    }
  }
  ::testing::Test::RecordProperty("successes", static_cast<int>(successes));
  EXPECT_GE(100 * successes, 95 * seeds.size()) << failures.str();
}

TEST(GeneratedWorlds, FlocksComeHome) { expect_success_in_generated_worlds("home"); }
TEST(GeneratedWorlds, FlocksComeHomeInSingleFile) {
  expect_success_in_generated_worlds("home", "passages = 'find'");
}
TEST(GeneratedWorlds, FlocksCoverTheGround) { expect_success_in_generated_worlds("cover"); }
TEST(GeneratedWorlds, FlocksFindAHiddenGoal) { expect_success_in_generated_worlds("search"); }
TEST(GeneratedWorlds, AShepherdBringsSheepHome) { expect_success_in_generated_worlds("graze"); }

TEST(Boids, AtOnePointPart) {
  SceneRun running(scene_text(R"(
    steps = 20
    collisions = false
    world.size = [20, 20]
    group = { behaviour = "flock", count = 2, start = [10, 10], radius = 0.5, speed = 0, max_speed = 2 })"));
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
      {"covering", {"group.boids.count=200"}},
      {"goal-search", {"group.boids.count=200", "group.boids.goal=[13,13]"}},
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

TEST(Coverage, CountsEveryStoreyAndSeesThroughNoFloor) {
  SceneRun running(scene_text(R"(
    steps = 1
    world = { size = [20, 20], floor = { box = [0, 0, 10, 20], z = 3 } }
    group = { behaviour = "cover", start = [5, 10], sight = 50, cell_size = 1 })"));
  EXPECT_NEAR(running.finish().metric("coverage"), 400.0 / 600, 1e-6);
}

TEST(Covering, TheSourcesWeightsBeatARandomWalkButNotKnowledge) {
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
      trails.after_step();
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

TEST(GoalSearch, WeightsAloneBringAllToAGoalThatOneHasFound) {
  // The boids cannot feel one another.
  const Overrides apart{"group.boids.neighbourhood=0.01", "collisions=false",
                        "group.boids.goal=[40,98]"};
  SceneRun marked(shipped_scene("goal-search", apart));
  EXPECT_EQ(marked.finish().metric("boids_arrived"), 50);
  Overrides plain = apart;
  plain.insert(plain.end(), {"group.boids.method=plain", concat("steps=", marked.metric("steps"))});
  EXPECT_LT(SceneRun(shipped_scene("goal-search", plain)).finish().metric("boids_arrived"), 25);
}

// From each, the lightest links must lead to the goal.
int count_marked_nodes(const Trails& trails, const Roadmap& roadmap, Place goal) {
  const auto weight = [&](const Arc& arc) { return trails.weight(roadmap.id_of(arc)); };
  const auto lightest = [&](NodeId node) -> const Arc& {
    return *std::ranges::min_element(roadmap.graph().arcs_from(node), {}, weight);
  };
  const NodeId end = roadmap.attach(goal, 0.25F);
  int marked = 0;
  for (NodeId first = 0; first < roadmap.node_count(); ++first) {
    if (roadmap.graph().arcs_from(first).empty() || weight(lightest(first)) > 0) continue;
    ++marked;
    NodeId node = first;
    for (std::size_t hop = 0; node != end && hop < roadmap.node_count(); ++hop)
      node = lightest(node).head;
    EXPECT_EQ(node, end) << first;
  }
  return marked;
}

// Three walkers roam at will, and each then marks its way.
Trails trails_marked_to(Simulation& simulation, Place goal) {
  Agents& agents = simulation.agents();
  Trails trails(simulation, 0, {});
  Budget budget{Limit{}};
  for (AgentId id = 0; id < 3; ++id) {
    Turn turn{id,
              id,
              0,
              agents.random[id],
              agents.route[id],
              agents.gaze[id],
              agents.state[id],
              budget,
              simulation.navigator()};
    for (int pick = 0; pick < 60; ++pick) {
      trails.walk(simulation, turn);
      trails.after_step();
      simulation.put(id, agents.route[id].goal);
    }
    trails.mark_good(simulation, id, goal);
  }
  return trails;
}

TEST(GoalSearch, TheLightestLinksLeadFromAnyMarkedNodeToTheGoal) {
  SceneRun running(scene_text(kCup, {"group.boids.behaviour=search", "group.boids.sight=1"}));
  const Place goal{{52, 20}};
  const Trails trails = trails_marked_to(running.simulation, goal);
  EXPECT_GT(count_marked_nodes(trails, running.simulation.roadmap(), goal), 30);
}

TEST(GoalSearch, MarksLeadToTheGoalAfterEachChange) {
  // A wall cuts the ways for a while, and then a post stands by the goal.
  SceneRun running(scene_text(R"(
    step = 1
    roadmap.nodes = 200
    group = { behaviour = "stand", count = 3, start.box = [1, 1, 5, 39], radius = 0.5 }
    [world]
    size = [60, 40]
    obstacle = [{ box = [30, 0, 31, 39], appears = 1, vanishes = 2 },
                { box = [46, 14, 51, 26], appears = 3 }])"));
  Simulation& simulation = running.simulation;
  const Place goal{{52, 20}};
  Trails trails = trails_marked_to(simulation, goal);
  for (AgentId id = 0; id < 3; ++id)
    simulation.put(id, {{2, 5.0F + 10.0F * static_cast<float>(id)}});
  std::vector<int> marked;
  for (int version = 0; version < 4; ++version) {
    marked.push_back(count_marked_nodes(trails, simulation.roadmap(), goal));
    simulation.step();
    trails.carry_over(simulation);
  }
  EXPECT_GT(marked[0], 30);
  EXPECT_GT(marked[1], 0);
  EXPECT_LT(marked[1], marked[0]);
  EXPECT_GE(marked[2], marked[0]);
  EXPECT_GT(marked[3], 0);
}

TEST(GoalSearch, BoidsThatKnowTheGoalWaitForADoorToOpen) {
  SceneRun running(scene_text(
      kCup, {"world.obstacle={box=[30,0,31,40],vanishes=3}", "group.boids.behaviour=search",
             "group.boids.method=known", "group.boids.sight=5"}));
  EXPECT_EQ(running.finish().metric("success"), 1);
}

TEST(NodeRules, BindABoidOnlyAtTheirNodes) {
  SceneRun running(scene_text(R"(
    world.size = [120, 10]
    [[group]]
    behaviour = "home"
    start = [5, 5]
    goal = [115, 5]
    radius = 0.5
    speed = 4
    node_rules = [{ box = [30, 0, 70, 10], pace = 0.5 }, { box = [50, 0, 70, 10], pace = 0.5, attraction = 9 }])"));
  const Agents& agents = running.simulation.agents();
  for (const auto& [x, speed] : {std::pair{25.0F, 4.0F}, {45, 2}, {53, 1}, {95, 4}}) {
    while (agents.position[0].x < x && !running.simulation.over()) running.simulation.step();
    EXPECT_NEAR(agents.velocity[0].x, speed, 0.01) << x;
  }
}

TEST(NodeRules, ChangeHowAFlockKeepsTogether) {
  const auto spacing = [](const char* rules) {
    return SceneRun(shipped_scene("narrow-passage", {"group.boids.rules=false", rules}))
        .finish()
        .metric("passage_spacing");
  };
  EXPECT_GT(spacing("group.boids.node_rules={box=[25,0,65,40],spacing=5,cohesion=0}"),
            1.3 * spacing("group.boids.node_rules={box=[25,0,65,40]}"));
}

TEST(NarrowPassage, IsFoundInADoorAndABentCorridorButNotInACornerOrASlit) {
  // From the south: a door of 2, a corridor of 2 that bends, a slit of 0.5, and an opening of 6.
  const SceneRun running(scene_text(R"(
    world.size = [60, 60]
    world.obstacle = [{ box = [30, 0, 30.2, 5] }, { box = [30, 7, 30.2, 15] },
                      { box = [20, 15, 40, 20] }, { box = [32, 20, 40, 32] }, { box = [20, 22, 30, 32] },
                      { box = [25, 32, 25.2, 40] }, { box = [25, 40.5, 25.2, 46] }, { box = [25, 52, 25.2, 60] }]
    group = { behaviour = "stand", start = [5, 5] })"));
  const std::vector<Narrows> found = find_narrows(running.simulation.world(), 1, 4);
  const auto holder = [&](Vec2 at) {
    return std::ranges::find_if(found,
                                [&](const Narrows& each) { return each.is_within({at}, 0); });
  };
  ASSERT_EQ(found.size(), 2U);
  EXPECT_NE(holder({30.1F, 6}), found.end());
  EXPECT_NE(holder({21, 21}), found.end());
  EXPECT_NE(holder({21, 21}), holder({30.1F, 6}));
  EXPECT_EQ(holder({21, 21}), holder({31, 31}));
}

TEST(NarrowPassage, OneThatIsMarkedIsPassedAsOneThatIsFound) {
  SceneRun marked(
      shipped_scene("narrow-passage", {"group.boids.passages={box=[40,18.5,60,21.5]}"}));
  EXPECT_EQ(marked.finish().metric("boids_arrived"), 30);
  EXPECT_GT(marked.metric("passage_spacing"), 3);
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
  for (const char* mistake :
       {"passages = 'auto'", "node_rules = { box = [0, 0, 900, 900], pase = 1 }",
        "node_rules = { box = [0, 0, 900, 900], cohesion = -1 }",
        "node_rules = { disc = [9, 9, 0.1] }"}) {
    EXPECT_TRUE(refusal(field + "behaviour = 'home'\ngoal = [9, 9]\n" + mistake)
                    .starts_with("scene.toml:7: "))
        << mistake;
  }
}

}  // namespace
}  // namespace chase::agents
