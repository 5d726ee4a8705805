#pragma once

#include <cstdint>
#include <vector>

#include "agents/simulation/simulation.h"

// Who hunts whom.
namespace chase::agents {

inline constexpr const char* kPursue = "pursue";
inline constexpr const char* kEvade = "evade";

/// Some of a scene's groups.
class Side {
 public:
  /// The groups that a pursuing group hunts. Fails for a target that does not evade.
  static Side targets_of(const Scene& scene, GroupId pursuers);
  static Side hunters_of(const Scene& scene, GroupId evaders);

  bool has_group(GroupId group) const { return members_[group] != 0; }

  /// Whether an agent is present, and on this side now.
  bool has(const Agents& agents, AgentId id) const {
    return has_group(agents.group[id]) && agents.present(id);
  }

 private:
  explicit Side(const Scene& scene) : members_(scene.groups.size()) {}

  std::vector<std::uint8_t> members_;
};

/// An agent as another saw it.
struct Sighting {
  AgentId id = kNoAgent;
  Place place{};
  Vec2 velocity{};
};

/// Fills `room` with the nearest agents of a side that the viewer sees, nearest first, and returns
/// how many there are. `scratch` is the worker's own.
std::size_t spot(const Simulation& simulation, AgentId viewer, const Side& side,
                 std::span<Sighting> room, std::vector<Neighbour>& scratch);

/// Scratch memory that shares no cache line with another worker's.
template <class Item>
struct alignas(64) Scratch : std::vector<Item> {};

}  // namespace chase::agents
