#include "agents/simulation/settling.h"

namespace chase::agents {
namespace {

// Whether another body leaves an agent no room at its goal. Once it is nearly there, so does one
// that leaves it no elbow room.
bool goal_is_taken(const Simulation& simulation, AgentId id, Place goal) {
  constexpr float kElbowRoom = 1.25F;
  const Agents& agents = simulation.agents();
  const float radius = agents.radius[id];
  const float room =
      length_squared(goal.at - agents.position[id]) < square(radius) ? kElbowRoom : 1;
  bool taken = false;
  simulation.neighbours().for_each_near(
      goal.at, (radius + simulation.largest_radius()) * room, [&](const Neighbour& other) {
        taken =
            taken || (other.id != id && agents.level_with(id, other.id) &&
                      other.distance_squared < square((radius + agents.radius[other.id]) * room));
      });
  return taken;
}

// Whether an agent has come up against one that rests between it and its goal.
bool meets_one_at_rest(const Simulation& simulation, AgentId id, Vec2 goal) {
  const Agents& agents = simulation.agents();
  const float reach = 3 * agents.radius[id];
  bool meets = false;
  simulation.neighbours().for_each_near(
      agents.position[id], reach + simulation.largest_radius(), [&](const Neighbour& other) {
        meets = meets || (agents.preferred[other.id] == Vec2{} && agents.level_with(id, other.id) &&
                          other.distance_squared < square(reach + agents.radius[other.id]) &&
                          dot(other.offset, goal - agents.position[id]) > 0);
      });
  return meets;
}

}  // namespace

float huddle(const Simulation& simulation, AgentId id, float arrival) {
  const Agents& agents = simulation.agents();
  return arrival + 4 * agents.radius[id] * std::sqrt(static_cast<float>(agents.size()));
}

bool rests(const Simulation& simulation, AgentId id, Place goal, float arrival) {
  constexpr float kOnTheSpot = 1e-3F;
  const Agents& agents = simulation.agents();
  const float away = distance(agents.position[id], goal.at);
  return away < kOnTheSpot * agents.radius[id] ||
         (away < huddle(simulation, id, arrival) && goal_is_taken(simulation, id, goal));
}

bool Approach::is_crowded_out(const Simulation& simulation, AgentId id, const Route& route,
                              float arrival) {
  constexpr std::uint32_t kStepsBetweenChecks = 8;
  constexpr float kPatience = 15;  // in the times that it takes to walk one radius
  if (simulation.steps() % kStepsBetweenChecks != 0) return false;
  const Agents& agents = simulation.agents();
  const float away = distance(agents.position[id], route.goal.at);
  if (away < nearest_ - agents.radius[id]) {
    nearest_ = away;
    neared_at_ = simulation.time();
  }
  return (simulation.time() - neared_at_) * agents.speed[id] > kPatience * agents.radius[id] &&
         away < huddle(simulation, id, arrival) && route.state == Route::State::direct &&
         goal_is_taken(simulation, id, route.goal) &&
         meets_one_at_rest(simulation, id, route.goal.at);
}

}  // namespace chase::agents
