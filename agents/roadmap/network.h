#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "agents/roadmap/sampling.h"
#include "cpd/graph/graph.h"

namespace chase::agents {

struct RoadmapOptions {
  std::size_t nodes = 500;  ///< Samples. Landmarks come on top.
  std::size_t neighbours = 8;
  Sampling sampling = Sampling::uniform;
  float clearance = 0.2F;
  bool corners = true;  ///< Keep every corner that paths bend round, not just those that connect.
};

/// A roadmap's nodes, and the straight links between them.
struct Network {
  using Link = std::pair<NodeId, NodeId>;  ///< The lesser id first.

  std::vector<Place> places{};
  std::vector<Link> links{};  ///< Sorted.
};

/// Samples nodes, links near ones, and adds landmarks until it connects what the world connects.
Network build_network(const World& world, const RoadmapOptions& options, std::uint64_t seed,
                      unsigned threads);

/// For a world that has changed. Nodes keep their ids, and links that are still clear are kept.
Network repair_network(Network network, const World& world, const RoadmapOptions& options,
                       unsigned threads);

}  // namespace chase::agents
