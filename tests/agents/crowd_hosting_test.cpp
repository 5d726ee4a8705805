// A scene in a host program.
#include <gtest/gtest.h>

#include "agents/live_scene.h"
#include "tests/agents/scene_run.h"

namespace chase {
namespace {

// A wall at x = 10 leaves a way round at the top. The pen in the corner is shut.
constexpr const char* kYard = R"(version = 1
collisions = false
roadmap.nodes = 60
avoidance = {}
world.size = [20, 10]
world.obstacle = [{ box = [9.9, 0, 10.1, 7] }, { line = [[17, 0], [17, 3], [20, 3]] }]
[[group]]
name = "a"
behaviour = "walk"
start = [3, 2]
goal = [3, 8]
)";

LiveScene yard(const std::vector<std::string>& overrides = {}) {
  return LiveScene::parse("yard.toml", kYard, {.threads = 1, .overrides = overrides});
}

agents::Vec2 position_after(LiveScene& scene, int steps, std::size_t number = 0) {
  for (int step = 0; step < steps; ++step) scene.step();
  return {scene.agent(number).position.x, scene.agent(number).position.y};
}

TEST(LiveScene, LeftAloneItIsTheLoopsOwnRun) {
  const std::vector<std::string> overrides{"steps=150"};
  LiveScene live = LiveScene::read(CHASE_SCENES "/tag.toml", {.seed = 7, .overrides = overrides});
  agents::SceneRun running(agents::shipped_scene("tag", overrides), {.seed = 7});
  while (!live.over()) live.step();
  const agents::Agents& all = running.finish().simulation.agents();
  ASSERT_EQ(live.agent_count(), all.size());
  for (agents::AgentId id = 0; id < all.size(); ++id) {
    const LiveScene::Agent agent = live.agent(id);
    EXPECT_EQ(agent.position, (LiveScene::Vector{all.position[id].x, all.position[id].y, 0}));
    EXPECT_EQ(agent.velocity, (LiveScene::Vector{all.velocity[id].x, all.velocity[id].y, 0}));
    EXPECT_EQ(agent.radius, all.radius[id]);
    EXPECT_EQ(agent.group, running.scene.groups[all.group[id]].name);
    EXPECT_EQ(agent.state, running.simulation.state_names()[all.state[id]]);
  }
  EXPECT_NEAR(live.time(), running.metric("time"), 1e-4);
  EXPECT_EQ(live.metrics().at("decisions"), running.metric("decisions"));
  EXPECT_FALSE(live.metrics().contains("think_ns"));
}

TEST(LiveScene, ASteeredAgentKeepsToItsSpeedAndTheWallsAndGoesOnWhenReleased) {
  LiveScene scene = yard({"avoidance.whim=0", "group.a.then=leave"});
  scene.steer(0, {100, 0});
  EXPECT_NEAR(position_after(scene, 10).x, 4.34, 0.01);
  EXPECT_NEAR(position_after(scene, 70).x, 9.7, 0.01);
  scene.release(0);
  while (!scene.over()) scene.step();
  EXPECT_EQ(scene.metrics().at("arrivals"), 1);
  EXPECT_EQ(scene.agent(0).presence, LiveScene::Presence::gone);
}

TEST(LiveScene, ASentAgentGoesRoundAWallAndARefusedGoalChangesNothing) {
  LiveScene scene = yard();
  ASSERT_TRUE(scene.send(0, {14, 1}));
  EXPECT_FALSE(scene.send(0, {10, 1}));
  EXPECT_FALSE(scene.send(0, {19, 1}));
  EXPECT_FALSE(scene.send(0, {1e30F, 1}));
  EXPECT_LT(distance(position_after(scene, 200), {14, 1}), 0.01);
  EXPECT_EQ(scene.metrics().at("arrivals"), 0);
}

TEST(LiveScene, NoPlannerBendsAnOrderTowardTheBehavioursGoal) {
  const auto sent_under = [](const char* method) {
    LiveScene scene = yard({"group.a.goal=[14, 1]", concat("planner.method=", method)});
    EXPECT_TRUE(scene.send(0, {16, 5}));
    return position_after(scene, 40);
  };
  for (const char* method : {"mang", "aero"}) {
    EXPECT_EQ(distance(sent_under(method), sent_under("oracle")), 0) << method;
  }
}

TEST(LiveScene, AnOrderReachesAnyMemberOfAClusterOrOneWhoCoasts) {
  for (const std::size_t count : {1, 8}) {
    for (std::size_t number = 0; number < count; ++number) {
      LiveScene scene =
          yard({"world.obstacle=[]", "world.size=[60, 30]", "avoidance.cluster='a'",
                "group.a.behaviour=walk", "group.a.goal={ heading = 0 }",
                "group.a.start={ line = [[9, 11], [9, 18]] }", concat("group.a.count=", count)});
      const agents::Vec2 before = position_after(scene, 23, number);
      ASSERT_GT(scene.metrics().at(count > 1 ? "clustered" : "coasted"), 0);
      scene.steer(number, {0, 0});
      EXPECT_LT(distance(position_after(scene, 30, number), before), 0.05) << number;
    }
  }
}

TEST(LiveScene, MistakesAreRefusedByKind) {
  EXPECT_THROW(LiveScene::parse("a.toml", concat(kYard, "sped = 1")), InputError);
  EXPECT_THROW(LiveScene::parse("a.toml", "version = 1\nkind = 'predators'"), InputError);
  EXPECT_THROW(yard({"group.a.sped=1"}), std::invalid_argument);
  LiveScene scene = yard();
  EXPECT_THROW(scene.agent(1), std::out_of_range);
  EXPECT_THROW(scene.steer(1, {}), std::out_of_range);
  EXPECT_THROW(scene.send(0, {agents::kInfinity, 0}), std::invalid_argument);
}

}  // namespace
}  // namespace chase
