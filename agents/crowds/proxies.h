#pragma once

#include <cstdint>
#include <vector>

#include "agents/crowds/nearest.h"
#include "agents/crowds/right_of_way.h"
#include "agents/crowds/surroundings.h"
#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Composite agents: Yeh, Curtis, Patil, van den Berg, Manocha and Lin, 2008. A proxy looks like an
/// agent to others, but its parent sets its state, and its parent's group ignores it.
class Proxies {
 public:
  /// Of a scene's [[avoidance.proxy]] tables, which may be null. Throws what Setting::fail()
  /// throws.
  Proxies(const Scene& scene, const Setting* tables);

  /// The same checks, but for the names of groups.
  static void check(const Setting& tables);

  bool empty() const { return rules_.empty(); }

  /// Sets every proxy from its parent. `frustration`, by agent, runs from 0 to 1.
  void place(const Simulation& simulation, std::span<const float> frustration,
             const RightOfWay& right_of_way);

  /// Adds at most `count` that `id` heeds, after all else.
  void add_near(const Agents& agents, AgentId id, std::size_t count, float range,
                NearestSearch& search, Surroundings& around) const;

  bool any_near(Vec2 point, float range) const;

  void draw(const Simulation& simulation, Sketch& sketch) const;

 private:
  enum class Kind : std::uint8_t { aggression, priority, authority, guidance, approach_avoidance };

  struct Rule {
    Kind kind{};
    GroupId group = 0;
    GroupId children = 0;
    float radius = 0;
    float range = 0;
    float urgency = 0;
    float calm = 0;
    Vec2 door{};
    std::vector<float> alarms{};  // by agent, from 0 to 1
  };

  struct Proxy {
    Vec2 velocity;
    float radius;
    AgentId parent;
    bool solid = false;
    AgentId spares = kNoAgent;
    AgentId only = kNoAgent;  // if set, nobody else sees it
  };

  static Rule read_rule(const Setting& table, Physique parent);
  void add(Vec2 at, const Proxy& proxy);
  void push_ahead(const Agents& agents, const Rule& rule, AgentId id, float frustration);
  void hold_door(const Simulation& simulation, const Rule& rule, AgentId id);
  void close_gap(const Simulation& simulation, const Rule& rule, AgentId id, AgentId next);
  void guide(const Simulation& simulation, const Rule& rule, AgentId id, AgentId child);
  void startle(const Simulation& simulation, Rule& rule, AgentId id);

  std::vector<Rule> rules_;
  std::vector<Vec2> positions_;
  std::vector<Proxy> proxies_;
  float largest_radius_ = 0;
  NeighbourGrid grid_;
};

}  // namespace chase::agents
