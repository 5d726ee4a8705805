#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "agents/roadmap/network.h"

namespace chase::agents {

/// The sets of nodes that links have joined, each known by its least member.
class Components {
 public:
  explicit Components(std::size_t node_count, std::span<const Network::Link> links = {})
      : parent_(node_count) {
    std::iota(parent_.begin(), parent_.end(), 0);
    for (const Network::Link& link : links) join(link);
  }

  NodeId of(NodeId node) {
    while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
    return node;
  }

  /// Whether the ends were apart.
  bool join(Network::Link link) {
    const NodeId one = of(link.first);
    const NodeId other = of(link.second);
    parent_[std::max(one, other)] = std::min(one, other);
    return one != other;
  }

  /// of() for each node.
  std::vector<NodeId> labels() {
    for (NodeId node = 0; node < parent_.size(); ++node) parent_[node] = of(node);
    return parent_;
  }

 private:
  std::vector<NodeId> parent_;
};

/// The label that most nodes have.
inline NodeId largest_component(std::span<const NodeId> labels) {
  std::vector<std::size_t> sizes(labels.size());
  for (const NodeId label : labels) ++sizes[label];
  return static_cast<NodeId>(std::ranges::max_element(sizes) - sizes.begin());
}

}  // namespace chase::agents
