#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "agents/flocking/boid_rules.h"
#include "agents/simulation/sketch.h"

namespace chase::agents {

/// How a boid is to move in this step.
struct Conduct {
  BoidRules rules;
  float pace = 1;  ///< A factor on the velocity that it wants.
  std::optional<Vec2> wait_at{};
  std::optional<std::uint8_t> state{};  ///< For replays.
};

/// A rule that some nodes of a flock's roadmap hold, like a traffic sign.
class NodeRule {
 public:
  struct Posting {
    NodeId node;
    std::uint32_t tag = 0;  ///< The rule's own, such as which of several passages is meant.
  };

  virtual ~NodeRule() = default;

  /// The nodes of the present roadmap that hold it.
  virtual std::vector<Posting> post(const Simulation& simulation) = 0;

  /// Lets every boid go. It is called after post(), and when the flock has a new goal.
  virtual void release(const Simulation& simulation) = 0;

  /// For a boid that has joined the flock.
  virtual void renew(std::uint32_t rank) = 0;

  /// After each step in which the node nearest to a boid is one of those.
  virtual void meet(const Simulation& simulation, AgentId id, Posting posting) = 0;

  /// After all of a step's meetings.
  virtual void after_step(const Simulation& /*simulation*/) {}

  /// For every deciding boid, since a rule may bind one that has left its nodes.
  virtual void apply(const Simulation& simulation, AgentId id, Conduct& conduct) const = 0;

  virtual void report(Report& /*report*/) const {}
  virtual void draw(const Simulation& /*simulation*/, Sketch& /*sketch*/) const {}
};

/// A flock's own rules, and those that the nodes of its roadmap hold.
class NodeRules {
 public:
  /// `others`, those of BoidRules, and `node_rules`.
  static std::vector<Parameter> parameters(std::vector<Parameter> others);

  NodeRules(const GroupContext& context, const Arguments& arguments);

  /// It is applied after those before it.
  void add(const Simulation& simulation, std::unique_ptr<NodeRule> rule);

  /// Posts the rules on a new roadmap.
  void reset(const Simulation& simulation);
  void release(const Simulation& simulation);
  void renew(std::uint32_t rank);
  void after_step(const Simulation& simulation);

  Conduct conduct(const Simulation& simulation, AgentId id) const;

  // The next velocity of a boid that wants to go along its route, and of one that has none.
  Vec2 travel(const Simulation& simulation, AgentId id, Vec2 wanted) const;
  Vec2 roam(const Simulation& simulation, AgentId id, Vec2 wanted) const;

  void report(Report& report) const;
  void draw(const Simulation& simulation, Sketch& sketch) const;

 private:
  struct Held {
    NodeRule* rule;
    std::uint32_t tag;
  };

  void post(const Simulation& simulation, NodeRule& rule);

  GroupId group_;
  BoidRules own_;
  std::vector<std::unique_ptr<NodeRule>> rules_;
  std::vector<std::vector<Held>> held_;  // by node
};

}  // namespace chase::agents
