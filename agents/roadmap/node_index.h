#pragma once

#include <memory>
#include <span>
#include <vector>

#include "agents/world/world.h"
#include "cpd/graph/graph.h"

namespace chase::agents {

/// Finds the places nearest to another: one in a grid, more in a k-d tree. Queries are thread-safe.
class NodeIndex {
 public:
  static constexpr std::size_t kMostNearest = 512;

  /// Of those of `places` that `ids` names. The world must outlive it.
  NodeIndex(const World& world, std::span<const Place> places, std::vector<NodeId> ids);
  ~NodeIndex();

  /// Fills `room`, nearest first, and returns the part of it that is filled.
  std::span<NodeId> nearest(Place place, std::span<NodeId> room) const;

 private:
  struct Tree;
  std::unique_ptr<const Tree> tree_;
};

/// The ids of those places that no obstacle has come to cover.
std::vector<NodeId> usable_nodes(const World& world, std::span<const Place> places,
                                 float clearance);

}  // namespace chase::agents
