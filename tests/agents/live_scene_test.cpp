// Scenes from code, through the installed headers alone.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agents/live_behaviour.h"
#include "agents/live_scene.h"
#include "cpd/support/error.h"
#include "cpd/support/text.h"

namespace chase::live {
namespace {

using Presence = LiveScene::Presence;
using Overrides = std::vector<std::string>;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

// In hundredths, which a file spells exactly.
double between(Random& random, double least, double most) {
  const auto span = static_cast<std::uint64_t>(std::lround(100 * (most - least)));
  return (std::round(100 * least) + static_cast<double>(random.below(span + 1))) / 100;
}

Vector at(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }
float apart(Vector a, Vector b) { return std::hypot(a.x - b.x, a.y - b.y); }

LiveScene scene_of(const std::string& text, const Overrides& overrides = {},
                   std::uint64_t seed = 1) {
  return LiveScene::parse("test.toml", "version = 1\nroadmap.nodes = 40\n" + text,
                          {.seed = seed, .threads = 1, .overrides = overrides});
}

void advance(LiveScene& scene, int steps) {
  for (int step = 0; step < steps; ++step) scene.step();
}

auto snapshot(const LiveScene& scene) {
  std::vector<std::tuple<std::array<float, 10>, Presence, std::string, std::string>> all;
  for (std::size_t number = 0; number < scene.agent_count(); ++number) {
    const Agent a = scene.agent(number);
    all.emplace_back(std::array{a.position.x, a.position.y, a.position.z, a.velocity.x,
                                a.velocity.y, a.facing.x, a.facing.y, a.radius, a.height, a.speed},
                     a.presence, a.group, a.state);
  }
  return all;
}

void expect_same_course(LiveScene& one, LiveScene& other, int steps) {
  for (int step = 0; step < steps; ++step) {
    ASSERT_EQ(snapshot(one), snapshot(other)) << "at step " << step;
    ASSERT_EQ(one.over(), other.over());
    one.step();
    other.step();
  }
  const auto untimed = [](const LiveScene& scene) {
    auto metrics = scene.metrics();
    std::erase_if(metrics, [](const auto& metric) {
      return metric.first.find("second") != std::string::npos;
    });
    return metrics;
  };
  EXPECT_EQ(untimed(one), untimed(other));
}

// Every way of avoiding, planning and moving.
const std::vector<Overrides> kStages{
    {},
    {"avoidance.method=orca", "crowd.doors=[[10, 0, 10, 12]]"},
    {"avoidance.method=rvo", "avoidance.samples=32"},
    {"avoidance.method=social-force"},
    {"avoidance.cluster='a'", "avoidance.proxy=[{ kind = 'approach-avoidance', group = 'a' }]"},
    {"avoidance={}", "planner.method=oracle"},
    {"avoidance={}", "planner.method=mang", "planner.cell_size=0.4"},
    {"avoidance={}", "planner.method=aero"},
    {"robots={}", "group.a.limit=1000000exp", "group.a.overrun=forfeit"}};

TEST(SceneFromCode, RunsAsTheSameSceneFromAFile) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::string text = "version = 1\nroadmap.nodes = 40\n";
    // Each is left out now and then, so that the defaults are compared too.
    const auto maybe = [&](const char* key, double least, double most) -> std::optional<double> {
      if (random.chance(0.3)) return std::nullopt;
      const double value = between(random, least, most);
      text += concat(key, " = ", value, '\n');
      return value;
    };
    Plan plan{.step = maybe("step", 0.05, 0.2),
              .steps = 25,
              .collisions = seed % 2 == 0,
              .keys = {{"roadmap.nodes", 40}}};
    text += concat("steps = 25\ncollisions = ", seed % 2 == 0 ? "true" : "false", "\n[world]\n");
    if (seed % 3 == 0) {
      plan.world.size = {20, 12};
      text += "size = [20, 12]\n";
    } else {
      plan.world.boundary = {{0, 0}, {20, 0}, {21, 12}, {-1, 12}};
      text += "boundary = [[0, 0], [20, 0], [21, 12], [-1, 12]]\n";
    }
    plan.world.keys = {{"mover", {Keys{{"path", {{15, 1}, {15, 11}}}}}}};
    text += "mover = [{ path = [[15, 1], [15, 11]] }]\n[[world.obstacle]]\nbox = [5, 3, 6, 9]\n";
    plan.world.obstacles.push_back(
        {.shape = Box{{5, 3}, {6, 9}}, .z = maybe("z", 0, 4), .height = maybe("height", 0.5, 3)});
    text += "[[world.obstacle]]\nline = [[4.5, 1], [8, 2]]\n";
    plan.world.obstacles.push_back(
        {.shape = Line{{{4.5, 1}, {8, 2}}}, .thickness = maybe("thickness", 0.1, 1)});
    text += "[[world.obstacle]]\ndisc = [8, 6, 1]\nvanishes = 1\n";
    plan.world.obstacles.push_back({.shape = Disc{{8, 6}, 1}, .keys = {{"vanishes", 1}}});
    text += "[[world.obstacle]]\npolygon = [[5, 10], [7, 10], [6, 11]]\n";
    plan.world.obstacles.push_back({.shape = Polygon{{{5, 10}, {7, 10}, {6, 11}}}});

    text +=
        "[[group]]\nname = \"a \\\"1\\\"\"\nbehaviour = 'pursue'\ncount = 9\nstart.box = [1, 1, 4, "
        "11]\nheading = true\n";
    plan.groups.push_back({.name = "a \"1\"",
                           .behaviour = "pursue",
                           .count = 9,
                           .start = Box{{1, 1}, {4, 11}},
                           .radius = maybe("radius", 0.1, 0.3),
                           .height = maybe("height", 1, 2),
                           .speed = maybe("speed", 1, 2),
                           .max_speed = maybe("max_speed", 2, 3),
                           .acceleration = maybe("acceleration", 1, 5),
                           .sight = maybe("sight", 5, 20),
                           .keys = {{"heading", true}}});
    text +=
        "[[group]]\nbehaviour = 'evade'\ncount = 3\nstart.circle = [12, 6, "
        "1]\n[[group]]\nbehaviour = 'stand'\nstart = 'anywhere'\n";
    plan.groups.push_back(
        {.behaviour = "evade", .count = 3, .keys = {{"start.circle", {12, 6, 1}}}});
    plan.groups.emplace_back();
    if (seed % 4 != 0) {
      const char* method = std::array{"", "orca", "rvo", "social-force"}[seed % 4];
      text += concat("[avoidance]\nneighbours = 4\nmethod = '", method, "'\n");
      plan.avoidance = {method, 4, maybe("range", 1, 6), maybe("horizon", 0.5, 4),
                        maybe("wall_horizon", 0.2, 2)};
    }
    LiveScene made = LiveScene::make(plan, {.seed = seed, .threads = 1});
    LiveScene read = LiveScene::parse("test.toml", text, {.seed = seed, .threads = 1});
    expect_same_course(made, read, 30);
  }
}

TEST(SceneFromCode, TakesThousandsOfObstaclesInTheirOrder) {
  Plan plan{.world = {.size = Point{50, 50}},
            .groups = {{.name = "a", .count = 0}},
            .keys = {{"roadmap", Keys{{"nodes", 5}, {"corners", false}}}}};
  for (int i = 0; i < 1100; ++i)
    plan.world.obstacles.push_back({.shape = Box{{1, 1}, {2, 2}}, .z = 5});
  plan.world.obstacles[1050] = {.shape = Disc{{30, 30}, 2}};
  LiveScene scene = LiveScene::make(plan, {.threads = 1});
  EXPECT_THROW(scene.add_agent("a", {30, 30}), NoRoom);
  scene.remove_obstacle(1050);
  EXPECT_EQ(scene.add_agent("a", {30, 30}), 0U);
}

TEST(SceneFromCode, AFaultIsRefusedWithItsKeyAndTheCauseThatAFileGets) {
  const auto refusal = [](const Group& group, const std::vector<Obstacle>& obstacles = {}) {
    return [=] {
      LiveScene::make({.world = {.size = Point{9, 9}, .obstacles = obstacles},
                       .groups = {{.name = "1"}, group}});
    };
  };
  const auto says = [](const char* key, const char* cause) {
    return ThrowsMessage<std::invalid_argument>(testing::AllOf(HasSubstr(key), HasSubstr(cause)));
  };
  EXPECT_THAT(refusal({.radius = -1}), says("group.1.radius", "from 0.01 to 1000"));
  EXPECT_THAT(refusal({.speed = kNan}), says("group.1.speed", "finite"));
  EXPECT_THAT(refusal({.keys = {{"sped", 1}}}), says("group.1.sped", "did you mean 'speed'"));
  EXPECT_THAT(refusal({.behaviour = "walk"}), says("group.1", "needs 'goal'"));
  EXPECT_THAT(refusal({.start = Point{20, 1}}), says("group.1.start", "outside the world"));
  EXPECT_THAT(refusal({}, {Obstacle{}}), says("world.obstacle.0", "needs one of"));
  EXPECT_THAT([] { LiveScene::make({}); }, says("group", "needs a group"));
}

constexpr const char* kHall = R"(
  world = { size = [20, 12], obstacle = [{ box = [9.5, 3, 10.5, 9] }] }
  [[group]]
  name = "a"
  behaviour = "walk"
  count = 0
  start.box = [1, 1, 5, 11]
  goal.box = [15, 1, 19, 11]
)";

TEST(AddedAgents, RunAsIfTheFileHadStartedThemThere) {
  for (const Overrides& stages : kStages) {
    SCOPED_TRACE(testing::PrintToString(stages));
    // Another size than a person's, which the defaults must follow though the group is empty.
    Overrides both = stages;
    both.insert(both.end(), {"group.a.radius=0.3", "group.a.speed=3", "group.a.speed_spread=0.2"});
    LiveScene added = scene_of(kHall, both);
    std::string points;
    for (std::size_t i = 0; i < 10; ++i) {
      const Vector point = at(1 + static_cast<double>(i % 3), 1 + static_cast<double>(i));
      EXPECT_EQ(added.add_agent("a", point), i);
      points += concat('[', point.x, ", ", point.y, "], ");
    }
    both.insert(both.end(),
                {"group.a.count=10", concat("group.a.start={ points = [", points, "] }")});
    LiveScene read = scene_of(kHall, both);
    expect_same_course(added, read, 50);
  }
}

TEST(AddedAgents, ArriveAmongTheOthersUnderEveryStage) {
  for (const Overrides& stages : kStages) {
    SCOPED_TRACE(testing::PrintToString(stages));
    Overrides all = stages;
    all.insert(all.end(), {"group.a.count=6", "group.a.then=leave", "group.a.speed=2"});
    LiveScene scene = scene_of(kHall, all);
    advance(scene, 25);
    scene.remove_agent(2);
    EXPECT_EQ(scene.add_agent("a", {0.5, 6}), 2U);
    EXPECT_EQ(scene.add_agent("a", {0.5, 5}), 6U);
    while (!scene.over() && scene.time() < 60) scene.step();
    EXPECT_EQ(scene.metrics().at("arrivals"), 7);
    EXPECT_EQ(scene.metrics().at("agents"), 7);
    if (scene.metrics().contains("arrived")) {
      EXPECT_EQ(scene.metrics().at("arrived"), 1);
    }
  }
}

// A scene in which only the group "a" can bring a metric to a value.
struct Errand {
  std::string keys;
  std::string metric;
  double least;
  std::string others{};
};

const std::string kSheep =
    "[[group]]\nname = 'b'\nbehaviour = 'graze'\ncount = 3\nradius = 0.3\nsight = 4\n";
const std::string kHunter =
    "[[group]]\nname = 'b'\nbehaviour = 'pursue'\nstart = [15, 6]\nsight = 30\nspeed = 4\n";

const std::vector<Errand> kErrands{
    {"behaviour = 'stand'", "agents", 3},
    {"behaviour = 'walk'\ngoal.line = [[18, 2], [18, 10]]", "arrivals", 3},
    {"behaviour = 'walk'\ngoal = 'anywhere'\nthen = 'again'", "arrivals", 6},
    {"behaviour = 'walk'\ngoal.box = [15, 1, 19, 11]\nthen = 'restart'", "arrivals", 6},
    {"behaviour = 'pursue'\nsight = 30\nflank = true\nsend_target = true\nfollow = true",
     "captured", 2,
     "[[group]]\nname = 'b'\nbehaviour = 'evade'\ncount = 2\nstart = 'anywhere'\nspeed = "
     "0.5\nwhen_caught = 'join'"},
    {"behaviour = 'evade'\nsight = 5", "captured", 3, kHunter},
    {"behaviour = 'evade'\nsight = 5\nwhen_caught = 'join'", "team_size", 4, kHunter},
    {"behaviour = 'flock'", "order", 0.9},
    {"behaviour = 'home'\ngoal = [17, 6]\npassages = [{ box = [9, 0, 11, 3] }]\nnode_rules = [{ "
     "box = [0, 0, 9, 12], pace = 0.9 }]",
     "boids_arrived", 3},
    {"behaviour = 'home'\ngoal = [17, 6]\nmethod = 'grid'", "boids_arrived", 3},
    {"behaviour = 'cover'\nsight = 4", "coverage", 0.7},
    {"behaviour = 'cover'\nsight = 4\nmethod = 'known'", "coverage", 0.9},
    {"behaviour = 'search'\nsight = 5\ngoal = [17, 6]", "success", 1},
    {"behaviour = 'search'\nsight = 2\ngoal = [17, 6]\nmethod = 'known'", "success", 1},
    {"behaviour = 'graze'", "shepherd_distance", 15,
     "[[group]]\nname = 'b'\nbehaviour = 'herd'\nflock = 'a'\nstart = [1, 1]\nspeed = 3\ngoal.box "
     "= [12, 0, 20, 12]"},
    {"behaviour = 'herd'\nflock = 'b'\ngoal.box = [12, 0, 20, 12]", "success", 1,
     kSheep + "start.box = [5, 5, 7, 7]"},
    {"behaviour = 'collect'\nflock = 'b'", "shepherd_distance", 5,
     kSheep + "start.points = [[6, 6], [14, 2], [18, 10]]"},
    {"behaviour = 'tour'\nflock = 'b'", "shepherd_distance", 15,
     kSheep + "start.box = [5, 5, 7, 7]"},
    {"behaviour = 'patrol'\nflock = 'b'\nregion.box = [13, 4, 17, 8]", "shepherd_distance", 15,
     kSheep + "start.box = [14, 5, 16, 7]"}};

LiveScene scene_of(const Errand& errand, const Overrides& overrides = {}, std::uint64_t seed = 1) {
  return scene_of(
      concat("world = { size = [20, 12], obstacle = [{ box = [9.5, 3, 10.5, 5] }] }\n"
             "[[group]]\nname = 'a'\ncount = 0\nstart.box = [1, 1, 5, 11]\nspeed = 2.5\n",
             errand.keys, '\n', errand.others),
      overrides, seed);
}

TEST(AddedAgents, DoWhatTheirBehaviourIsFor) {
  for (const Errand& errand : kErrands) {
    SCOPED_TRACE(errand.keys);
    LiveScene scene = scene_of(errand);
    const auto achieved = [&] {
      const auto metrics = scene.metrics();
      return metrics.contains(errand.metric) && metrics.at(errand.metric) >= errand.least;
    };
    advance(scene, 20);
    EXPECT_FALSE(achieved());
    // Two get new numbers, and one that of an agent who has had some steps.
    const std::size_t first = scene.add_agent("a", {2, 2});
    advance(scene, 3);
    scene.remove_agent(first);
    for (const float y : {5.5F, 6.0F, 6.5F}) scene.add_agent("a", {2, y});
    while (!achieved() && scene.time() < 300) advance(scene, 5);
    EXPECT_TRUE(achieved()) << testing::PrintToString(scene.metrics());
  }
}

TEST(AddedAgents, AreRefusedByAPartyWhoseMembersLeaveWithARemovedLeader) {
  LiveScene scene = scene_of(concat(kHall,
                                    "[[group]]\nbehaviour = 'accompany'\nleaders = 'a'\ncount = "
                                    "4\nstart.box = [1, 1, 5, 11]"),
                             {"group.a.count=2"});
  EXPECT_THAT(
      [&] {
        scene.add_agent("accompany", {3, 3});
      },
      ThrowsMessage<std::invalid_argument>(HasSubstr("shared out among its leaders")));
  EXPECT_EQ(scene.agent_count(), 6U);
  scene.remove_agent(0);
  scene.remove_agent(5);
  EXPECT_EQ(scene.add_agent("a", {3, 3}), 0U);
  advance(scene, 300);
  using enum LiveScene::Presence;
  for (std::size_t number = 0;
       const Presence expected : {present, present, gone, gone, present, removed}) {
    EXPECT_EQ(scene.agent(number++).presence, expected);
  }
  EXPECT_LT(apart(scene.agent(4).position, scene.agent(1).position), 2);
}

// Changes a scene at random, and holds it against a record of its own.
class Meddler {
 public:
  Meddler(LiveScene& scene, std::uint64_t seed) : scene_(scene), random_(seed) {
    for (std::size_t number = 0; number < scene.agent_count(); ++number) numbers_.insert(number);
  }

  void run(int steps) {
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      change_an_agent();
      if (step % 12 == 0) change_a_wall();
      std::map<std::size_t, Agent> before;
      for (const std::size_t number : numbers_) before[number] = scene_.agent(number);
      scene_.step();
      for (std::size_t number = 0; number < scene_.agent_count(); ++number) {
        const Agent agent = scene_.agent(number);
        EXPECT_EQ(agent.presence == Presence::removed, !numbers_.contains(number));
        if (agent.presence == Presence::present) check_walls(before[number], agent);
      }
      EXPECT_EQ(scene_.metrics().at("agents"), static_cast<double>(numbers_.size()));
    }
  }

  static constexpr std::size_t kMost = 14;

 private:
  static double gap(const Box& box, Vector point) {
    return std::hypot(std::max({box.corner.x - point.x, point.x - box.opposite.x, 0.0}),
                      std::max({box.corner.y - point.y, point.y - box.opposite.y, 0.0}));
  }

  Vector somewhere() { return at(between(random_, 0, 20), between(random_, 0, 12)); }

  template <class All>
  auto any_of(const All& all) {
    return *std::next(all.begin(), static_cast<long>(random_.below(all.size())));
  }

  void check_walls(const Agent& before, const Agent& now) const {
    EXPECT_TRUE(now.position.x > 0 && now.position.x < 20 && now.position.y > 0 &&
                now.position.y < 12);
    // One that has just entered has made no stride.
    const Vector from = before.presence == Presence::present ? before.position : now.position;
    for (const auto& [number, box] : walls_) {
      EXPECT_GT(gap(box, now.position), 0.95 * now.radius);
      for (int part = 0; part < 16; ++part) {
        const float share = static_cast<float>(part) / 16;
        EXPECT_GT(gap(box, {std::lerp(from.x, now.position.x, share),
                            std::lerp(from.y, now.position.y, share)}),
                  0);
      }
    }
  }

  void change_an_agent() try {
    const std::uint64_t choice = numbers_.empty() ? 0 : random_.below(10);
    if (choice < 4) {
      if (numbers_.size() == kMost) return;
      EXPECT_TRUE(numbers_.insert(scene_.add_agent("a", somewhere())).second);
      return;
    }
    const std::size_t number = any_of(numbers_);
    if (choice < 6) {
      scene_.remove_agent(number);
      numbers_.erase(number);
    } else if (choice == 6) {
      scene_.move_agent(number, somewhere());
    } else if (choice == 7) {
      scene_.set_radius(number, random_.chance(0.5) ? 0.1F : 0.45F);
    } else if (choice == 8) {
      scene_.set_speed(number, static_cast<float>(random_.below(6)));
    } else if (!scene_.send(number, somewhere())) {
      scene_.release(number);
    }
  } catch (const NoRoom&) {
    return;  // the record stays as it is, and so must the scene
  }

  void change_a_wall() try {
    if (walls_.size() < 3) {
      const Vector corner = somewhere();
      const bool upright = random_.chance(0.5);
      const Box box{{corner.x, corner.y},
                    {corner.x + (upright ? 0.05 : 4), corner.y + (upright ? 4 : 0.05)}};
      EXPECT_TRUE(walls_.emplace(scene_.add_obstacle({.shape = box}), box).second);
    } else if (const auto [number, box] = any_of(walls_); random_.chance(0.5)) {
      scene_.remove_obstacle(number);
      walls_.erase(number);
    } else {
      scene_.move_obstacle(number, {-1, 0.5});
      walls_[number] = {{box.corner.x - 1, box.corner.y + 0.5},
                        {box.opposite.x - 1, box.opposite.y + 0.5}};
    }
  } catch (const NoRoom&) {
    return;  // the record stays as it is, and so must the scene
  }

  LiveScene& scene_;
  Random random_;
  std::set<std::size_t> numbers_;
  std::map<std::size_t, Box> walls_;
};

TEST(ChangingScenes, KeepTheirNumbersAndLetNobodyThroughAWall) {
  for (std::uint64_t seed = 0; seed < kErrands.size() + kStages.size(); ++seed) {
    // Each behaviour under some stage, and walkers under each.
    const Errand& errand = kErrands[seed < kErrands.size() ? seed : 2];
    const Overrides& stages = kStages[seed % kStages.size()];
    SCOPED_TRACE(concat(errand.keys, testing::PrintToString(stages)));
    LiveScene scene = scene_of(errand, stages, seed);
    const std::size_t others = scene.agent_count();
    Meddler(scene, seed).run(100);
    EXPECT_LE(scene.agent_count(), others + Meddler::kMost);
  }
}

// Those that are nearer than this share of the distance at which they touch.
std::set<std::pair<std::size_t, std::size_t>> pairs_within(const LiveScene& scene, float share) {
  std::set<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t one = 0; one < scene.agent_count(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      const Agent a = scene.agent(one);
      const Agent b = scene.agent(other);
      if (a.presence == Presence::present && b.presence == Presence::present &&
          apart(a.position, b.position) < share * (a.radius + b.radius)) {
        pairs.emplace(one, other);
      }
    }
  }
  return pairs;
}

TEST(ChangingScenes, TheGuardLetsNoStepPutOneBodyInAnother) {
  const auto new_overlaps = [](Overrides stages) {
    stages.insert(stages.end(), {"collisions=false", "group.a.acceleration=2", "group.a.then=again",
                                 "group.a.goal={ box = [1, 1, 5, 5] }"});
    LiveScene scene = scene_of(kHall, stages);
    Random random(1);
    std::vector<std::size_t> numbers;
    int overlaps = 0;
    for (int step = 0; step < 250; ++step) {
      const Vector point = at(between(random, 1, 6), between(random, 1, 6));
      const std::size_t place = random.below(40);
      if (place >= numbers.size()) {
        numbers.push_back(scene.add_agent("a", point));
      } else if (step % 3 == 0) {
        scene.remove_agent(numbers[place]);
        numbers.erase(numbers.begin() + static_cast<long>(place));
      } else if (step % 3 == 1) {
        scene.move_agent(numbers[place], point);
        scene.set_radius(numbers[place], random.chance(0.5) ? 0.1F : 0.4F);
      } else {
        scene.set_speed(numbers[place], static_cast<float>(random.below(6)));
      }
      const auto touching = pairs_within(scene, 1);
      scene.step();
      for (const auto& pair : pairs_within(scene, 0.98F))
        overlaps += touching.contains(pair) ? 0 : 1;
    }
    return overlaps;
  };
  EXPECT_GT(new_overlaps({"avoidance.guard=false"}), 0);
  for (const char* key : {"method=orca", "method=rvo", "method=social-force", "cluster='a'"}) {
    EXPECT_EQ(new_overlaps({concat("avoidance.", key)}), 0) << key;
  }
}

TEST(ChangingScenes, NeitherAgentsNorNodesPileUp) {
  // The ids of evaders that have joined their captors must come back too.
  LiveScene scene = scene_of(kErrands[6]);
  const std::size_t door = scene.add_obstacle({.shape = Box{{1, 1}, {2, 2}}});
  scene.step();
  const double nodes = scene.metrics().at("roadmap_nodes");
  for (int round = 0; round < 40; ++round) {
    scene.move_agent(0, {15, 6});
    const std::size_t number = scene.add_agent("a", {15.4F, 6});
    scene.move_obstacle(door, {0.1F, 0.2F});
    while (scene.agent(number).group == "a" && scene.time() < 500) scene.step();
    scene.remove_agent(number);
  }
  EXPECT_EQ(scene.metrics().at("captured"), 40);
  EXPECT_EQ(scene.metrics().at("team_size"), 1);
  EXPECT_EQ(scene.agent_count(), 2U);
  EXPECT_LE(scene.metrics().at("roadmap_nodes"), nodes + 4);
}

TEST(ChangingScenes, RunAlikeOnAnyNumberOfThreads) {
  const auto course = [](unsigned threads) {
    LiveScene scene = LiveScene::parse(
        "test.toml", concat("version = 1\nroadmap.nodes = 40\navoidance = {}", kHall),
        {.threads = threads});
    for (int i = 0; i < 300; ++i) {
      const std::size_t number =
          scene.add_agent("a", at(0.5 + 0.5 * (i % 15), 0.5 + 0.55 * std::floor(i / 15.0)));
      if (i % 3 == 0) scene.set_radius(number, 0.15F);
      if (i % 2 == 0) scene.send(number, {18, 6});
      if (i % 100 == 99) advance(scene, 3);
    }
    scene.add_obstacle({.shape = Box{{12, 2}, {13, 10}}});
    advance(scene, 10);
    return snapshot(scene);
  };
  EXPECT_EQ(course(1), course(3));
}

TEST(ChangingScenes, ARefusedCallChangesNothing) {
  const auto make = [] {
    LiveScene scene =
        scene_of(concat(kHall,
                        "[[group]]\nname = 'lost'\nbehaviour = 'walk'\ncount = 0\nstart = [1, "
                        "1]\ngoal = [10, 6]"),
                 {"group.a.count=4", "avoidance={}", "group.a.start={ line = [[1, 2], [1, 8]] }"});
    scene.remove_agent(3);
    scene.remove_obstacle(scene.add_obstacle({.shape = Disc{{13, 6}, 1}}));
    return scene;
  };
  LiveScene scene = make();
  using std::invalid_argument;
  using std::out_of_range;
  EXPECT_THAT(
      [&] {
        scene.add_agent("lots", {3, 3});
      },
      ThrowsMessage<invalid_argument>(HasSubstr("'lost'?")));
  EXPECT_THAT(
      [&] {
        scene.add_agent("lost", {3, 3});
      },
      ThrowsMessage<InputError>(HasSubstr("inside a wall")));
  EXPECT_THROW(scene.add_agent("a", {10, 6}), NoRoom);
  EXPECT_THROW(scene.add_agent("a", {9.4F, 6}), NoRoom);
  EXPECT_THROW(scene.add_agent("a", {kNan, 6}), invalid_argument);
  EXPECT_THROW(scene.move_agent(0, {1e30F, 6}), NoRoom);
  EXPECT_THROW(scene.set_radius(0, 1.5), NoRoom);
  for (const float bad : {-1.0F, 1e9F, kNan}) {
    EXPECT_THROW(scene.set_radius(0, bad), invalid_argument);
    EXPECT_THROW(scene.set_speed(0, bad), invalid_argument);
  }
  for (const std::size_t number : {3, 4}) {
    EXPECT_THROW(scene.remove_agent(number), out_of_range);
    EXPECT_THROW(scene.move_agent(number, {3, 3}), out_of_range);
    EXPECT_THROW(scene.set_speed(number, 1), out_of_range);
    EXPECT_THROW(scene.steer(number, {}), out_of_range);
    EXPECT_THROW(scene.remove_obstacle(number - 2), out_of_range);
    EXPECT_THROW(scene.move_obstacle(number - 2, {}), out_of_range);
  }
  EXPECT_THAT(
      [&] {
        scene.add_obstacle({.shape = Disc{{1, 4}, 0.5}});
      },
      ThrowsMessage<NoRoom>(HasSubstr("agent 1")));
  EXPECT_THROW(scene.add_obstacle({.shape = Box{{-1, -1}, {30, 30}}}), NoRoom);
  EXPECT_THROW(scene.add_obstacle({.shape = Polygon{{{4, 4}, {6, 6}, {4, 6}, {6, 4}}}}),
               invalid_argument);
  EXPECT_THROW(scene.add_obstacle({.shape = Disc{{5, 5}, 1}, .keys = {{"vanishes", 3}}}),
               invalid_argument);
  EXPECT_THROW(scene.move_obstacle(0, {-9, 0}), NoRoom);
  EXPECT_THROW(scene.move_obstacle(0, {1e6, 0}), invalid_argument);

  LiveScene spared = make();
  for (LiveScene* each : {&scene, &spared}) {
    EXPECT_EQ(each->add_agent("a", {3, 3}), 3U);
    EXPECT_EQ(each->add_agent("a", {3, 5}), 4U);
    EXPECT_EQ(each->add_obstacle({.shape = Disc{{6, 6}, 1}}), 1U);
  }
  expect_same_course(scene, spared, 60);
}

// Where agent 0 passes x = 10, on a run to its end; NaN if it does not.
float crossing_of(LiveScene& scene) {
  float y = kNan;
  for (int step = 0; step < 600 && (step < 2 || !scene.over()); ++step) {
    const bool left = scene.agent(0).position.x < 10;
    scene.step();
    if (left && scene.agent(0).position.x >= 10) y = scene.agent(0).position.y;
  }
  return y;
}

constexpr const char* kCrossing = R"(
  world.size = [20, 12]
  group = [{ name = "a", behaviour = "walk", start = [3, 2], goal = [17, 2], speed = 2 }]
)";

TEST(ChangedObstacles, AreGoneRoundByBehavioursOrdersAndPlanners) {
  for (const char* method : {"oracle", "mang", "aero", "order"}) {
    SCOPED_TRACE(method);
    const bool ordered = method == std::string("order");
    LiveScene scene = scene_of(kCrossing, {concat("planner.method=", ordered ? "oracle" : method),
                                           "planner.cell_size=0.4"});
    if (ordered) scene.send(0, {17, 1});
    advance(scene, 5);
    const std::size_t wall = scene.add_obstacle({.shape = Line{{{10, 0}, {10, 9}}}});
    EXPECT_GT(crossing_of(scene), 9);

    scene.move_agent(0, {3, 11});
    scene.move_obstacle(wall, {0, 3});
    const std::size_t plug = scene.add_obstacle({.shape = Box{{9, 0}, {11, 4}}});
    EXPECT_FALSE(scene.send(0, {17, 11}));
    advance(scene, 20);
    EXPECT_LT(scene.agent(0).position.x, 4);
    scene.remove_obstacle(plug);
    advance(scene, 150);
    EXPECT_LT(apart(scene.agent(0).position, {17, ordered ? 1.0F : 2.0F}), 0.5);
  }
}

TEST(ChangedObstacles, StayWhileThoseOfTheFileComeAndGoAndThoseCanBeChangedToo) {
  LiveScene scene = scene_of(
      kCrossing, {"world.obstacle=[{ box = [9, 0, 11, 1], repeat = [1, 4], pitch = [0, 1] }, { box "
                  "= [9, 8, 11, 12], vanishes = 1 }, { box = [9, 0, 11, 12], appears = 2 }]"});
  scene.add_obstacle({.shape = Box{{9, 4}, {11, 8}}});
  scene.remove_obstacle(2);
  advance(scene, 12);
  EXPECT_GT(crossing_of(scene), 8);
  scene.remove_obstacle(0);
  EXPECT_NO_THROW(scene.move_agent(0, {10, 3}));
  EXPECT_THROW(scene.move_agent(0, {10, 5}), NoRoom);
}

TEST(ChangedObstacles, MoveTheGoalsThatTheyCoverWithinTheirArea) {
  LiveScene scene = scene_of(kHall, {"group.a.count=10", "group.a.speed=3"});
  scene.step();
  scene.add_obstacle({.shape = Box{{14, 0}, {20, 8}}});
  advance(scene, 250);
  EXPECT_EQ(scene.metrics().at("arrivals"), 10);
}

TEST(ChangedObstacles, MayCoverEveryPlaceThatABehaviourNames) {
  for (const Errand& errand : kErrands) {
    SCOPED_TRACE(errand.keys);
    LiveScene scene = scene_of(errand, {"group.a.count=2"});
    advance(scene, 3);
    for (std::size_t number = 0; number < scene.agent_count(); ++number) {
      scene.move_agent(number, at(10, 6 + static_cast<double>(number)));
    }
    const std::size_t starts = scene.add_obstacle({.shape = Box{{0, 0}, {9, 12}}});
    const std::size_t goals = scene.add_obstacle({.shape = Box{{11, 0}, {20, 12}}});
    scene.add_agent("a", {10, 11.5});
    advance(scene, 15);
    for (std::size_t number = 0; number < scene.agent_count(); ++number) {
      EXPECT_NEAR(scene.agent(number).position.x, 10, 1);
    }
    scene.remove_obstacle(starts);
    scene.remove_obstacle(goals);
    advance(scene, 3);
  }
}

TEST(ChangedObstacles, KeepToTheirStorey) {
  LiveScene scene = scene_of(kCrossing, {"world.floor=[{ box = [5, 5, 15, 10], z = 3 }]"});
  scene.add_obstacle({.shape = Box{{9, 6}, {11, 8}}, .z = 3});
  EXPECT_THROW(scene.add_agent("a", {10, 7, 3}), NoRoom);
  EXPECT_EQ(scene.agent(scene.add_agent("a", {10, 7, 0})).position.z, 0);
  EXPECT_EQ(scene.agent(scene.add_agent("a", {7, 9, 3})).position.z, 3);
  scene.remove_agent(2);
  EXPECT_THAT(
      [&] {
        scene.add_obstacle({.shape = Box{{4, 4}, {16, 11}}, .z = 3});
      },
      ThrowsMessage<std::invalid_argument>(HasSubstr("whole surface")));
}

TEST(ChangedBodies, ARunGoesOnUntilOneWhoIsMovedOrSentIsThere) {
  LiveScene scene = scene_of(
      "world.size = [20, 10]\n"
      "group = { behaviour = 'walk', count = 2, start.points = [[2, 5], [2, 2]], goal = [18, 5] }");
  const auto final_place = [&] {
    while (!scene.over()) scene.step();
    return scene.agent(0).position;
  };
  final_place();
  scene.move_agent(0, {2, 8});
  EXPECT_LT(apart(final_place(), {18, 5}), 0.8);
  ASSERT_TRUE(scene.send(0, {2, 2}));
  EXPECT_LT(apart(final_place(), {2, 2}), 0.21);
  EXPECT_LT(scene.time(), 60);
  scene.steer(0, {1e30F, 0});
  scene.step();
  EXPECT_NEAR(scene.agent(0).velocity.x, 1.34, 1e-3);
}

TEST(ChangedBodies, ThatOverlapAndStandPartUnderEachAvoider) {
  for (const char* method : {"orca", "rvo", "social-force"}) {
    for (const float x : {5.0F, 5.1F, 5.35F}) {
      LiveScene scene = scene_of(
          "world.size = [20, 10]\ngroup = { name = 'a', behaviour = 'stand', start = [5, 5] }",
          {concat("avoidance.method=", method)});
      scene.add_agent("a", {x, 5});
      advance(scene, 100);
      EXPECT_GT(apart(scene.agent(0).position, scene.agent(1).position), 0.39) << method << x;
    }
  }
}

TEST(Orders, ThoseSentToOnePointSettleRoundIt) {
  for (const char* method : {"orca", "rvo", "social-force"}) {
    for (const std::size_t count : {2, 3, 10, 30}) {
      SCOPED_TRACE(concat(method, ", ", count));
      LiveScene scene = scene_of(
          "world.size = [20, 10]\ngroup = { behaviour = 'walk', start.box = [1, 1, 5, 9], "
          "goal.box = [1, 1, 5, 9], count = " +
              std::to_string(count) + " }",
          {concat("avoidance.method=", method)});
      while (!scene.over()) scene.step();
      const double sent_at = scene.time();
      for (std::size_t i = 0; i < count; ++i) ASSERT_TRUE(scene.send(i, {15, 5}));
      while (!scene.over()) scene.step();
      EXPECT_LT(scene.time() - sent_at, 60);
      advance(scene, 300);
      for (std::size_t i = 0; i < count; ++i) {
        EXPECT_LT(apart(scene.agent(i).velocity, {}), 0.05);
        EXPECT_LT(apart(scene.agent(i).position, {15, 5}), 0.2 + 0.8 * std::sqrt(count));
      }
    }
  }
}

TEST(Orders, SayWhetherAnAgentIsUnreachableInPlaceOfItsBehaviour) {
  LiveScene scene = scene_of(kCrossing);
  const auto unreachable = [&] {
    advance(scene, 3);
    return scene.metrics().at("unreachable");
  };
  ASSERT_TRUE(scene.send(0, {17, 9}));
  const std::size_t wall = scene.add_obstacle({.shape = Box{{9, 0}, {11, 12}}});
  EXPECT_EQ(unreachable(), 1);
  ASSERT_TRUE(scene.send(0, {3, 9}));
  EXPECT_EQ(unreachable(), 0);
  scene.move_obstacle(wall, {5, 0});
  scene.release(0);
  EXPECT_EQ(unreachable(), 1);

  LiveScene idle = scene_of(kCrossing, {"group.a.goal=[3,3]"});
  ASSERT_TRUE(idle.send(0, {17, 9}));
  idle.add_obstacle({.shape = Box{{9, 0}, {11, 12}}});
  idle.step();
  EXPECT_EQ(idle.metrics().at("unreachable"), 1);
}

TEST(ChangedObstacles, ThatComeAndGoDoNotMakeAFlockForget) {
  const std::string scenery = R"(
    world = { size = [20, 10], obstacle = { box = [10, 2, 11, 10] } }
    steps = 3000
    [[group]]
    count = 10
    sight = 3
    start.box = [1, 1, 8, 9]
  )";
  // In a corner; across the way to the goal; and beside it.
  for (const Box box :
       {Box{{19.8F, 0}, {20, 0.2F}}, Box{{13, 3}, {15, 4}}, Box{{17, 6}, {19, 7.5F}}}) {
    for (const char* task : {"behaviour = 'search'\ngoal = [18, 8]", "behaviour = 'cover'"}) {
      SCOPED_TRACE(task);
      LiveScene scene = scene_of(scenery + task, {"roadmap.nodes=200"});
      while (!scene.over()) {
        advance(scene, 20);
        try {
          const std::size_t obstacle = scene.add_obstacle({.shape = box});
          advance(scene, 20);
          scene.remove_obstacle(obstacle);
        } catch (const NoRoom&) {
          continue;  // a boid is in the way
        }
      }
      EXPECT_LT(scene.time(), 150);
    }
  }
}

TEST(ChangedBodies, TakeTheNearestDoorThatTheyFit) {
  // Doors of 0.25, 0.7 and 2 lie at y = 2, 5 and 10.
  const std::string doors =
      "world.obstacle=[{ box = [9.8, 0, 10.2, 1.875] }, { box = [9.8, 2.125, 10.2, 4.65] }, { box "
      "= [9.8, 5.35, 10.2, 9] }, { box = [9.8, 11, 10.2, 12] }]";
  for (const char* also : {"avoidance={}", "planner.method=aero", "zone={ box = [0, 8, 4, 12] }"}) {
    for (const auto& [radius, door] : {std::pair(0.08F, 2), {0.2F, 5}, {0.6F, 10}}) {
      SCOPED_TRACE(concat(also, ' ', radius));
      LiveScene scene = scene_of(kCrossing, {doors, also, "roadmap.nodes=150"});
      advance(scene, 3);
      scene.set_radius(0, radius);
      scene.add_obstacle({.shape = Disc{{18, 10}, 1}});
      EXPECT_NEAR(crossing_of(scene), door, 1);
      EXPECT_EQ(scene.metrics().at("arrivals"), 1);
    }
  }
}

TEST(ChangedBodies, AreAvoidedAtTheirNewSizeAndSpeed) {
  LiveScene scene = scene_of(kCrossing, {"avoidance={}", "collisions=false", "group.a.start=[3, 6]",
                                         "group.a.goal=[17, 6]", "avoidance.range=0.5"});
  scene.set_speed(0, 5);
  scene.step();
  EXPECT_NEAR(apart(scene.agent(0).velocity, {}), 5, 1e-3);
  const std::size_t giant = scene.add_agent("a", {10, 6.1F});
  scene.set_radius(giant, 2);
  scene.set_speed(giant, 0);
  for (int step = 0; step < 150; ++step) {
    scene.step();
    ASSERT_GT(apart(scene.agent(0).position, scene.agent(giant).position), 2.17);
  }
  EXPECT_EQ(scene.agent(giant).position, (Vector{10, 6.1F}));
  EXPECT_LT(apart(scene.agent(0).position, {17, 6}), 0.5);
}

// Does what a test asks of it.
class Puppet final : public Behaviour {
 public:
  static inline std::function<Vector(Turn&)> script;
  static inline std::vector<std::size_t> met_by_newest;

  explicit Puppet(std::size_t most) : most_(most) {}

  void start(const View& view, std::size_t number) override {
    if (view.members().size() > most_) throw std::length_error("full");
    met_by_newest = view.neighbours(number, 2);
    starts_ += static_cast<double>(number);
  }

  Vector decide(Turn& turn) override { return script(turn); }
  void after_step(const View& view) override { time_ = view.time(); }
  std::optional<bool> done(const View& /*view*/) const override { return time_ > 30; }
  double metric(const View& /*view*/, std::string_view /*name*/) const override { return starts_; }

 private:
  std::size_t most_;
  double starts_ = 0;
  double time_ = 0;
};

BehaviourEntry puppet_entry() {
  return {"puppet",
          "for tests",
          {{.name = "most", .help = "", .fallback = 20, .most = 100}, region_parameter("goal", "")},
          [](const View&, const Arguments& arguments) {
            return std::make_unique<Puppet>(arguments.whole("most"));
          },
          {{"starts", "the sum of their numbers"}}};
}

class OwnBehaviour : public testing::Test {
 protected:
  static void SetUpTestSuite() {  // NOLINT(readability-identifier-naming)
    [[maybe_unused]] static const bool once = (register_behaviour(puppet_entry()), true);
  }
};

TEST_F(OwnBehaviour, ThatFollowsTheRoadmapWalksAsWalkDoesUnderEveryStage) {
  Puppet::script = [](Turn& turn) { return *turn.follow(*turn.place_in("goal")); };
  for (Overrides stages : kStages) {
    SCOPED_TRACE(testing::PrintToString(stages));
    stages.insert(stages.end(), {"group.a.count=8", "group.a.goal={ line = [[18, 2], [18, 10]] }"});
    LiveScene walk = scene_of(kHall, stages);
    stages.emplace_back("group.a.behaviour=puppet");
    LiveScene own = scene_of(kHall, stages);
    advance(walk, 60);
    advance(own, 60);
    EXPECT_EQ(snapshot(own), snapshot(walk));
  }
}

TEST_F(OwnBehaviour, SeesWhatBruteForceFinds) {
  std::map<bool, int> sightings;
  Puppet::script = [&](Turn& turn) {
    const Vector own = turn.agent(turn.self()).position;
    std::vector<std::size_t> expected = turn.members();
    const auto away = [&](std::size_t other) { return apart(turn.agent(other).position, own); };
    std::erase_if(expected,
                  [&](std::size_t other) { return other == turn.self() || away(other) >= 4; });
    std::ranges::sort(expected, {}, away);
    EXPECT_EQ(turn.neighbours(turn.self(), 4), expected);
    for (const std::size_t other : expected) {
      const bool seen = turn.sees(turn.self(), other);
      EXPECT_TRUE(!seen || away(other) < 2);
      ++sightings[seen];
    }
    EXPECT_FALSE(turn.sees(turn.self(), 7));
    EXPECT_EQ(turn.can_walk(turn.self(), {12, own.y}), own.y < 2.8 || own.y > 9.2);
    EXPECT_FALSE(turn.follow({10, 6}));
    return Vector{turn.random().chance(0.5) ? 0.5F : -0.5F, 0};
  };
  LiveScene scene =
      scene_of(kHall, {"group.a.behaviour=puppet", "group.a.count=20", "group.a.sight=2"});
  scene.remove_agent(7);
  advance(scene, 5);
  EXPECT_EQ(sightings.size(), 2U);
}

TEST_F(OwnBehaviour, IsToldOfEachMemberMayRefuseOneAndEndsTheRun) {
  Puppet::script = [](Turn&) { return Vector{}; };
  LiveScene scene =
      scene_of(kHall, {"group.a.behaviour=puppet", "group.a.count=3", "group.a.most=4"});
  scene.add_agent("a", {7, 7});
  EXPECT_THROW(scene.add_agent("a", {7, 8}), std::length_error);
  EXPECT_EQ(scene.agent_count(), 4U);
  scene.remove_agent(1);
  scene.add_agent("a", {7, 8});
  EXPECT_EQ(scene.metrics().at("starts"), 0 + 1 + 2 + 3 + 1);
  while (!scene.over()) scene.step();
  EXPECT_NEAR(scene.time(), 30, 0.11);
}

TEST_F(OwnBehaviour, FindsTheNeighboursOfANewMemberAsTheyStandNow) {
  Puppet::script = [](Turn&) { return Vector{}; };
  LiveScene scene = scene_of(kHall, {"group.a.behaviour=puppet", "group.a.count=2"});
  scene.step();
  scene.move_agent(1, {15, 7.5});
  scene.add_agent("a", {15, 5});
  scene.add_agent("a", {15, 6});
  EXPECT_THAT(Puppet::met_by_newest, testing::ElementsAre(2, 1));
}

TEST_F(OwnBehaviour, ThatFailsOrChangesItsSceneStopsTheStepAndTheRunCanGoOn) {
  const Overrides puppets{"group.a.behaviour=puppet", "group.a.count=5", "avoidance={}"};
  LiveScene scene = scene_of(kHall, puppets);
  Puppet::script = [](Turn& turn) { return Vector{turn.self() == 3 ? kNan : 1, 0}; };
  EXPECT_THROW(scene.step(), std::invalid_argument);
  const std::vector<std::function<void()>> changes{[&] { scene.step(); },
                                                   [&] {
                                                     scene.add_agent("a", {7, 7});
                                                   },
                                                   [&] { scene.remove_agent(0); },
                                                   [&] { scene.remove_obstacle(0); }};
  for (const auto& change : changes) {
    Puppet::script = [&](Turn&) { return change(), Vector{}; };
    EXPECT_THAT([&] { scene.step(); }, ThrowsMessage<std::logic_error>(HasSubstr("between steps")));
  }
  Puppet::script = [](Turn& turn) { return *turn.follow({17, 6}); };
  LiveScene spared = scene_of(kHall, puppets);
  for (LiveScene* each : {&scene, &spared}) advance(*each, 40);
  EXPECT_EQ(snapshot(scene), snapshot(spared));
}

TEST_F(OwnBehaviour, MayTakeNoNameOrKeyThatIsTaken) {
  BehaviourEntry entry = puppet_entry();
  EXPECT_THROW(register_behaviour(entry), std::invalid_argument);
  entry.name = "other";
  entry.parameters[0].name = "speed";
  EXPECT_THAT([&] { register_behaviour(entry); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("'speed'")));
}

}  // namespace
}  // namespace chase::live
