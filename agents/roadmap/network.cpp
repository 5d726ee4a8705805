#include "agents/roadmap/network.h"

#include <array>
#include <numeric>
#include <set>
#include <tuple>

#include "agents/roadmap/components.h"
#include "agents/roadmap/node_index.h"
#include "cpd/support/parallel.h"

namespace chase::agents {
namespace {

using Link = Network::Link;

class Weaver {
 public:
  Weaver(Network network, const World& world, const RoadmapOptions& options, unsigned threads)
      : network_(std::move(network)), world_(world), options_(options), threads_(threads) {}

  Network weave() && {
    const std::size_t given = network_.places.size();
    const Landmarks landmarks = find_landmarks(world_, options_.clearance);
    add_new(landmarks.doorsteps);
    if (options_.corners) add_new(landmarks.bends);
    const std::size_t firm = network_.places.size();
    link_neighbours();

    // The other landmarks are on trial: only those stay that join components, or see no node.
    if (!options_.corners) add_new(landmarks.bends);
    add_new(landmarks.nooks);
    const std::vector<char> needed = find_guards(firm);
    for (const std::size_t reach : {std::size_t{16}, std::size_t{96}, NodeIndex::kMostNearest}) {
      join_components(reach);
    }
    prune(needed);
    if (network_.places.size() > std::max(given, firm)) link_neighbours();
    std::ranges::sort(network_.links);
    network_.links.erase(std::ranges::unique(network_.links).begin(), network_.links.end());
    return std::move(network_);
  }

 private:
  using Room = std::array<NodeId, NodeIndex::kMostNearest>;

  void add_new(const std::vector<Place>& places) {
    const auto key = [](Place place) { return std::tuple(place.at.x, place.at.y, place.surface); };
    std::set<std::tuple<float, float, SurfaceId>> known;
    for (const Place place : network_.places) known.insert(key(place));
    for (const Place place : places) {
      if (known.insert(key(place)).second) network_.places.push_back(place);
    }
  }

  std::vector<NodeId> usable(std::size_t count) const {
    return usable_nodes(world_, std::span(network_.places).first(count), options_.clearance);
  }

  bool clear(NodeId from, NodeId to) const {
    return world_.clear(network_.places[from], network_.places[to], options_.clearance);
  }

  // Links from each of `nodes` to the first `most` of its `reach` nearest that are wanted and
  // clear.
  template <class Wanted>
  std::vector<Link> find_links(const NodeIndex& index, std::span<const NodeId> nodes,
                               std::size_t reach, std::size_t most, Wanted wanted) const {
    constexpr std::size_t kBatch = 256;
    std::vector<std::vector<Link>> batches((nodes.size() + kBatch - 1) / kBatch);
    parallel_for(batches.size(), threads_, [&](std::size_t batch) {
      Room room;
      for (std::size_t i = batch * kBatch; i < std::min(nodes.size(), (batch + 1) * kBatch); ++i) {
        const NodeId node = nodes[i];
        std::size_t found = 0;
        for (const NodeId other : index.nearest(network_.places[node], {room.data(), reach})) {
          if (other == node || !wanted(node, other) || !clear(node, other)) continue;
          batches[batch].emplace_back(std::min(node, other), std::max(node, other));
          if (++found == most) break;
        }
      }
    });
    std::vector<Link> links;
    for (const auto& batch : batches) links.insert(links.end(), batch.begin(), batch.end());
    return links;
  }

  static bool any(NodeId /*node*/, NodeId /*other*/) { return true; }

  void link_neighbours() {
    const std::vector<NodeId> nodes = usable(network_.places.size());
    const NodeIndex index(world_, network_.places, nodes);
    const std::size_t reach = std::min(4 * options_.neighbours, NodeIndex::kMostNearest);
    const std::vector<Link> links = find_links(index, nodes, reach, options_.neighbours, any);
    network_.links.insert(network_.links.end(), links.begin(), links.end());
  }

  // Marks the firm nodes, and the others that see none of them.
  std::vector<char> find_guards(std::size_t firm) const {
    constexpr std::size_t kReach = 16;
    std::vector<NodeId> others(network_.places.size() - firm);
    std::iota(others.begin(), others.end(), static_cast<NodeId>(firm));
    std::vector<char> needed(network_.places.size(), 1);
    const NodeIndex index(world_, network_.places, usable(firm));
    for (const Link& link : find_links(index, others, kReach, 1, any)) needed[link.second] = 0;
    return needed;
  }

  // Kruskal's algorithm, over the links that start outside the largest component.
  void join_components(std::size_t reach) {
    constexpr std::size_t kMostEach = 8;
    Components components(network_.places.size(), network_.links);
    const std::vector<NodeId> labels = components.labels();
    const NodeId largest = largest_component(labels);
    std::vector<NodeId> nodes = usable(labels.size());
    const NodeIndex index(world_, network_.places, nodes);
    std::erase_if(nodes, [&](NodeId node) { return labels[node] == largest; });
    std::vector<Link> links = find_links(
        index, nodes, reach, kMostEach, [&](NodeId a, NodeId b) { return labels[a] != labels[b]; });
    std::ranges::stable_sort(links, {}, [&](Link link) {
      return length_squared(network_.places[link.first].at - network_.places[link.second].at);
    });
    for (const Link& link : links) {
      if (components.join(link)) network_.links.push_back(link);
    }
  }

  // Drops dead ends that hold no needed node, and numbers the rest anew.
  void prune(const std::vector<char>& needed) {
    std::vector<std::uint32_t> degrees;
    const auto spare = [&](NodeId node) { return needed[node] == 0 && degrees[node] <= 1; };
    do {
      degrees.assign(needed.size(), 0);
      for (const auto& [one, other] : network_.links) {
        ++degrees[one];
        ++degrees[other];
      }
    } while (std::erase_if(network_.links,
                           [&](Link link) { return spare(link.first) || spare(link.second); }) > 0);
    std::vector<NodeId> renamed(needed.size());
    NodeId kept = 0;
    for (NodeId node = 0; node < needed.size(); ++node) {
      renamed[node] = kept;
      if (!spare(node)) network_.places[kept++] = network_.places[node];
    }
    network_.places.resize(kept);
    for (Link& link : network_.links) link = {renamed[link.first], renamed[link.second]};
  }

  Network network_;
  const World& world_;
  const RoadmapOptions& options_;
  unsigned threads_;
};

}  // namespace

Network build_network(const World& world, const RoadmapOptions& options, std::uint64_t seed,
                      unsigned threads) {
  Random random(seed, 1);
  Network samples{sample_places(world, options.sampling, options.nodes, options.clearance, random)};
  return Weaver(std::move(samples), world, options, threads).weave();
}

Network repair_network(Network network, const World& world, const RoadmapOptions& options,
                       unsigned threads) {
  std::erase_if(network.links, [&](Link link) {
    const Place from = network.places[link.first];
    return !world.fits(from, options.clearance) ||
           !world.clear(from, network.places[link.second], options.clearance);
  });
  return Weaver(std::move(network), world, options, threads).weave();
}

}  // namespace chase::agents
