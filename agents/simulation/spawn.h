#pragma once

#include "agents/simulation/timeline.h"

namespace chase::agents {

/// All of a scene's agents at their starts. Those drawn from an area do not overlap while there is
/// room. Throws what Setting::fail() throws.
Agents spawn_agents(const Scene& scene, const Timeline::Version& version, std::uint64_t seed);

/// Makes a blank agent at an id, which may be the next. `serial` agents of the run came before it.
void renew_agent(Agents& agents, AgentId id, std::uint64_t seed, std::uint64_t serial);

void drop_last_agent(Agents& agents);

/// Stands an agent at its start, and turns it.
void stand_at(Agents& agents, AgentId id, const GroupPlan& plan, const World& world, Place place);

/// Gives an agent its group's body, and draws its speed.
void equip(Agents& agents, AgentId id, const GroupPlan& plan);

}  // namespace chase::agents
