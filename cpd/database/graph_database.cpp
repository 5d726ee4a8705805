#include "cpd/database/graph_database.h"

#include <algorithm>

#include "cpd/database/tables.h"

namespace chase {
namespace {

std::optional<Arc> look_up(const Tables& tables, NodeId from, NodeId to) {
  if (from == to || std::max(from, to) >= tables.column_count()) return std::nullopt;
  const std::span<const Arc> arcs = tables.graph->graph.arcs_from(from);
  // So that the arcs arrive while the row is searched.
  for (const std::size_t half : {0, 1, 2}) __builtin_prefetch(arcs.data() + arcs.size() * half / 2);
  const Symbol symbol = tables.graph_symbol(from, to);
  if (symbol == kNoPathOnGraph || symbol > arcs.size()) return std::nullopt;
  return arcs[symbol - 1];
}

}  // namespace

std::optional<Arc> GraphDatabase::first_move(NodeId from, NodeId to) const noexcept {
  return look_up(tables(), from, to);
}

bool GraphDatabase::reachable(NodeId from, NodeId to) const noexcept {
  return from == to ? from < node_count() : first_move(from, to).has_value();
}

GraphPath GraphDatabase::path(NodeId from, NodeId to) const noexcept {
  if (!reachable(from, to)) return {};
  return {tables(), from, to, tables().column_count() - 1};
}

std::optional<std::uint64_t> GraphDatabase::distance(NodeId from, NodeId to) const noexcept {
  if (from >= node_count() || to >= node_count()) return std::nullopt;
  if (const auto& index = tables().distances) {
    const auto& columns = tables().graph->columns;
    const std::optional<Weight> weight = index->weight(columns[from], columns[to]);
    if (!weight) return std::nullopt;
    return index->shape.scale.cost(*weight);
  }
  std::uint64_t total = 0;
  for (std::size_t steps_left = node_count(); from != to; --steps_left) {
    const auto arc = first_move(from, to);
    if (!arc || steps_left == 0) return std::nullopt;
    total += arc->cost;
    from = arc->head;
  }
  return total;
}

const Graph& GraphDatabase::graph() const noexcept { return tables().graph->graph; }

std::uint32_t detail::walk(const Tables& tables, NodeId at, NodeId goal,
                           std::span<NodeId> steps) noexcept {
  const auto arc = look_up(tables, at, goal);
  if (!arc || steps.empty()) return 0;
  steps[0] = arc->head;
  return 1;
}

}  // namespace chase
