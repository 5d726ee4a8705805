#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "agents/crowds/perception.h"
#include "agents/crowds/proxies.h"

namespace chase::agents {

struct ClusterOptions {
  std::vector<std::uint8_t> groups{};  ///< For each, whether its agents may be clustered.
  std::size_t most = 0;                ///< Members of one cluster.
  std::size_t contacts = 0;
  float width = 0;
  float tolerance = 0;  ///< By which the members' actual and preferred velocities may differ.
  float period = 0;     ///< The time for which a cluster must be able to hold.
};

/// Pedestrian levels of detail: the nodes of a kd-tree over place, preferred velocity and group
/// that can move as one. Only a cluster's leader decides; the others are asleep.
class Clusters {
 public:
  /// An outsider, and the member that is nearest to it.
  struct Contact {
    AgentId member;
    AgentId other;
    float distance_squared;
  };

  struct Cluster {
    std::span<const AgentId> members;  ///< The leader is first. Empty once it is dissolved.
    Vec2 bias;                         ///< From the leader's preferred velocity to the mean.
    float max_speed;                   ///< The slowest member's, or the others would run into it.
    std::uint32_t first_contact;
    std::uint32_t contact_count;
  };

  Clusters(ClusterOptions options, AgentId agents);

  const ClusterOptions& options() const { return options_; }

  /// Whether an agent may be given less detail at all.
  bool admits(const Agents& agents, AgentId id) const {
    return options_.groups[agents.group[id]] != 0 && agents.led[id] == 0;
  }

  /// For each agent, 1 if it is in a cluster.
  std::span<const std::uint8_t> held() const { return held_; }

  /// The one that holds an agent, or null.
  Cluster* of(AgentId id) { return held_[id] != 0 ? &clusters_[places_[id]] : nullptr; }

  bool together(AgentId one, AgentId other) const {
    return (held_[one] & held_[other]) != 0 && places_[one] == places_[other];
  }

  std::span<Cluster> all() { return clusters_; }
  std::span<const Cluster> all() const { return clusters_; }
  std::span<const Contact> contacts(const Cluster& cluster) const {
    return std::span(contacts_).subspan(cluster.first_contact, cluster.contact_count);
  }

  /// Call it when there are none, and every agent has just decided.
  void form(Simulation& simulation, const Proxies& proxies, std::span<const Body> bodies);

  /// Different clusters may be dissolved at once.
  void dissolve(Agents& agents, Cluster& cluster);
  void dissolve_all(Agents& agents);

  /// For an agent that is in none.
  void renew(AgentId id) { renew_entries(id, held_, places_, marks_); }

 private:
  // Its coordinates are x, y, the preferred velocity and the group, scaled so that a cluster spans
  // at most 1.
  struct Item {
    std::array<float, 5> key;
    AgentId id;
  };

  void split(Simulation& simulation, const Proxies& proxies, std::span<Item> items);
  bool adopt(Simulation& simulation, const Proxies& proxies, std::span<const Item> items);
  bool is_outsider(const Simulation& simulation, AgentId leader, std::uint32_t slot) const;
  bool meets_other_flow(const Simulation& simulation, AgentId leader, const Box& box,
                        Vec2 preferred) const;
  void add_contacts(const Simulation& simulation, std::span<const AgentId> members, const Box& box);

  ClusterOptions options_;
  std::span<const Body> bodies_;  // while they form
  std::vector<Item> items_;
  std::vector<AgentId> members_;  // never grows past its reserve, so spans of it hold
  std::vector<Contact> contacts_;
  std::vector<Cluster> clusters_;
  std::vector<std::uint8_t> held_;
  std::vector<std::uint32_t> places_;  // of its cluster, for each that is held
  std::vector<std::uint32_t> marks_;   // equal to `trial_` for the members of the node on trial
  std::uint32_t trial_ = 0;
};

}  // namespace chase::agents
