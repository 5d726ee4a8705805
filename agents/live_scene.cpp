#include "agents/live_scene.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "agents/live/plan_setting.h"
#include "agents/live/readings.h"
#include "agents/live/scenery.h"
#include "agents/simulation/orders.h"
#include "cpd/harness/setting.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

using agents::AgentId;
using agents::checked;
using agents::Place;

agents::Scene scene_with_orders(Setting file, const std::vector<std::string>& overrides) {
  for (const std::string& assignment : overrides) file.set(assignment);
  if (const Setting* kind = file.find("kind"); kind != nullptr && kind->text() != "agents") {
    kind->fail(R"(a LiveScene runs only scenes of the kind "agents")");
  }
  agents::Scene scene = agents::read_scene(file);
  agents::Orders::add_to(scene);
  return scene;
}

// Holds a value to the range of a group's key.
void check_range(std::string_view key, float value) {
  const Parameter& range = *std::ranges::find(agents::group_parameters(), key, &Parameter::name);
  if (value >= static_cast<float>(range.least) && value <= static_cast<float>(range.most)) return;
  throw std::invalid_argument(
      concat(key, " must be a number from ", range.least, " to ", range.most, ", not ", value));
}

[[noreturn]] void refuse_body(agents::Vec3 at, float radius) {
  throw NoRoom(concat("there is no room for an agent of radius ", radius, " at [", at.x, ", ", at.y,
                      ", ", at.z, ']'));
}

Place place_for_body(const agents::World& world, LiveScene::Vector position, float radius) {
  const agents::Vec3 at = checked(position, "a position");
  const std::optional<Place> place = world.locate(at.plan(), at.z);
  if (!place || !world.holds(*place, radius)) refuse_body(at, radius);
  // A wall on one storey must not send an agent to the next.
  if (world.has_storeys() && std::abs(world.height_at(*place) - at.z) > world.plan().headroom / 2) {
    refuse_body(at, radius);
  }
  return *place;
}

// Marks a call that runs behaviours or changes what they read. One that called back into the scene
// would pull the agents from under it.
class Change {
 public:
  explicit Change(std::atomic<bool>& under_way) : under_way_(under_way) {
    if (under_way.exchange(true)) {
      throw std::logic_error("a behaviour cannot change its scene; do that between steps");
    }
  }
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;
  ~Change() { under_way_ = false; }

 private:
  std::atomic<bool>& under_way_;
};

}  // namespace

struct LiveScene::Run {
  Run(Setting file, const SceneOptions& options)
      : scene(scene_with_orders(std::move(file), options.overrides)),
        timeline(scene, options.seed, options.threads),
        simulation(scene, timeline,
                   {.seed = options.seed, .threads = options.threads, .may_grow = true}),
        scenery(simulation),
        orders(*simulation.stage<agents::Orders>()) {}

  AgentId id_of(std::size_t number) const { return agents::id_in_use(simulation, number); }

  // With the latest obstacles.
  agents::Simulation& current() {
    scenery.commit();
    return simulation;
  }

  agents::Scene scene;
  agents::Timeline timeline;
  agents::Simulation simulation;
  agents::Scenery scenery;
  agents::Orders& orders;
  std::atomic<bool> changing = false;
};

LiveScene LiveScene::read(const std::filesystem::path& file, const SceneOptions& options) {
  return LiveScene(std::make_unique<Run>(Setting::read(file), options));
}

LiveScene LiveScene::parse(const std::string& name, std::string text, const SceneOptions& options) {
  return LiveScene(std::make_unique<Run>(Setting::parse(name, std::move(text)), options));
}

LiveScene LiveScene::make(const live::Plan& plan, const SceneOptions& options) {
  return LiveScene(std::make_unique<Run>(agents::setting_of(plan), options));
}

LiveScene::LiveScene(std::unique_ptr<Run> run) : run_(std::move(run)) {}
LiveScene::LiveScene(LiveScene&& other) noexcept = default;
LiveScene& LiveScene::operator=(LiveScene&& other) noexcept = default;
LiveScene::~LiveScene() = default;

void LiveScene::step() {
  const Change change(run_->changing);
  run_->current().step();
}

bool LiveScene::over() const { return run_->simulation.over(); }
double LiveScene::time() const { return run_->simulation.steps() * step_time(); }
double LiveScene::step_time() const { return run_->scene.step; }
std::size_t LiveScene::agent_count() const { return run_->simulation.agents().size(); }

LiveScene::Agent LiveScene::agent(std::size_t number) const {
  return agents::read_agent(run_->simulation, number);
}

std::size_t LiveScene::add_agent(std::string_view group, Vector position) {
  const Change change(run_->changing);
  const agents::GroupId id = agents::group_named(run_->scene, group);
  const Place place =
      place_for_body(run_->scenery.world(), position, run_->scene.groups[id].radius);
  return run_->current().add(id, place);
}

void LiveScene::remove_agent(std::size_t number) {
  const Change change(run_->changing);
  run_->simulation.remove(run_->id_of(number));
}

void LiveScene::move_agent(std::size_t number, Vector position) {
  const Change change(run_->changing);
  const AgentId id = run_->id_of(number);
  const Place place =
      place_for_body(run_->scenery.world(), position, run_->simulation.agents().radius[id]);
  run_->current().relocate(id, place);
}

void LiveScene::set_radius(std::size_t number, float radius) {
  const Change change(run_->changing);
  const AgentId id = run_->id_of(number);
  check_range("radius", radius);
  const agents::Agents& all = run_->simulation.agents();
  if (all.present(id) && !run_->scenery.world().holds(all.place(id), radius)) {
    refuse_body(agents::lifted(all.position[id], all.z[id]), radius);
  }
  run_->current().set_radius(id, radius);
}

void LiveScene::set_speed(std::size_t number, float speed) {
  const Change change(run_->changing);
  const AgentId id = run_->id_of(number);
  check_range("speed", speed);
  run_->simulation.set_speed(id, speed);
}

std::size_t LiveScene::add_obstacle(const live::Obstacle& obstacle) {
  const Change change(run_->changing);
  return run_->scenery.add(agents::setting_of(obstacle));
}

void LiveScene::remove_obstacle(std::size_t number) {
  const Change change(run_->changing);
  run_->scenery.remove(number);
}

void LiveScene::move_obstacle(std::size_t number, Vector offset) {
  const Change change(run_->changing);
  run_->scenery.move(number, checked(offset, "an offset"));
}

void LiveScene::steer(std::size_t number, Vector velocity) {
  const Change change(run_->changing);
  const AgentId id = run_->id_of(number);
  run_->orders.steer(run_->simulation, id, checked(velocity, "an order").plan());
}

bool LiveScene::send(std::size_t number, Vector goal) {
  const Change change(run_->changing);
  const AgentId id = run_->id_of(number);
  const agents::Vec3 at = checked(goal, "an order");
  const agents::World& world = run_->scenery.world();
  const float radius = run_->simulation.agents().radius[id] * (1 - agents::World::kSkin);
  const std::optional<Place> place = world.locate(at.plan(), at.z);
  return place && world.fits(*place, radius) && run_->orders.send(run_->current(), id, *place);
}

void LiveScene::release(std::size_t number) {
  const Change change(run_->changing);
  agents::Orders::release(run_->simulation, run_->id_of(number));
}

std::map<std::string, double> LiveScene::metrics() const {
  const std::vector<double> values = run_->simulation.metrics();
  std::map<std::string, double> named;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) named.emplace(run_->scene.metrics[i], values[i]);
  }
  return named;
}

}  // namespace chase
