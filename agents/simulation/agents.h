#pragma once

#include <cstdint>
#include <vector>

#include "agents/roadmap/navigator.h"

namespace chase::agents {

/// Agents count from 0, group by group, and keep their ids. One that a host program adds takes the
/// id and the rank of a removed member of its group, or else the next ones.
using AgentId = std::uint32_t;
using GroupId = std::uint16_t;

inline constexpr AgentId kNoAgent = ~AgentId{0};

/// Only an agent that is present decides, moves, is seen and is in anybody's way.
enum class Presence : std::uint8_t { present, caught, gone, removed };

/// A disc of a surface with no wall and no portal in it. Whoever stays inside need look for none.
struct Clearing {
  Place centre{};
  float radius = 0;

  /// Whether it holds all that is within `reach` of a place.
  bool holds(Place place, float reach) const {
    return place.surface == centre.surface &&
           length_squared(place.at - centre.at) < square(std::max(radius - reach, 0.0F));
  }
};

/// Each field has an entry for each agent. An agent is an upright cylinder.
struct Agents {
  // The state that every decision of a step reads.
  std::vector<Vec2> position;
  std::vector<Vec2> velocity;  ///< As it moved in the last step.
  std::vector<Vec2> facing;    ///< A unit vector.
  std::vector<float> z;        ///< Of its feet.
  std::vector<SurfaceId> surface;
  std::vector<Presence> presence;
  std::vector<GroupId> group;
  std::vector<std::uint32_t> rank;  ///< Its place among its group's members.
  std::vector<Clearing> clearing;   ///< Round where it lately was; the move keeps it up.
  std::vector<std::uint8_t> led;    ///< If set, a host program steers it, and it never sleeps.

  std::vector<float> radius;
  std::vector<float> height;
  std::vector<float> speed;  ///< The one that it likes. Speeds are measured in plan.
  std::vector<float> max_speed;
  std::vector<float> acceleration;

  // What a step works out. During decisions, an agent's entries are its own alone.
  std::vector<Vec2> preferred;              ///< From its behaviour.
  std::vector<std::uint8_t> follows_route;  ///< Of `preferred`; see Turn::follows_route.
  std::vector<Vec2> chosen;                 ///< `preferred`, until a stage changes it.
  std::vector<Vec2> gaze;                   ///< Where it will face. Zero: the way that it moves.
  std::vector<std::uint8_t> asleep;  ///< If set, it is not asked to decide, and `preferred` stays.
  std::vector<std::uint8_t> state;   ///< For replays; see Simulation::state_named().
  std::vector<Route> route;
  std::vector<Random> random;

  AgentId size() const { return static_cast<AgentId>(position.size()); }
  bool present(AgentId id) const { return presence[id] == Presence::present; }
  Place place(AgentId id) const { return {position[id], surface[id]}; }
  Vec3 eye(AgentId id) const { return lifted(position[id], z[id] + height[id]); }

  /// False if one is wholly above the other, as on another storey.
  bool level_with(AgentId one, AgentId other) const {
    return level_with(one, surface[one], z[one], other);
  }

  /// The same if the first stood on that surface, with its feet at that height.
  bool level_with(AgentId one, SurfaceId on, float feet, AgentId other) const {
    return on == surface[other] ||
           (feet < z[other] + height[other] && z[other] < feet + height[one]);
  }
};

/// Gives each array a blank entry at `index`, which may lie past its end.
template <class... Entries>
void renew_entries(std::size_t index, std::vector<Entries>&... arrays) {
  (arrays.resize(std::max(arrays.size(), index + 1)), ...);
  ((arrays[index] = Entries{}), ...);
}

}  // namespace chase::agents
