#include "agents/robots/robots.h"

#include <stdexcept>

#include "agents/simulation/sketch.h"
#include "cpd/harness/setting.h"

namespace chase::agents {
namespace {

// The weight of the newest reading in a velocity, which would otherwise be mostly noise.
constexpr float kSmoothing = 0.2F;

std::vector<char> chosen_groups(const Simulation& simulation, const Setting* names) {
  std::vector<char> chosen(simulation.groups().size(), names == nullptr ? 1 : 0);
  if (names != nullptr) {
    for (const Setting* name : names->items()) chosen[find_group(simulation.scene(), *name)] = 1;
  }
  return chosen;
}

void set_pose(Simulation& simulation, AgentId id, const Robots::Pose& pose, Vec2 velocity) {
  Agents& agents = simulation.agents();
  agents.position[id] = pose.place.at;
  agents.surface[id] = pose.place.surface;
  agents.z[id] = simulation.world().height_at(pose.place);
  agents.facing[id] = pose.facing;
  agents.velocity[id] = velocity;
}

}  // namespace

Robots::Robots(Simulation& simulation, const Arguments& arguments)
    : groups_(chosen_groups(simulation, arguments.given("groups"))),
      seed_(simulation.random().next()),
      turn_rate_(radians(arguments.real("turn_rate"))),
      tolerance_(radians(arguments.real("tolerance"))),
      position_noise_(arguments.real("position_noise")),
      compass_noise_(radians(arguments.real("compass_noise"))) {
  for (AgentId id = 0; id < simulation.agents().size(); ++id) agent_added(simulation, id);
}

void Robots::agent_added(Simulation& simulation, AgentId id) {
  if (groups_[simulation.agents().group[id]] == 0) return;
  const Pose pose{simulation.agents().place(id), simulation.agents().facing[id]};
  // An id stays with its group, so one that is not the greatest was a robot's before.
  if (robots_.empty() || robots_.back().id < id) robots_.push_back({id, Random(seed_, id)});
  Robot& robot = *std::ranges::lower_bound(robots_, id, {}, &Robot::id);
  robot = {.id = id, .noise = robot.noise, .real = pose, .sensed = pose};
}

// Or a robot that has been carried off would take that for its own speed.
void Robots::agent_changed(Simulation& simulation, AgentId id) {
  const auto robot = std::ranges::lower_bound(robots_, id, {}, &Robot::id);
  if (robot != robots_.end() && robot->id == id)
    robot->sensed.place = simulation.agents().place(id);
}

void Robots::track(Simulation& simulation, AgentId id, Vec2 position, float heading) {
  if (!std::ranges::binary_search(robots_, id, {}, &Robot::id)) {
    throw std::invalid_argument(concat("agent ", id, " is no robot"));
  }
  const World& world = simulation.world();
  const Agents& agents = simulation.agents();
  const float radius = agents.radius[id];
  std::optional<Place> place = world.locate(position, agents.z[id]);
  if (!place || !world.fits(*place, radius)) {
    place = world.slide(agents.place(id), position - agents.position[id], radius);
  }
  set_pose(simulation, id, {*place, direction(heading)}, {});
}

void Robots::sense(const Simulation& simulation, Robot& robot) const {
  const Vec2 before = robot.sensed.place.at;
  robot.sensed = robot.real;
  if (!tracked_) {
    // A robot knows its map, so it never believes that it is in a wall.
    const Vec2 error = Vec2{gaussian(robot.noise), gaussian(robot.noise)} * position_noise_;
    robot.sensed = {
        simulation.world().slide(robot.real.place, error, simulation.agents().radius[robot.id]),
        rotated(robot.real.facing, direction(gaussian(robot.noise) * compass_noise_))};
  }
  if (simulation.steps() == 0) return;
  const Vec2 reading = simulation.world().offset(before, robot.sensed.place.at) / simulation.dt();
  robot.sensed_velocity += (reading - robot.sensed_velocity) * kSmoothing;
}

void Robots::before_step(Simulation& simulation) {
  Agents& agents = simulation.agents();
  for (Robot& robot : robots_) {
    robot.real = {agents.place(robot.id), agents.facing[robot.id]};
    robot.real_velocity = agents.velocity[robot.id];
    sense(simulation, robot);
    set_pose(simulation, robot.id, robot.sensed, robot.sensed_velocity);
    agents.gaze[robot.id] = {};
  }
  simulation.refresh_neighbours();
}

void Robots::command(const Simulation& simulation, Robot& robot) const {
  const Agents& agents = simulation.agents();
  robot.turn = robot.drive = 0;
  if (!agents.present(robot.id)) return;
  const Vec2 preferred = capped(agents.chosen[robot.id], agents.max_speed[robot.id]);
  const bool stands = length(preferred) <= 1e-4F * agents.max_speed[robot.id];
  const Vec2 way = stands ? agents.gaze[robot.id] : preferred;
  if (way == Vec2{}) return;
  const float angle = std::atan2(cross(robot.sensed.facing, way), dot(robot.sensed.facing, way));
  if (stands || std::abs(angle) > tolerance_) {
    const float most = turn_rate_ * simulation.dt();
    robot.turn = std::clamp(angle, -most, most);
  } else {
    robot.drive = length(preferred) * simulation.dt();
  }
}

void Robots::adjust(Simulation& simulation) {
  Agents& agents = simulation.agents();
  for (Robot& robot : robots_) {
    command(simulation, robot);
    if (robot.turn != 0) ++turns_;
    if (robot.turn != 0 || robot.drive != 0) ++commands_;
    set_pose(simulation, robot.id, robot.real, robot.real_velocity);
    const Vec2 facing = robot.real.facing;
    agents.gaze[robot.id] = tracked_ ? facing : rotated(facing, direction(robot.turn));
    agents.chosen[robot.id] = tracked_ ? Vec2{} : facing * (robot.drive / simulation.dt());
  }
  simulation.refresh_neighbours();
}

void Robots::report(const Simulation& /*simulation*/, Report& report) const {
  report.set("share_turning", turns_ / commands_);
}

void Robots::draw(const Simulation& simulation, Sketch& sketch) const {
  const Agents& agents = simulation.agents();
  for (const Robot& robot : robots_) {
    if (!agents.present(robot.id)) continue;
    sketch.mark("sensed positions", Sketch::Kind::rings, {&robot.sensed.place.at, 1},
                agents.radius[robot.id], agents.z[robot.id], agents.group[robot.id]);
  }
}

StageRegistry::Entry robots_stage() {
  return {"robots",
          "agents that turn and then drive, by noisy sensors",
          {group_names_parameter("groups", "the groups that are robots; without it, all"),
           Parameter::real("turn_rate", "degrees in a unit of time", 180, 1, 1e5),
           Parameter::real("tolerance", "it drives when its course is off by no more degrees", 15,
                           0.1, 90),
           Parameter::real("position_noise", "standard deviation on each axis", 0.01, 0, 1000)
               .scaled(kLength, {.radius = 0.17}),
           Parameter::real("compass_noise", "standard deviation in degrees", 5, 0, 180)},
          [](const StageContext& context, const Arguments& arguments) {
            return std::make_unique<Robots>(context.simulation, arguments);
          },
          {{"share_turning", "of the commands"}}};
}

}  // namespace chase::agents
