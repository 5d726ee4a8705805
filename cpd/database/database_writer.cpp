#include "cpd/database/database_writer.h"

#include "cpd/database/corner_rows.h"
#include "cpd/database/distance_index_file.h"
#include "cpd/database/packed_rows.h"
#include "cpd/database/tables_file.h"
#include "cpd/support/permutation.h"
#include "cpd/support/varint.h"

namespace chase {
namespace {

using Sections = std::vector<Section>;

Section order_section(const std::vector<std::uint32_t>& keys) {
  std::string bytes;
  for (std::int64_t last = 0; const std::int64_t key : keys) {
    append_varint(zigzag(key - last), bytes);
    last = key;
  }
  return {"ORDR", SharedArray<char>(std::move(bytes))};
}

Section packed_section(std::string_view tag, const Rows& rows) {
  constexpr std::uint32_t kRunsAPiece = 1 << 18;
  std::vector<Column> starts{0};
  for (Column row = 1; row < rows.row_count(); ++row) {
    if (rows.runs_before(row) - rows.runs_before(starts.back()) >= kRunsAPiece)
      starts.push_back(row);
  }
  starts.push_back(rows.row_count());
  return {tag, starts.size() - 1, [rows, starts](std::size_t i) {
            return pack_rows(rows, {starts[i], starts[i + 1]});
          }};
}

void add_rows(const Rows& rows, const RowTags& tags, bool compact, Sections& sections) {
  if (compact) {
    sections.push_back(packed_section(tags.packed, rows));
  } else {
    sections.insert(
        sections.end(),
        {{tags.first_heads, rows.first_head}, {tags.heads, rows.heads}, {tags.tails, rows.tails}});
  }
}

void add_grid(const GridNodes& grid, bool compact, Sections& sections) {
  const Map& map = grid.map;
  sections.emplace_back("GRID", std::vector<GridRecord>{{map.width(), map.height(),
                                                         static_cast<std::uint32_t>(grid.moves)}});
  const std::vector<Cell> cells = map.passable_cells();
  std::vector<std::uint8_t> open((map.cell_count() + 7) / 8);
  for (const Cell cell : cells)
    open[map.index(cell) / 8] |= static_cast<std::uint8_t>(1 << map.index(cell) % 8);
  sections.emplace_back("OPEN", std::move(open));
  if (map.has_terrain()) {
    std::vector<std::uint16_t> percent(map.cell_count());
    for (std::size_t i = 0; i < percent.size(); ++i)
      percent[i] = static_cast<std::uint16_t>(map.cost_percent(map.cell_at(i)));
    sections.emplace_back("COST", std::move(percent));
  }
  if (compact) {
    std::vector<std::uint32_t> keys(cells.size());
    for (const Cell cell : cells)
      keys.at(grid.index.column(cell)) = static_cast<std::uint32_t>(map.index(cell));
    sections.push_back(order_section(keys));
  } else {
    sections.emplace_back("STRP", grid.index.page_starts());
    sections.emplace_back("PAGE", grid.index.pages());
  }
}

void add_graph(const GraphNodes& nodes, bool compact, Sections& sections) {
  const Graph& graph = nodes.graph;
  sections.emplace_back("ARCS", std::vector(graph.arcs().begin(), graph.arcs().end()));
  if (!graph.points().empty())
    sections.emplace_back("XYXY", std::vector(graph.points().begin(), graph.points().end()));
  sections.push_back(compact ? order_section(inverse(nodes.columns))
                             : Section("COLS", nodes.columns));
}

// A reader of version 1 passes over the corners' rows, but cannot do without the cells', and would
// lose the distance index.
std::uint32_t lowest_version(const Tables& tables) {
  return tables.has_cell_rows && !tables.distances ? 1 : 2;
}

}  // namespace

Sections sections_of(const Tables& tables, bool compact) {
  Sections sections{{"COMP", tables.component_ends}};
  if (tables.grid) add_grid(*tables.grid, compact, sections);
  if (tables.graph) add_graph(*tables.graph, compact, sections);
  if (tables.has_cell_rows) add_rows(tables.rows, kCellRowTags, compact, sections);
  if (tables.corner_rows) add_rows(tables.corner_rows->rows, kCornerRowTags, compact, sections);
  if (tables.distances) add_distance_index(*tables.distances, sections);
  return sections;
}

std::uint64_t write_database(const DatabaseBase& database, const std::filesystem::path& path,
                             const WriteOptions& options) {
  const bool compact = options.form == FileForm::compact;
  const Tables& tables = tables_of(database);
  return write_container(path, sections_of(tables, compact), compact, options.threads,
                         lowest_version(tables));
}

std::string database_bytes(const DatabaseBase& database, const WriteOptions& options) {
  const bool compact = options.form == FileForm::compact;
  const Tables& tables = tables_of(database);
  return format_container(sections_of(tables, compact), compact, options.threads,
                          lowest_version(tables));
}

}  // namespace chase
