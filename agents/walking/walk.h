#pragma once

#include <optional>
#include <span>
#include <vector>

#include "agents/simulation/goals.h"
#include "agents/simulation/settling.h"

namespace chase::agents {

/// A walk that has ended at its goal.
struct Trip {
  AgentId id;
  Place from;
  Place to;  ///< Where it was on arriving.
  float time;
};

/// Walks to a goal, or for ever in one direction, and keeps a record of its trips.
class Walk final : public Behaviour {
 public:
  Walk(const GroupContext& context, const Arguments& arguments);

  Vec2 decide(const Simulation& simulation, Turn& turn) override;
  void after_step(Simulation& simulation) override;
  void world_changed(Simulation& simulation) override;
  void agent_joined(Simulation& simulation, AgentId id) override;
  void agent_changed(Simulation& simulation, AgentId id) override;
  void agent_removed(Simulation& simulation, AgentId id) override;
  Status status(const Simulation& simulation) const override;
  void report(const Simulation& simulation, Report& report) const override;
  void draw(const Simulation& simulation, Sketch& sketch) const override;

  /// Those that ended in the last step.
  std::span<const Trip> new_trips() const { return new_trips_; }

  /// How many trips have ended, or are under way, or wait to begin.
  std::size_t trips_planned() const { return arrivals_ + unfinished_; }

 private:
  enum class Then : std::uint8_t { stay, leave, again, restart };
  enum class Phase : std::uint8_t { outside, walking, arrived };

  struct Walker {
    Place from{};
    Place goal{};
    float since = 0;  // when it set out, or is due to
    Phase phase = Phase::arrived;
    Approach approach{};
  };

  void enter(Simulation& simulation, AgentId id, Walker& walker);
  void set_out(Simulation& simulation, AgentId id, Walker& walker);
  bool keep_goal_free(Simulation& simulation, AgentId id);
  bool has_arrived(const Simulation& simulation, AgentId id, Walker& walker, bool near) const;
  bool is_there(const Simulation& simulation, AgentId id, const Walker& walker) const;
  void arrive(Simulation& simulation, AgentId id, Walker& walker);

  GroupId group_;
  std::optional<Goals> goals_;
  Box goal_box_;
  Vec2 heading_;
  float arrival_;
  Then then_;
  std::vector<Walker> walkers_;           // by id
  std::vector<std::size_t> goals_drawn_;  // by id
  std::vector<Trip> new_trips_;
  std::vector<AgentId> entered_;  // in this step, so not yet among the neighbours
  std::size_t unfinished_;
  bool busy_;  // somebody may yet arrive
  std::size_t arrivals_ = 0;
  double total_time_ = 0;
};

}  // namespace chase::agents
