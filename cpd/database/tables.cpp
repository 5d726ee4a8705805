#include "cpd/database/tables.h"

#include "cpd/database/corner_rows.h"
#include "cpd/database/graph_lookup.h"
#include "cpd/support/error.h"
#include "cpd/support/instruction_set.h"

namespace chase {

bool has_avx2() { return instruction_set() != "portable"; }

Symbol Tables::graph_symbol(NodeId from, NodeId to) const {
  const Column source = graph->columns[from];
  const Column target = graph->columns[to];
  if (!same_component(source, target)) return kNoPathOnGraph;
  return with_graph_lookup<GraphQuery::single>(
      *this, [](auto lookup, auto... columns) { return lookup.symbol(columns...); }, source,
      target);
}

RunFormat Tables::run_format() const {
  if (grid) return RunFormat::fitting(column_count(), symbol_count(grid->moves));
  std::size_t most_arcs = 0;
  for (NodeId node = 0; node < graph->graph.node_count(); ++node) {
    most_arcs = std::max(most_arcs, graph->graph.arcs_from(node).size());
  }
  return RunFormat::fitting(column_count(), static_cast<Symbol>(most_arcs + 1));
}

std::size_t Tables::run_count() const {
  return (has_cell_rows ? rows : corner_rows->rows).run_count();
}

std::size_t Tables::waypoint_bytes() const {
  return has_cell_rows && corner_rows ? corner_rows->memory_bytes() : 0;
}

std::size_t Tables::memory_bytes() const {
  const std::size_t common = sizeof(Tables) + component_ends.size_bytes() +
                             (has_cell_rows ? rows.memory_bytes() : corner_rows->memory_bytes());
  if (grid) {
    const std::size_t bits_per_cell = grid->map.has_terrain() ? 17 : 1;
    return common + (grid->map.cell_count() * bits_per_cell + 7) / 8 +
           grid->index.page_starts().size_bytes() + grid->index.pages().size_bytes();
  }
  return common + (graph->graph.node_count() + 1) * sizeof(std::uint32_t) +
         graph->graph.arcs().size_bytes() + graph->graph.points().size_bytes() +
         graph->columns.size_bytes() + skip_index.memory_bytes();
}

std::vector<Column> columns_by_node(const Tables& tables) {
  if (tables.graph) return {tables.graph->columns.begin(), tables.graph->columns.end()};
  std::vector<Column> columns;
  columns.reserve(tables.column_count());
  for (const Cell cell : tables.grid->map.passable_cells()) {
    columns.push_back(tables.grid->index.column(cell));
    // Opening a mapped file does not read its index of cells.
    if (columns.back() >= tables.column_count())
      throw InputError({"database"}, "its index of cells is damaged");
  }
  return columns;
}

}  // namespace chase
