#pragma once

#include <cstddef>
#include <string_view>

#include "agents/live_scene.h"
#include "agents/simulation/simulation.h"

// Between a run and the installed headers' view of it.
namespace chase::agents {

/// Throws std::out_of_range for a number that no agent has ever had.
LiveScene::Agent read_agent(const Simulation& simulation, std::size_t number);

/// The same for that of a removed agent too.
AgentId id_in_use(const Simulation& simulation, std::size_t number);

/// Throws std::invalid_argument, which names it as `what`, for a vector that is not finite.
Vec3 checked(LiveScene::Vector vector, std::string_view what);

inline LiveScene::Vector at_height(Vec2 plan, float z = 0) { return {plan.x, plan.y, z}; }

}  // namespace chase::agents
