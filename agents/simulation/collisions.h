#pragma once

#include <span>
#include <vector>

#include "agents/simulation/simulation.h"

// What is left of an agent's step when other bodies are in its way.
namespace chase::agents {

/// A stage that keeps bodies apart by itself. The scene's collisions would only spoil the
/// velocities that it has made safe, so they are for the pairs that it does not cover.
class Guard {
 public:
  virtual ~Guard() = default;

  virtual bool covers(GroupId one, GroupId other) const = 0;
  virtual bool covers_all() const = 0;

  /// Has the last word on where the steps end. `ends` is by id, and nobody has moved yet.
  virtual void keep_apart(Simulation& simulation, std::span<Place> ends) = 0;
};

/// Another body, as one who is about to move meets it.
struct Contact {
  Vec2 toward;
  float room;           ///< Half of the gap, which is negative for an overlap.
  float give;           ///< How much farther than that it may go in a crush.
  bool yields = false;  ///< The one who meets it has the right of way.
};

/// Each of two bodies may close half of the gap between them. In a crush they give, but never by a
/// quarter of the smaller one's width. `guard` may be null, and `contacts` is scratch memory.
Vec2 past_agents(const Simulation& simulation, const Guard* guard, AgentId id, Vec2 step,
                 std::vector<Contact>& contacts);

/// Movers give nothing.
Vec2 past_movers(const Simulation& simulation, AgentId id, Vec2 step);

}  // namespace chase::agents
