#include <iterator>
#include <map>
#include <stdexcept>
#include <utility>

#include "agents/simulation/scene.h"
#include "agents/world/scene_tables.h"
#include "agents/world/shapes_file.h"
#include "agents/world/world_file.h"
#include "cpd/harness/argument_readers.h"
#include "cpd/harness/limit_setting.h"

namespace chase::agents {
namespace {

constexpr double kMostAgents = 10'000'000;
constexpr std::size_t kMostGroups = 1000;
constexpr std::uint32_t kMostSamples = 1000;
constexpr std::size_t kMostSeries = 50;
constexpr double kPersonsHeight = 1.8;

BehaviourRegistry::Entry read_behaviour(const Setting& setting) {
  const std::string& name = setting.text();
  try {
    return behaviour_registry().find(name);
  } catch (const std::invalid_argument& error) {
    setting.fail(error.what());
  }
}

std::optional<std::uint64_t> read_seed(const Setting* table) {
  const Setting* seed = table != nullptr ? table->find("seed") : nullptr;
  if (seed == nullptr) return 1;
  if (seed->type() != Setting::Type::text) return seed->whole();
  if (seed->text() != "run") seed->fail("seed must be a whole number, or \"run\"");
  return std::nullopt;
}

Steering steering_from(const Arguments& arguments) {
  return {.routing = arguments.choice("routing") == "astar" ? Routing::astar : Routing::oracle,
          .lookahead = arguments.whole("lookahead"),
          .interval = arguments.whole("look_every"),
          .reach = arguments.real("reach"),
          .margin = arguments.real("margin")};
}

// A wide body is seldom as much taller: think of a cart. One that is wider than any vehicle is in
// other units, and a person's height would let it pass through those beside it on a slope.
float default_height(double radius) {
  constexpr double kWidestVehicle = 4;
  const double width = 2 * radius;
  return static_cast<float>(
      width > kWidestVehicle ? width : kPersonsHeight * std::min(1.0, radius / Physique{}.radius));
}

GroupPlan read_group(const Setting& table) {
  // The other keys are known only from the behaviour, so its own key is checked first.
  if (table.find("behaviour") == nullptr) {
    for (const Setting& child : table.children()) {
      if (child.key().starts_with("beh"))
        child.fail(unknown_name("key", child.key(), {"behaviour"}));
    }
  }
  const auto entry = read_behaviour(table.at("behaviour"));
  std::vector<Parameter> parameters = group_parameters();
  parameters.insert(parameters.end(), entry.parameters.begin(), entry.parameters.end());
  const Arguments given = read_arguments(table, parameters, {"name", "behaviour"});
  const Arguments arguments = given.fitted_to({given.at("radius"), given.at("speed")});
  const Setting* name = table.find("name");
  GroupPlan group{name != nullptr ? name->text() : entry.name,
                  arguments.whole("count"),
                  Region(*arguments.given("start")),
                  {entry, arguments}};
  if (group.name.empty() || group.name.find('.') != std::string::npos) {
    name->fail("a group's name must not be empty or hold a dot");
  }
  group.radius = arguments.real("radius");
  group.height = arguments.given("height") != nullptr ? arguments.real("height")
                                                      : default_height(arguments.at("radius"));
  group.speed = arguments.real("speed");
  group.speed_spread = arguments.real("speed_spread");
  group.max_speed = arguments.real("max_speed");
  group.acceleration =
      arguments.at("acceleration") > 0 ? arguments.real("acceleration") : kInfinity;
  group.sight = arguments.real("sight");
  group.view_angle = radians(arguments.real("view_angle"));
  if (const Setting* facing = arguments.given("facing")) group.facing = radians(read_real(*facing));
  group.steering = steering_from(arguments);
  group.limit = limit_from(arguments);
  group.overrun = overrun_from(arguments);
  return group;
}

std::vector<GroupPlan> read_groups(const Setting& list) {
  std::vector<GroupPlan> groups;
  double agents = 0;
  for (const Setting* table : list.items()) {
    GroupPlan group = read_group(*table);
    if (std::ranges::count(groups, group.name, &GroupPlan::name) > 0) {
      table->fail(concat("two groups are named ", quote(group.name), "; give each its own name"));
    }
    agents += group.count;
    if (agents > kMostAgents || groups.size() == kMostGroups) {
      table->fail("a scene holds at most 1,000 groups and 10,000,000 agents");
    }
    groups.push_back(std::move(group));
  }
  if (groups.empty()) list.fail("a scene needs a group");
  return groups;
}

RoadmapOptions read_roadmap(const Setting* table, std::span<const GroupPlan> groups) {
  RoadmapOptions options;
  options.clearance = std::ranges::max_element(groups, {}, &GroupPlan::radius)->radius;
  if (table == nullptr) return options;
  allow_keys_of("[roadmap]", *table);
  if (const Setting* nodes = table->find("nodes")) options.nodes = nodes->whole(1, 1'000'000);
  if (const Setting* count = table->find("neighbours")) options.neighbours = count->whole(1, 64);
  if (const Setting* corners = table->find("corners")) options.corners = corners->flag();
  if (const Setting* sampling = table->find("sampling")) {
    options.sampling = sampling->choice<Sampling>({{"uniform", Sampling::uniform},
                                                   {"obstacle", Sampling::obstacle},
                                                   {"medial", Sampling::medial}});
  }
  options.clearance = real_or(*table, "clearance", options.clearance, kShortest);
  return options;
}

// How many times a person's size the bodies are. Of several, the one nearest to a person counts.
float scale_of(std::span<const GroupPlan> groups) {
  float least = kInfinity;
  float most = 0;
  for (const GroupPlan& group : groups) {
    const float scale = std::min(group.radius / static_cast<float>(Physique{}.radius),
                                 group.height / static_cast<float>(kPersonsHeight));
    least = std::min(least, scale);
    most = std::max(most, scale);
  }
  return std::clamp(1.0F, least, most);
}

// A head that rose through the floor above would see, and capture, there.
void make_headroom(const Setting& world, Scene& scene) {
  WorldPlan& plan = scene.world;
  if (plan.floors.empty() && plan.ramps.empty() && plan.meshes.empty()) return;
  const GroupPlan& tallest = *std::ranges::max_element(scene.groups, {}, &GroupPlan::height);
  if (tallest.height <= plan.headroom) return;
  if (const Setting* given = world.find("headroom")) {
    given->fail(concat("headroom must be at least ", tallest.height, ", the height of the group ",
                       quote(tallest.name)));
  }
  plan.headroom = tallest.height;
}

Zone read_zone(const Setting& table, const Scene& scene) {
  allow_keys_of("[[zone]]", table);
  const Setting* name = table.find("name");
  Zone zone{name != nullptr ? name->text() : "", read_outline(table),
            real_or(table, "cost", 100, 1)};
  for (const Setting* group : tables_at(table, "avoided_by")) {
    zone.avoided_by.push_back(find_group(scene, *group));
  }
  if (const Setting* owner = table.find("owner")) zone.owner = find_group(scene, *owner);
  if (table.find("avoided_by") != nullptr) return zone;
  for (std::size_t group = 0; group < scene.groups.size(); ++group) {
    if (zone.owner != group) zone.avoided_by.push_back(static_cast<GroupId>(group));
  }
  return zone;
}

// A metric that several parts report takes its owner's name in front.
void name_metrics(Scene& scene) {
  std::vector<std::string> owners;
  const auto add = [&](const std::string& owner, const std::vector<Metric>& metrics) {
    const std::size_t first = owners.size();
    for (const Metric& metric : metrics) scene.metrics.push_back(metric.name);
    owners.resize(scene.metrics.size(), owner);
    return first;
  };
  add("", loop_metrics());
  for (GroupPlan& group : scene.groups) {
    group.behaviour.first_metric = add(group.name, group.behaviour.entry.metrics);
  }
  for (auto& stage : scene.stages) stage.first_metric = add(stage.entry.name, stage.entry.metrics);
  std::map<std::string, int> uses;
  for (const std::string& name : scene.metrics) ++uses[name];
  for (std::size_t i = loop_metrics().size(); i < scene.metrics.size(); ++i) {
    if (uses[scene.metrics[i]] > 1) scene.metrics[i] = concat(owners[i], '_', scene.metrics[i]);
  }
}

void read_series(const Setting& table, Scene& scene) {
  allow_keys_of("[series]", table);
  Series& series = scene.series;
  for (const Setting* name : table.at("metrics").items()) {
    if (series.metrics.size() == kMostSeries) name->fail("a series holds at most 50 metrics");
    const auto found = std::ranges::find(scene.metrics, name->text());
    if (found == scene.metrics.end())
      name->fail(unknown_name("metric", name->text(), scene.metrics));
    const std::size_t metric = found - scene.metrics.begin();
    if (std::ranges::count(series.metrics, metric) == 0) series.metrics.push_back(metric);
  }
  const Setting& every = table.at("every");
  const double steps = every.number(0, 1e9 * scene.step) / scene.step;
  series.every = static_cast<std::uint32_t>(std::lround(steps));
  if (series.every == 0 || std::abs(steps / series.every - 1) > 1e-5) {
    every.fail(concat("every must be a multiple of the step, ", scene.step));
  }
  if (scene.steps / series.every > kMostSamples) every.fail("a series holds at most 1,000 samples");
  series.first_metric = scene.metrics.size();
  for (std::uint32_t sample = 1; sample <= scene.steps / series.every; ++sample) {
    for (const std::size_t metric : series.metrics) {
      scene.metrics.push_back(concat(scene.metrics[metric], "_at_", sample * every.number()));
    }
  }
}

}  // namespace

Physique Scene::largest_physique() const {
  const auto size = [](const GroupPlan& group) { return std::pair(group.radius, group.speed); };
  return std::ranges::max_element(groups, {}, size)->physique();
}

std::vector<std::filesystem::path> input_files(const Scene& scene) {
  std::vector<std::filesystem::path> files = scene.world.files;
  const auto add = [&](const Arguments& arguments) {
    std::ranges::copy(input_files(arguments), std::back_inserter(files));
  };
  for (const GroupPlan& group : scene.groups) add(group.behaviour.arguments);
  for (const auto& stage : scene.stages) add(stage.arguments);
  return files;
}

GroupId group_named(const Scene& scene, std::string_view name) {
  std::vector<std::string> names;
  for (const GroupPlan& group : scene.groups) {
    if (group.name == name) return static_cast<GroupId>(names.size());
    names.push_back(group.name);
  }
  throw std::invalid_argument(unknown_name("group", name, names));
}

GroupId find_group(const Scene& scene, const Setting& name) {
  const std::string& text = name.text();
  try {
    return group_named(scene, text);
  } catch (const std::invalid_argument& error) {
    name.fail(error.what());
  }
}

void check_group_names(const Setting& names) {
  for (const Setting* name : names.items()) name->text();
}

Parameter group_names_parameter(std::string name, std::string help) {
  return Parameter::value(std::move(name), std::move(help), "NAMES", check_group_names, false);
}

const std::vector<Parameter>& scene_parameters() {
  static const std::vector<Parameter> parameters{
      Parameter::real("step", "the time that a step stands for", 0.1, 1e-4, 1000),
      {"steps", "the most that a run takes", 5000, 1, 1e9},
      Parameter::flag("collisions", "bodies give way to one another", true),
      Parameter::flag("timed", "time every decision", false)};
  return parameters;
}

const std::vector<Parameter>& group_parameters() {
  static const std::vector<Parameter> parameters{
      {"count", "how many agents", 1, 0, kMostAgents},
      Region::parameter("start", "where they start", true),
      Parameter::value(
          "facing", "degrees from +x toward +y at the start; without it, at random", "DEGREES",
          [](const Setting& value) { read_real(value); }, false),
      Parameter::real("radius", "of a body", 0.2, 0.01, 1000),
      Parameter::real(
          "height",
          "of a body, and of its eyes; by default at most 9 radii, and the width if that is over 4",
          kPersonsHeight, 0.01, 10'000),
      Parameter::real("speed", "the speed that they like", 1.34, 0, 10'000),
      Parameter::real("speed_spread", "each one's speed is off by up to this share", 0, 0, 1),
      Parameter::real("max_speed", "the most, for one whose own speed is less", 0, 0, 10'000),
      Parameter::real("acceleration", "the most; 0 is no limit", 0, 0, 1e6),
      Parameter::real("sight", "how far they see", 0, 0, 1e5),
      Parameter::real("view_angle", "degrees from one edge of the view to the other", 360, 1, 360),
      Parameter::choice("routing", "where paths come from", {"oracle", "astar"}),
      {"lookahead", "nodes that a short cut may skip; 0 keeps to the links", 4, 0, 1000},
      {"look_every", "steps between looks for a short cut", 5, 1, 1000},
      Parameter::real("reach", "a sub-goal this near counts as reached", 0.5, 0.01, 1e5)
          .scaled(kLength),
      Parameter::real("margin", "short cuts keep this much farther from walls", 0, 0, 1e5),
      limit_parameter(),
      overrun_parameter(),
  };
  return parameters;
}

Scene read_scene(const Setting& file) {
  file.check_version(kSceneVersion);
  std::vector<std::string> keys{"version", "kind",  "title", "world",
                                "roadmap", "group", "zone",  "series"};
  for (const auto& stage : stage_registry().entries()) keys.push_back(stage.name);
  const Arguments arguments = read_arguments(file, scene_parameters(), keys);
  const Setting* title = file.find("title");
  Scene scene{.title = title != nullptr ? title->text() : "",
              .step = arguments.real("step"),
              .steps = arguments.whole("steps"),
              .collisions = arguments.flag("collisions"),
              .timed = arguments.flag("timed"),
              .world_seed = read_seed(file.find("world")),
              .roadmap_seed = read_seed(file.find("roadmap")),
              .groups = read_groups(file.at("group"))};
  scene.world = read_world(file.at("world"), scale_of(scene.groups));
  make_headroom(file.at("world"), scene);
  const Setting* roadmap = file.find("roadmap");
  scene.roadmap = read_roadmap(roadmap, scene.groups);
  const bool is_shared = roadmap != nullptr && roadmap->find("clearance") != nullptr;
  for (GroupPlan& group : scene.groups) {
    group.clearance = is_shared ? scene.roadmap.clearance : group.radius;
  }
  for (const Setting* zone : tables_at(file, "zone"))
    scene.zones.push_back(read_zone(*zone, scene));
  for (const auto& stage : stage_registry().entries()) {
    if (const Setting* table = file.find(stage.name)) {
      scene.stages.push_back(
          {stage, read_arguments(*table, stage.parameters).fitted_to(scene.largest_physique())});
    }
  }
  name_metrics(scene);
  if (const Setting* series = file.find("series")) read_series(*series, scene);
  return scene;
}

}  // namespace chase::agents
