#pragma once

#include <array>
#include <cstdint>
#include <span>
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

  bool ignores(GroupId one, GroupId other) const {
    return std::ranges::count(ignored, std::pair<GroupId, GroupId>(std::minmax(one, other))) > 0;
  }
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

  /// Whether the agent in a slot of the grid has the centres of many others within its body.
  /// `reach` is as below.
  bool in_heap(std::uint32_t own_slot, float reach) const;

  /// Of the agent in a slot of the grid: its nearest, and any other that it could touch before it
  /// can stop. `reach` is its own, kept from step to step; see NearestSearch::find().
  void add_neighbours(std::uint32_t own_slot, float& reach, Surroundings& around);

  /// The neighbours just added, in their order.
  std::span<const AgentId> met() const { return {met_.data(), met_count_}; }

  bool meets_unyielding() const {
    return selective_ && std::ranges::any_of(met(), [&](AgentId id) {
             return attention_.unyielding[agents_.group[id]] != 0;
           });
  }

  /// Whether one of the neighbours just added is ahead, and wants to come the other way.
  bool opposed(Vec2 preferred, const Surroundings& around) const;

  void add_movers(AgentId id, Surroundings& around) const;

  /// Whether `id` avoids `other`, which is at `offset` from it.
  bool heeds(AgentId id, AgentId other, Vec2 offset) const;

  /// `other` as `id` meets it.
  Other meet(AgentId id, AgentId other, Vec2 offset) const;

 private:
  void add_neighbour(AgentId id, std::uint32_t slot, Surroundings& around);
  void add_within_a_step(AgentId id, std::span<const std::uint32_t> known, Surroundings& around);

  const Simulation& simulation_;
  const Agents& agents_;
  const Attention& attention_;
  const std::vector<Body>& bodies_;
  std::vector<float> view_cosines_;     // of half of each group's angle
  std::vector<std::uint8_t> inertial_;  // by group
  bool selective_;                      // false if everybody heeds everybody
  NearestSearch search_;
  std::array<AgentId, Surroundings::kMostOthers> met_{};
  std::size_t met_count_ = 0;
};

}  // namespace chase::agents
