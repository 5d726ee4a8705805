#pragma once

#include <cstdint>
#include <vector>

#include "agents/crowds/nearest.h"
#include "agents/crowds/surroundings.h"
#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Whom the agents of a scene look out for.
struct Attention {
  std::size_t neighbours = 0;
  float range = 0;
  std::vector<std::uint8_t> unyielding{};              ///< For each group.
  std::vector<std::pair<GroupId, GroupId>> ignored{};  ///< Neither of a pair avoids the other.
};

/// What others read of an agent. Copies by the grid's slots keep neighbours together in memory.
struct Body {
  Vec2 velocity;
  float radius;
  float share;  ///< Of the avoiding, what falls to whoever meets it: all, if it is asleep.
};

void gather_bodies(const Simulation& simulation, std::vector<Body>& bodies);

/// Fills in an agent's surroundings. Each thread needs its own.
class Perception {
 public:
  /// All three must outlive it, and `bodies` be gathered in each step.
  Perception(const Simulation& simulation, const Attention& attention,
             const std::vector<Body>& bodies);

  /// Starts anew, with the agent itself. Call the rest in their order.
  void begin(AgentId id, Surroundings& around) const;

  /// Those within `range` of its skin.
  void add_walls(AgentId id, float range, Surroundings& around) const;

  /// `reach` is the agent's own, kept from step to step; see NearestSearch::find().
  void add_neighbours(AgentId id, float& reach, Surroundings& around);

  /// Whether one of the neighbours just added is ahead, and wants to come the other way.
  bool opposed(AgentId id, Vec2 preferred) const;

  void add_movers(AgentId id, Surroundings& around) const;

  /// Whether `id` avoids `other`, which is at `offset` from it.
  bool heeds(AgentId id, AgentId other, Vec2 offset) const;

  /// `other` as `id` meets it.
  Other meet(AgentId id, AgentId other, Vec2 offset) const;

 private:
  const Simulation& simulation_;
  const Agents& agents_;
  const Attention& attention_;
  const std::vector<Body>& bodies_;
  std::vector<float> view_cosines_;  // of half of each group's angle
  bool selective_;                   // false if everybody heeds everybody
  NearestSearch search_;
  std::span<const std::uint32_t> slots_;  // of the latest neighbours
};

}  // namespace chase::agents
