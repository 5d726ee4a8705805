#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpd/build/cell_tree.h"

namespace chase {

/// Where a sweep keeps a node's label. The separators on the way from the root to a cell fill
/// consecutive slots, and siblings reuse them, so all live labels fit in the cache. A lower slot
/// is a higher place in the hierarchy.
using Slot = std::uint32_t;

struct FlatCell {
  IndexRange columns;
  IndexRange members;  ///< Its separator's nodes.
  Slot first_slot;
  std::uint32_t second_child;  ///< 0 in a leaf. The first child follows its parent.
  Cell low;                    ///< On a map, the corners of the box round its columns.
  Cell high;

  bool is_leaf() const { return second_child == 0; }
  IndexRange slots() const { return {first_slot, first_slot + members.size()}; }
};

/// What a sweep needs to know of a column.
struct Target {
  NodeId node;
  Slot slot;
  Cell at;
};

/// A cell tree in flat arrays. Cells, and the members of their separators, count in pre-order.
struct Layout {
  std::vector<FlatCell> cells{};
  std::vector<std::uint32_t> roots{};
  std::vector<NodeId> node_of_member{};
  std::vector<std::uint32_t> member_of_node{};
  std::vector<Slot> slot_of_node{};
  Slot slot_count = 0;

  /// The root of the component that a column is in.
  std::uint32_t root_over(Column column) const;
  std::uint32_t leaf_over(Column column) const;
};

Layout lay_out(const MoveGraph& graph, const CellTree& tree);

/// The order in which a sweep takes some columns, as indices into `sources`. A vector enters every
/// cell that one of its lanes needs, so on a map those of a leaf are taken to and fro in bands of
/// `band_height` rows, which makes each vector's a square. With 0 they stay in their order.
std::vector<std::uint32_t> in_clusters(const Layout& layout, std::span<const Target> targets,
                                       std::span<const Column> sources, std::int32_t band_height);

}  // namespace chase
