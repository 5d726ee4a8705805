#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "cpd/oracle/front.h"

namespace chase::oracle {

/// Most of a game's map is plain ground, where small boxes of one shape have the same node. This
/// keeps one of each, for all the trees of one scale that descend from one another.
template <class W>
class PlainPatches {
 public:
  std::shared_ptr<Node<W>> find(const Frame& frame) const {
    const std::scoped_lock lock(mutex_);
    const auto found = nodes_.find(shape_of(frame));
    return found == nodes_.end() ? nullptr : found->second;
  }

  /// Returns the node that is kept, which another thread may have added first.
  std::shared_ptr<Node<W>> add(const Frame& frame, std::shared_ptr<Node<W>> node) {
    node->stock = true;
    const std::scoped_lock lock(mutex_);
    return nodes_.emplace(shape_of(frame), std::move(node)).first->second;
  }

  std::size_t memory_bytes() const {
    const std::scoped_lock lock(mutex_);
    std::size_t bytes = 0;
    for (const auto& [shape, node] : nodes_) bytes += node->memory_bytes();
    return bytes;
  }

 private:
  static std::uint64_t shape_of(const Frame& frame) {
    const Cell size = relative(frame.box.high, frame.box.low);
    std::uint64_t shape = size.x << 12 | size.y;
    for (const Move side : frame.sides) shape = shape << 2 | static_cast<unsigned>(side);
    return shape;
  }

  mutable std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::shared_ptr<Node<W>>> nodes_;
};

}  // namespace chase::oracle
