#pragma once

#include <cstdint>
#include <vector>

#include "agents/simulation/simulation.h"

// What behaviours of several subjects ask of a run.
namespace chase::agents {

/// A time as a number of steps, at least one.
inline std::uint32_t steps_in(const Simulation& simulation, float time) {
  return static_cast<std::uint32_t>(std::clamp(std::round(time / simulation.dt()), 1.0F, 1e9F));
}

/// The members of a group that are present, by rank.
inline std::vector<AgentId> present_members(const Simulation& simulation, GroupId group) {
  std::vector<AgentId> members = simulation.group(group).members;
  std::erase_if(members, [&](AgentId id) { return !simulation.agents().present(id); });
  return members;
}

/// Whether an agent is near a goal, with no wall or floor in between.
inline bool has_reached(const Simulation& simulation, AgentId id, Place goal, float within) {
  const Place place = simulation.agents().place(id);
  return length_squared(goal.at - place.at) <= square(within) &&
         simulation.world().clear(place, goal, 0);
}

/// Whether a group's roadmap leads from one place to the other, or no roadmap is needed.
inline bool has_way(const Simulation& simulation, GroupId group, Place from, Place to) {
  const Roadmap& roadmap = simulation.roadmap_of(group);
  if (simulation.world().clear(from, to, simulation.group(group).plan.radius)) return true;
  const NodeId first = roadmap.attach(from, 0);
  const NodeId last = roadmap.attach(to, 0);
  return first != kNoNode && last != kNoNode && roadmap.connected(first, last);
}

/// False if an agent has no way to its goal, in a world that will not change again.
inline bool may_yet_arrive(const Simulation& simulation, AgentId id) {
  return !simulation.agents().route[id].unreachable() ||
         simulation.world_version() + 1 < simulation.timeline().versions().size();
}

}  // namespace chase::agents
