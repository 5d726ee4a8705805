#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace chase {

/// What a search knows of each id, and which ids it has closed. Stamps empty both in constant time.
/// `Node` has a `std::uint32_t stamp = 0`, which only the pool may write, so change a node field by
/// field. The stamp sits there to fill the node's padding.
template <class Node>
class NodePool {
 public:
  explicit NodePool(std::size_t id_count) : nodes_(id_count) {}

  /// `Node{}` the first time after clear().
  Node& operator[](std::uint32_t id) {
    Node& node = nodes_[id];
    if (node.stamp < live_) {
      node = Node{};
      node.stamp = live_;
    }
    return node;
  }

  /// For an id that operator[] has given since clear().
  const Node& known(std::uint32_t id) const { return nodes_[id]; }

  /// Forgets all nodes.
  void clear() {
    // The upper half of the stamps is left for one search's calls of reopen_all().
    if (closed_ > std::numeric_limits<std::uint32_t>::max() / 2) {
      std::ranges::fill(nodes_, Node{});
      closed_ = 0;
    }
    live_ = closed_ + 1;
    closed_ = live_ + 1;
  }

  // These take a node that operator[] has given since clear().
  void close(Node& node) const { node.stamp = closed_; }
  bool closed(const Node& node) const { return node.stamp == closed_; }

  /// Keeps all nodes, but as not closed.
  void reopen_all() { ++closed_; }

 private:
  std::vector<Node> nodes_;
  std::uint32_t live_ = 1;
  std::uint32_t closed_ = 2;
};

}  // namespace chase
