#include "cpd/build/distance_labels.h"

#include <algorithm>
#include <stdexcept>

#include "cpd/database/tables_graph.h"
#include "cpd/support/permutation.h"

namespace chase {
namespace {

using Label = DistanceIndex::Label;

std::vector<Label> labels_by_member(const Layout& layout) {
  std::vector<Label> labels;
  labels.reserve(layout.node_of_member.size());
  std::uint64_t first = 0;
  for (std::uint32_t index = 0; index < layout.cells.size(); ++index) {
    for (const Slot slot : layout.cells[index].slots()) {
      labels.push_back({first, slot + 1, index});
      first += slot + 1;
    }
  }
  return labels;
}

// A node reaches a hub through one of its arcs, whose higher end is labelled already.
template <class W>
SharedArray<char> fill_labels(const std::vector<Label>& labels, const Shortcuts<W>& shortcuts,
                              Slot slot_count) {
  const auto [array, weights] = uninitialized_array<W>(labels.back().first + labels.back().size);
  std::vector<const W*> label_in_slot(slot_count);
  for (std::uint32_t member = 0; member < labels.size(); ++member) {
    W* const own = weights + labels[member].first;
    const Slot slot = labels[member].size - 1;
    std::fill_n(own, slot, kFar<W>);
    own[slot] = 0;
    for (const auto [higher, weight] : shortcuts.of(member)) {
      const W* const onward = label_in_slot[higher];
      for (std::size_t hub = 0; hub <= higher; ++hub)
        own[hub] = std::min(own[hub], static_cast<W>(weight + onward[hub]));
    }
    label_in_slot[slot] = own;
  }
  return {array.owner(), array.bytes()};
}

std::vector<std::uint32_t> fewest_above(const Layout& layout) {
  const std::size_t count = layout.cells.size();
  std::vector<std::uint32_t> table;
  table.reserve(count);
  for (const FlatCell& cell : layout.cells) table.push_back(cell.first_slot);
  for (std::size_t half = 1; 2 * half <= count; half *= 2) {
    const std::size_t below = table.size() - count;
    for (std::size_t i = 0; i < count; ++i) {
      table.push_back(std::min(table[below + i], table[below + std::min(i + half, count - 1)]));
    }
  }
  return table;
}

template <class W>
DistanceIndex make_index(const MoveGraph& graph, const Layout& layout,
                         const Hierarchy<W>& hierarchy, std::span<const NodeId> order) {
  const std::vector<Label> by_member = labels_by_member(layout);
  std::vector<Label> by_column;
  by_column.reserve(order.size());
  for (const NodeId node : order) by_column.push_back(by_member[layout.member_of_node[node]]);
  return {{graph.scale, sizeof(W), static_cast<std::uint32_t>(layout.cells.size())},
          std::move(by_column),
          fewest_above(layout),
          fill_labels(by_member, hierarchy.up, layout.slot_count),
          graph.moves ? SharedArray<char>()
                      : fill_labels(by_member, hierarchy.down(), layout.slot_count)};
}

}  // namespace

DistanceIndex label_distances(const Tables& tables, unsigned threads) {
  const MoveGraph graph = move_graph(tables);
  const CellTree tree = bisect(graph, threads);
  const Layout layout = lay_out(graph, tree);
  if (!has_small_separators(layout)) {
    throw std::invalid_argument(
        "this graph has no small separators, so a distance index would be as large as a table of "
        "all distances");
  }
  return label_distances(tables, graph, layout, contract(graph, tree, layout, threads));
}

DistanceIndex label_distances(const Tables& tables, const MoveGraph& graph, const Layout& layout,
                              const AnyHierarchy& hierarchy) {
  const std::vector<NodeId> order = inverse(columns_by_node(tables));
  return std::visit([&](const auto& typed) { return make_index(graph, layout, typed, order); },
                    hierarchy);
}

}  // namespace chase
