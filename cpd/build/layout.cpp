#include "cpd/build/layout.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "cpd/support/permutation.h"

namespace chase {
namespace {

void widen(FlatCell& cell, Cell low, Cell high) {
  cell.low = {std::min(cell.low.x, low.x), std::min(cell.low.y, low.y)};
  cell.high = {std::max(cell.high.x, high.x), std::max(cell.high.y, high.y)};
}

std::uint32_t append(const MoveGraph& graph, const CellTree& tree, const TreeCell& cell,
                     Slot first_slot, Layout& layout) {
  const auto index = static_cast<std::uint32_t>(layout.cells.size());
  const auto first_member = static_cast<std::uint32_t>(layout.node_of_member.size());
  Slot slot = first_slot;
  for (const NodeId node : cell.separator) {
    layout.node_of_member.push_back(node);
    layout.slot_of_node[node] = slot++;
  }
  layout.slot_count = std::max(layout.slot_count, slot);
  FlatCell flat{cell.columns,
                {first_member, first_member + slot - first_slot},
                first_slot,
                0,
                {Map::kLongestSide, Map::kLongestSide},
                {0, 0}};
  layout.cells.emplace_back();
  for (const TreeCell& child : cell.children) {
    flat.second_child = append(graph, tree, child, slot, layout);
    widen(flat, layout.cells[flat.second_child].low, layout.cells[flat.second_child].high);
  }
  if (flat.is_leaf() && graph.moves) {
    for (const Column column : cell.columns) {
      widen(flat, graph.position[tree.order[column]], graph.position[tree.order[column]]);
    }
  }
  layout.cells[index] = flat;
  return index;
}

}  // namespace

std::uint32_t Layout::root_over(Column column) const {
  return *std::ranges::upper_bound(roots, column, {},
                                   [&](std::uint32_t root) { return cells[root].columns.last; });
}

std::uint32_t Layout::leaf_over(Column column) const {
  std::uint32_t index = root_over(column);
  while (!cells[index].is_leaf())
    index = cells[index + 1].columns.contains(column) ? index + 1 : cells[index].second_child;
  return index;
}

Layout lay_out(const MoveGraph& graph, const CellTree& tree) {
  Layout layout;
  layout.slot_of_node.resize(tree.order.size());
  layout.node_of_member.reserve(tree.order.size());
  for (const TreeCell& root : tree.components)
    layout.roots.push_back(append(graph, tree, root, 0, layout));
  layout.member_of_node = inverse(layout.node_of_member);
  return layout;
}

std::vector<std::uint32_t> in_clusters(const Layout& layout, std::span<const Target> targets,
                                       std::span<const Column> sources, std::int32_t band_height) {
  std::vector<std::uint32_t> turns(sources.size());
  std::iota(turns.begin(), turns.end(), 0);
  if (band_height == 0) return turns;
  std::vector<std::array<std::int32_t, 3>> keys(sources.size());
  for (auto first = turns.begin(), last = first; first != turns.end(); first = last) {
    const FlatCell& leaf = layout.cells[layout.leaf_over(sources[*first])];
    for (; last != turns.end() && leaf.columns.contains(sources[*last]); ++last) {
      const Cell at = targets[sources[*last]].at;
      const std::int32_t band = (at.y - leaf.low.y) / band_height;
      keys[*last] = {band, band % 2 == 0 ? at.x : -at.x, at.y};
    }
    std::sort(first, last, [&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; });
  }
  return turns;
}

}  // namespace chase
