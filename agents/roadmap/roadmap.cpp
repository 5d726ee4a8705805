#include "agents/roadmap/roadmap.h"

#include <array>
#include <utility>

#include "agents/roadmap/components.h"
#include "cpd/build/build.h"
#include "cpd/support/text.h"

namespace chase::agents {
namespace {

Graph graph_of(const World& world, const Network& network, float clearance) {
  if (network.places.empty()) {
    throw InputError(world.plan().location,
                     concat("no place in this world is ", clearance, " or more from every wall"));
  }
  std::vector<Arc> arcs;
  for (const auto& [one, other] : network.links) {
    const float span = distance(network.places[one].at, network.places[other].at);
    const Cost cost = static_cast<Cost>(span * Roadmap::kCostPerUnit) + 1;
    arcs.push_back({one, other, cost});
    arcs.push_back({other, one, cost});
  }
  return {network.places.size(), arcs};
}

}  // namespace

Roadmap::Roadmap(const World& world, Network network, float clearance, unsigned threads)
    : world_(world),
      network_(std::move(network)),
      clearance_(clearance),
      oracle_(build_database(graph_of(world, network_, clearance), {.threads = threads})),
      graph_(oracle_.graph()),
      index_(world, network_.places, usable_nodes(world, network_.places, clearance)),
      components_(Components(node_count(), network_.links).labels()),
      main_node_(largest_component(components_)) {}

ArcId Roadmap::arc_between(NodeId tail, NodeId head) const {
  return id_of(*std::ranges::find(graph_.arcs_from(tail), head, &Arc::head));
}

NodeId Roadmap::attach(Place place, float radius) const {
  std::array<NodeId, NodeIndex::kMostNearest> room;
  std::size_t tried = 0;
  for (std::size_t count = 1; count <= room.size(); count *= 8) {
    const std::span<const NodeId> nodes = nearest(place, {room.data(), count});
    for (const NodeId node : nodes.subspan(tried)) {
      if (world_.clear(place, network_.places[node], radius)) return node;
    }
    tried = nodes.size();
  }
  return kNoNode;
}

}  // namespace chase::agents
