#include "agents/live/readings.h"

#include <array>
#include <cmath>
#include <stdexcept>

#include "cpd/support/text.h"

namespace chase::agents {
namespace {

AgentId id_of_number(const Simulation& simulation, std::size_t number) {
  const std::size_t count = simulation.agents().size();
  if (number >= count) {
    throw std::out_of_range(concat("there is no agent ", number, "; the scene has ", count));
  }
  return static_cast<AgentId>(number);
}

}  // namespace

LiveScene::Agent read_agent(const Simulation& simulation, std::size_t number) {
  using enum LiveScene::Presence;
  constexpr std::array kPresences{present, caught, gone};
  const AgentId id = id_of_number(simulation, number);
  const Agents& all = simulation.agents();
  if (all.presence[id] == Presence::removed) {
    LiveScene::Agent blank;
    blank.presence = removed;
    return blank;
  }
  return {.position = at_height(all.position[id], all.z[id]),
          .velocity = at_height(all.velocity[id]),
          .facing = at_height(all.facing[id]),
          .radius = all.radius[id],
          .height = all.height[id],
          .presence = kPresences[static_cast<std::size_t>(all.presence[id])],
          .group = simulation.group(all.group[id]).plan.name,
          .state = simulation.state_names()[all.state[id]],
          .speed = all.speed[id]};
}

AgentId id_in_use(const Simulation& simulation, std::size_t number) {
  const AgentId id = id_of_number(simulation, number);
  if (simulation.agents().presence[id] == Presence::removed) {
    throw std::out_of_range(concat("agent ", number, " has been removed"));
  }
  return id;
}

Vec3 checked(LiveScene::Vector vector, std::string_view what) {
  if (!std::isfinite(vector.x) || !std::isfinite(vector.y) || !std::isfinite(vector.z)) {
    throw std::invalid_argument(concat(what, " needs finite numbers"));
  }
  return {vector.x, vector.y, vector.z};
}

}  // namespace chase::agents
