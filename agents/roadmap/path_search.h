#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "cpd/database/graph_database.h"
#include "cpd/search/binary_heap.h"
#include "cpd/search/node_pool.h"

namespace chase::agents {

/// The bookkeeping of A* on any graph, with any number of starts. The caller takes nodes with
/// next() and offers their successors to reach().
template <class Length>
class PathSearch {
 public:
  static constexpr std::uint32_t kStart = ~std::uint32_t{0};
  static constexpr Length kUnknown = std::numeric_limits<Length>::max();

  struct Node {
    Length cost = kUnknown;      ///< From a start.
    Length estimate = kUnknown;  ///< To the goal.
    std::uint32_t via = kStart;  ///< Whatever the caller needs to step back from here.
    std::uint32_t stamp = 0;
  };

  void begin(std::size_t node_count) {
    if (node_count > capacity_) {
      capacity_ = std::max(node_count, capacity_ + capacity_ / 2);
      nodes_ = NodePool<Node>(capacity_);
      open_ = BinaryHeap<Length>(capacity_);
    }
    nodes_.clear();
    open_.clear();
    ++searches_;
  }

  Node& operator[](std::uint32_t id) { return nodes_[id]; }

  /// `estimate(id)` is asked at most once for each node, and must be consistent.
  template <class Estimate>
  void reach(std::uint32_t id, std::uint32_t via, Length cost, Estimate estimate) {
    Node& node = nodes_[id];
    if (cost >= node.cost || (kRounds && nodes_.closed(node))) return;
    node.cost = cost;
    node.via = via;
    if (node.estimate == kUnknown) node.estimate = estimate(id);
    open_.push_or_lower(id, cost + node.estimate);
  }

  std::optional<std::uint32_t> next() {
    if (open_.empty()) return std::nullopt;
    const std::uint32_t id = open_.pop().id;
    if (kRounds) nodes_.close(nodes_[id]);
    ++expansions_;
    return id;
  }

  /// The length of the oracle's path to `goal`, which must exist and whose end must have the
  /// estimate 0. Each node on it that had no estimate gets one, and `length_of(arc)` is asked for
  /// their arcs, the last first.
  template <class LengthOf>
  Length estimate_by_oracle(const GraphDatabase& oracle, NodeId from, NodeId goal,
                            LengthOf length_of) {
    trail_.clear();
    for (NodeId node = from; nodes_[node].estimate == kUnknown; node = trail_.back().head) {
      trail_.push_back(*oracle.first_move(node, goal));
    }
    for (std::size_t i = trail_.size(); i-- > 0;) {
      const Arc& arc = trail_[i];
      nodes_[arc.tail].estimate = nodes_.known(arc.head).estimate + length_of(arc);
    }
    return nodes_.known(from).estimate;
  }

  // Since it was made.
  std::uint64_t searches() const { return searches_; }
  std::uint64_t expansions() const { return expansions_; }

 private:
  // If sums are rounded, a node could be expanded again for a gain that is not real.
  static constexpr bool kRounds = std::floating_point<Length>;

  std::size_t capacity_ = 0;
  NodePool<Node> nodes_{0};
  BinaryHeap<Length> open_{0};
  std::vector<Arc> trail_;
  std::uint64_t searches_ = 0;
  std::uint64_t expansions_ = 0;
};

}  // namespace chase::agents
