#pragma once

#include <cstdint>
#include <string_view>

#include "agents/simulation/agents.h"
#include "cpd/harness/registry.h"

// What a subject adds to the loop. A step is:
//
//   before_step  of each behaviour, then of each stage   one thread
//   decide       for each agent, giving `preferred`      many threads, from the old state
//   adjust       of each stage, changing `chosen`        one thread, which may call parallel()
//   the move     limits, bodies and walls                many threads
//   after_step   of each behaviour, then of each stage   one thread
namespace chase::agents {

class Simulation;
class Sketch;

// For defaults that follow a group's body: Parameter::real(...).scaled(kLength).
using Physique = chase::detail::Physique;
using Dimension = chase::detail::Dimension;
inline constexpr Dimension kLength{.length = 1};
inline constexpr Dimension kTime{.time = 1};
inline constexpr Dimension kRate{.time = -1};
inline constexpr Dimension kSpeed{.length = 1, .time = -1};
inline constexpr Dimension kAcceleration{.length = 1, .time = -2};

/// Takes the values of the metrics that a registry entry declares. One that is not set is NaN.
class Report {
 public:
  virtual ~Report() = default;
  virtual void set(std::string_view metric, double value) = 0;
};

/// A run ends early once something is `done` and nothing is `busy`.
enum class Status : std::uint8_t { indifferent, busy, done };

/// What behaviours and stages have in common. Each is made anew for each run.
class Part {
 public:
  virtual ~Part() = default;

  virtual void before_step(Simulation& /*simulation*/) {}

  /// The place for all that agents share: messages, captures, weights.
  virtual void after_step(Simulation& /*simulation*/) {}

  /// An obstacle has come or gone. Arcs have new ids, nodes may, and a group's ArcWeights are
  /// reset. The old roadmaps last until this returns.
  virtual void world_changed(Simulation& /*simulation*/) {}

  /// A host program has moved an agent of any group, or given it another radius or speed.
  virtual void agent_changed(Simulation& /*simulation*/, AgentId /*id*/) {}

  /// It has removed one of any group, which must never be brought back.
  virtual void agent_removed(Simulation& /*simulation*/, AgentId /*id*/) {}

  virtual Status status(const Simulation& /*simulation*/) const { return Status::indifferent; }

  /// How many agents have no way to the goal that it gives them, though their routes do not show
  /// it.
  virtual std::size_t cut_off(const Simulation& /*simulation*/) const { return 0; }

  /// Called at the end, and during the run for a series.
  virtual void report(const Simulation& /*simulation*/, Report& /*report*/) const {}

  /// Called for each frame of a trace.
  virtual void draw(const Simulation& /*simulation*/, Sketch& /*sketch*/) const {}
};

/// One agent's decision: all that it may change.
struct Turn {
  AgentId id;
  std::uint32_t rank;  ///< Its place in its group.
  unsigned worker;     ///< Below Simulation::workers(), for scratch memory.
  Random& random;
  Route& route;
  Vec2& gaze;
  std::uint8_t& state;
  Budget& budget;
  Navigator& navigator;  ///< Simulation::navigator_for() it.

  /// The decision is to head along `route` and nothing else, so a planner may choose the way.
  bool follows_route = false;
};

/// Drives one group.
class Behaviour : public Part {
 public:
  /// The agent's preferred velocity. Calls run at once and in any order, so each may write only to
  /// `turn`, to what the behaviour keeps for this agent, and to this worker's scratch memory.
  virtual Vec2 decide(const Simulation& simulation, Turn& turn) = 0;

  /// Whether decide() gives the present velocity changed by a step of forces, those of walls among
  /// them, as for a boid.
  virtual bool has_inertia() const { return false; }

  /// An agent has joined the group, with an id and a rank that are new or were a removed one's; see
  /// renew_entries(). An exception refuses it, as this default does.
  virtual void agent_joined(Simulation& simulation, AgentId id);
};

/// Works on all agents between their decisions and the move.
class Stage : public Part {
 public:
  /// Stages run in this order, and those of one phase in the order of their registry.
  enum class Phase : std::uint8_t { orders, planning, avoidance, measuring, motors };

  virtual Phase phase() const = 0;
  virtual void adjust(Simulation& /*simulation*/) {}

  /// A host program has added an agent, with an id that is new or was a removed one's.
  virtual void agent_added(Simulation& /*simulation*/, AgentId /*id*/) {}
};

/// When a behaviour is made, all agents stand at their starts; only earlier groups have behaviours.
struct GroupContext {
  Simulation& simulation;
  GroupId group;
};

/// Stages are made after all behaviours.
struct StageContext {
  Simulation& simulation;
};

using BehaviourRegistry = Registry<Behaviour, GroupContext>;
using StageRegistry = Registry<Stage, StageContext>;

// What scenes can name. A behaviour's parameters are keys of its [[group]], and a stage runs if the
// scene has a table of its name. A program may add its own before it starts threads.
BehaviourRegistry& behaviour_registry();
StageRegistry& stage_registry();

}  // namespace chase::agents
