#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "agents/roadmap/network.h"
#include "agents/roadmap/node_index.h"
#include "cpd/database/graph_database.h"

namespace chase::agents {

inline constexpr NodeId kNoNode = ~NodeId{0};

/// An arc's place in Graph::arcs(). Each link is two arcs.
using ArcId = std::uint32_t;

/// A graph of the free space with its first-move oracle. It never changes, and is thread-safe.
class Roadmap {
 public:
  /// An arc costs its length in plan times this, rounded up.
  static constexpr float kCostPerUnit = 1000;

  /// Builds the oracle. The world must outlive the roadmap. Throws InputError if there is no node.
  Roadmap(const World& world, Network network, float clearance, unsigned threads);

  const World& world() const { return world_; }
  const Network& network() const { return network_; }
  float clearance() const { return clearance_; }
  std::size_t node_count() const { return network_.places.size(); }
  Place place(NodeId node) const { return network_.places[node]; }
  const Graph& graph() const { return graph_; }
  const GraphDatabase& oracle() const { return oracle_; }

  /// For one of graph()'s own arcs, not a copy.
  ArcId id_of(const Arc& arc) const { return static_cast<ArcId>(&arc - graph_.arcs().data()); }

  /// The nodes must be linked.
  ArcId arc_between(NodeId tail, NodeId head) const;

  bool connected(NodeId one, NodeId other) const { return components_[one] == components_[other]; }

  /// A node of the component that has most.
  NodeId main_node() const { return main_node_; }

  /// The nearest node that a disc can reach in a straight line, or kNoNode.
  NodeId attach(Place place, float radius) const;

  /// The nearest nodes, in sight or not; see NodeIndex::nearest().
  std::span<NodeId> nearest(Place place, std::span<NodeId> room) const {
    return index_.nearest(place, room);
  }

 private:
  const World& world_;
  Network network_;
  float clearance_;
  GraphDatabase oracle_;
  const Graph& graph_;  // the oracle's
  NodeIndex index_;
  std::vector<NodeId> components_;
  NodeId main_node_;
};

}  // namespace chase::agents
