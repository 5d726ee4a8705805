#pragma once

#include <memory>

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Where a homing boid gets its sub-goals.
class Guide {
 public:
  virtual ~Guide() = default;

  /// The sub-goal on the way to `turn.route.goal`. It may write what Behaviour::decide() may.
  virtual Vec2 aim(const Simulation& simulation, Turn& turn) = 0;

  /// Whether the straight way to a sub-goal is open.
  virtual bool finds_way() const { return true; }

  virtual void world_changed(const Simulation& /*simulation*/) {}
  virtual void renew(std::uint32_t /*rank*/) {}  ///< For a boid that has joined the flock.

  /// What it took to make whatever it consults.
  virtual double setup_seconds(const Simulation& simulation) const = 0;
};

/// By the arguments `method` and `cell_size`.
std::unique_ptr<Guide> make_guide(const GroupContext& context, const Arguments& arguments);

}  // namespace chase::agents
