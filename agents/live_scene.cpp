#include "agents/live_scene.h"

#include <cmath>
#include <stdexcept>
#include <utility>

#include "agents/simulation/orders.h"
#include "cpd/harness/setting.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

agents::Scene scene_with_orders(Setting file, const std::vector<std::string>& overrides) {
  for (const std::string& assignment : overrides) file.set(assignment);
  if (const Setting* kind = file.find("kind"); kind != nullptr && kind->text() != "agents") {
    kind->fail(R"(a LiveScene runs only scenes of the kind "agents")");
  }
  agents::Scene scene = agents::read_scene(file);
  agents::Orders::add_to(scene);
  return scene;
}

agents::Vec2 finite_plan(LiveScene::Vector vector) {
  if (!std::isfinite(vector.x) || !std::isfinite(vector.y) || !std::isfinite(vector.z)) {
    throw std::invalid_argument("an order needs finite numbers");
  }
  return {vector.x, vector.y};
}

LiveScene::Vector at_height(agents::Vec2 plan, float z) { return {plan.x, plan.y, z}; }

LiveScene::Presence public_presence(agents::Presence presence) {
  if (presence == agents::Presence::present) return LiveScene::Presence::present;
  return presence == agents::Presence::caught ? LiveScene::Presence::caught
                                              : LiveScene::Presence::gone;
}

}  // namespace

struct LiveScene::Run {
  Run(Setting file, const SceneOptions& options)
      : scene(scene_with_orders(std::move(file), options.overrides)),
        timeline(scene, options.seed, options.threads),
        simulation(scene, timeline, {.seed = options.seed, .threads = options.threads}),
        orders(*simulation.stage<agents::Orders>()) {}

  agents::AgentId id_of(std::size_t number) const {
    const std::size_t count = simulation.agents().size();
    if (number >= count) {
      throw std::out_of_range(concat("there is no agent ", number, "; the scene has ", count));
    }
    return static_cast<agents::AgentId>(number);
  }

  agents::Scene scene;
  agents::Timeline timeline;
  agents::Simulation simulation;
  agents::Orders& orders;
};

LiveScene LiveScene::read(const std::filesystem::path& file, const SceneOptions& options) {
  return LiveScene(std::make_unique<Run>(Setting::read(file), options));
}

LiveScene LiveScene::parse(const std::string& name, std::string text, const SceneOptions& options) {
  return LiveScene(std::make_unique<Run>(Setting::parse(name, std::move(text)), options));
}

LiveScene::LiveScene(std::unique_ptr<Run> run) : run_(std::move(run)) {}
LiveScene::LiveScene(LiveScene&& other) noexcept = default;
LiveScene& LiveScene::operator=(LiveScene&& other) noexcept = default;
LiveScene::~LiveScene() = default;

void LiveScene::step() { run_->simulation.step(); }
bool LiveScene::over() const { return run_->simulation.over(); }
double LiveScene::time() const { return run_->simulation.steps() * step_time(); }
double LiveScene::step_time() const { return run_->scene.step; }
std::size_t LiveScene::agent_count() const { return run_->simulation.agents().size(); }

LiveScene::Agent LiveScene::agent(std::size_t number) const {
  const agents::AgentId id = run_->id_of(number);
  const agents::Agents& all = run_->simulation.agents();
  return {.position = at_height(all.position[id], all.z[id]),
          .velocity = at_height(all.velocity[id], 0),
          .facing = at_height(all.facing[id], 0),
          .radius = all.radius[id],
          .height = all.height[id],
          .presence = public_presence(all.presence[id]),
          .group = run_->scene.groups[all.group[id]].name,
          .state = run_->simulation.state_names()[all.state[id]]};
}

void LiveScene::steer(std::size_t number, Vector velocity) {
  run_->orders.steer(run_->simulation, run_->id_of(number), finite_plan(velocity));
}

bool LiveScene::send(std::size_t number, Vector goal) {
  const agents::AgentId id = run_->id_of(number);
  const agents::World& world = run_->simulation.world();
  const float radius = run_->simulation.agents().radius[id] * (1 - agents::World::kSkin);
  const std::optional<agents::Place> place = world.locate(finite_plan(goal), goal.z);
  return place && world.fits(*place, radius) && run_->orders.send(run_->simulation, id, *place);
}

void LiveScene::release(std::size_t number) {
  run_->orders.release(run_->simulation, run_->id_of(number));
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
