#include "scenarios/runs/scene_tracker.h"

#include <stdexcept>
#include <utility>

#include <nlohmann/json.hpp>

#include "agents/robots/robots.h"
#include "agents/world/shapes_file.h"
#include "cpd/harness/nesting.h"
#include "cpd/support/format_version.h"

namespace chase::experiments {
namespace {

using Json = nlohmann::ordered_json;
using JsonMessage = nlohmann::json;  // the ordered one takes quadratic time for a line of many keys
using agents::Robots;

// Without the noise that widening a float would print.
double rounded(float value) { return std::round(double{value} * 1e4) / 1e4; }
double in_degrees(float angle) { return rounded(angle / agents::radians(1)); }

double number_at(const JsonMessage& pose, const char* key) {
  if (!pose.contains(key) || !pose[key].is_number() ||
      std::abs(pose[key].get<double>()) > agents::kFarthest) {
    throw std::invalid_argument(concat("a pose needs '", key, "', a number from ",
                                       -agents::kFarthest, " to ", agents::kFarthest));
  }
  return pose[key].get<double>();
}

void check_protocol_version(const JsonMessage& version) {
  if (version == TrackedRun::kVersion) return;
  if (version.is_number() && version > TrackedRun::kVersion) {
    throw std::invalid_argument(newer_version(version.get<double>(), TrackedRun::kVersion));
  }
  throw std::invalid_argument(concat("'version' must be ", TrackedRun::kVersion));
}

agents::Scene read_with_robots(const Setting& scene) {
  if (scene.find("robots") == nullptr) scene.fail("a tracker needs a scene with [robots]");
  return agents::read_scene(scene);
}

}  // namespace

struct TrackedRun::State {
  State(const Setting& file, std::uint64_t seed, unsigned threads, std::string source)
      : scene(read_with_robots(file)),
        timeline(scene, seed, threads),
        simulation(scene, timeline, {.seed = seed, .threads = threads}),
        robots(*simulation.stage<Robots>()),
        location{std::move(source)} {
    robots.hand_over();
  }

  void take_poses(std::string_view line) {
    check_nesting(location, line);
    const JsonMessage message = JsonMessage::parse(line, nullptr, false);
    if (message.is_discarded()) throw std::invalid_argument("this line is not JSON");
    if (message.contains("version")) check_protocol_version(message["version"]);
    if (!message.contains("poses") || !message["poses"].is_array()) {
      throw std::invalid_argument("a line needs 'poses', a list");
    }
    for (const JsonMessage& pose : message["poses"]) {
      const double id = number_at(pose, "id");
      if (id < 0 || std::trunc(id) != id) throw std::invalid_argument(concat(id, " is no id"));
      const auto real = [&](const char* key) { return static_cast<float>(number_at(pose, key)); };
      robots.track(simulation, static_cast<agents::AgentId>(id), {real("x"), real("y")},
                   agents::radians(real("heading")));
    }
  }

  agents::Scene scene;
  agents::Timeline timeline;
  agents::Simulation simulation;
  Robots& robots;
  Location location;
};

TrackedRun::TrackedRun(const Setting& scene, std::uint64_t seed, unsigned threads,
                       std::string source)
    : state_(std::make_unique<State>(scene, seed, threads, std::move(source))) {}

TrackedRun::~TrackedRun() = default;

std::string TrackedRun::greeting() const {
  Json robots = Json::array();
  for (const Robots::Robot& robot : state_->robots.robots()) {
    robots.push_back(
        {{"id", robot.id},
         {"group", state_->scene.groups[state_->simulation.agents().group[robot.id]].name},
         {"x", rounded(robot.real.place.at.x)},
         {"y", rounded(robot.real.place.at.y)},
         {"heading", in_degrees(angle_of(robot.real.facing))}});
  }
  return Json{{"format", "chase-robots"},
              {"version", kVersion},
              {"step", rounded(state_->scene.step)},
              {"robots", robots}}
      .dump();
}

std::string TrackedRun::answer(std::string_view line) {
  ++state_->location.line;
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) return "";
  try {
    state_->take_poses(line);
  } catch (const std::invalid_argument& error) {
    throw InputError(state_->location, error.what());
  }
  agents::Simulation& simulation = state_->simulation;
  simulation.step();
  Json commands = Json::array();
  for (const Robots::Robot& robot : state_->robots.robots()) {
    // The last command of a run, and any to a robot that is out, is to stand.
    const bool present = simulation.agents().present(robot.id);
    const bool moves = present && !over();
    commands.push_back({{"id", robot.id},
                        {"turn", moves ? in_degrees(robot.turn) : 0},
                        {"drive", moves ? rounded(robot.drive) : 0},
                        {"out", !present}});
  }
  return Json{{"steps", simulation.steps()}, {"commands", commands}, {"over", over()}}.dump();
}

bool TrackedRun::over() const { return state_->simulation.over(); }

std::string TrackedRun::farewell() const {
  const std::vector<double> values = state_->simulation.metrics();
  Json metrics = Json::object();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) metrics[state_->scene.metrics[i]] = values[i];
  }
  return Json{{"metrics", metrics}}.dump();
}

}  // namespace chase::experiments
