#include "cpd/build/build.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "cpd/build/build_part.h"
#include "cpd/build/checkpoint.h"
#include "cpd/build/corner_ground.h"
#include "cpd/build/corner_sweep.h"
#include "cpd/build/distance_labels.h"
#include "cpd/build/row_source.h"
#include "cpd/grid/step_costs.h"
#include "cpd/support/parallel.h"

namespace chase {
namespace {

template <class Kind>
Kind build_whole(Tables input, const BuildOptions& options) {
  Part part = build_part(std::move(input), {}, options);
  return database_of<Kind>(join_blocks(std::move(part.frame), std::move(part.blocks)));
}

template <class Kind>
Kind indexed(const Kind& database, unsigned threads) {
  if (database.distance_index_bytes() > 0) return database;
  Tables tables = tables_of(database);
  tables.distances = label_distances(tables, threads);
  return database_of<Kind>(std::move(tables));
}

// The corners' rows take time for each pair of a corner and a cell, and save little where a path
// turns at every few steps. Their geometry takes memory for blocked cells too. This gives the
// number of corners, if they are worth it.
std::optional<std::size_t> corners_worth_rows(const Map& map) {
  constexpr std::size_t kMostCorners = 1 << 15;
  constexpr std::size_t kFewestNodesACorner = 8;
  constexpr std::size_t kMostCellsANode = 64;
  const std::size_t nodes = map.passable_cells().size();
  if (map.has_terrain() || map.cell_count() / kMostCellsANode > nodes) return std::nullopt;
  const std::size_t corners = count_corners(map);
  if (corners > std::min(kMostCorners, nodes / kFewestNodesACorner)) return std::nullopt;
  return corners;
}

// The cells' rows and then the corners', under one count of progress.
Database build_all(const Map& map, BuildOptions options, std::size_t corners) {
  const Progress progress = options.progress ? options.progress : [](std::size_t, std::size_t) {};
  const std::size_t extra = (corners + kCornerRowsAJob - 1) / kCornerRowsAJob;
  std::size_t blocks = 0;
  options.progress = [&](std::size_t done, std::size_t total) {
    blocks = total;
    progress(done, total + extra);
  };
  Tables tables =
      tables_of(build_whole<Database>({.grid = GridNodes{map, options.moves}}, options));
  // There may be more jobs than `extra`, since each is within one component.
  const auto report = [&](std::size_t done, std::size_t jobs) {
    if (done * extra / jobs > (done - 1) * extra / jobs)
      progress(blocks + done * extra / jobs, blocks + extra);
  };
  tables.corner_rows = sweep_corner_rows(tables, options.threads, report);
  return database_of<Database>(std::move(tables));
}

Database build_small(const Map& map, const BuildOptions& options) {
  if (map.has_terrain()) {
    throw std::invalid_argument(
        "with terrain costs a path may turn anywhere, so rows for the corners alone will not do");
  }
  Tables tables{.grid = GridNodes{map, checked(options.moves)}, .has_cell_rows = false};
  set_quick_columns(tables);
  tables.corner_rows = sweep_corner_rows(tables, options.threads, options.progress);
  const auto database = database_of<Database>(std::move(tables));
  return options.distance_index ? indexed(database, options.threads) : database;
}

}  // namespace

Part build_part(Tables input, Shard shard, const BuildOptions& options) {
  const RowSource source(std::move(input), options);
  Checkpoint checkpoint(source.frame(), options);
  Blocks blocks = checkpoint.load();
  std::vector<std::size_t> missing;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    // Dealt in turn, since the cost of a row varies from one part of a map to another.
    if (block % shard.count + 1 != shard.number) {
      blocks[block].reset();
    } else if (!blocks[block]) {
      missing.push_back(block);
    }
  }
  const auto make_block = [&](std::size_t i) {
    const std::size_t block = missing[i];
    checkpoint.add(block, blocks[block].emplace(source.rows(rows_of_block(source.frame(), block))));
  };
  parallel_for(missing.size(), options.threads, make_block, options.progress);
  Part part{source.frame(), std::move(blocks)};
  if (options.distance_index) part.frame.distances = source.distance_index();
  return part;
}

Database build_database(const Map& map, const BuildOptions& options) {
  if (options.rows == RowSet::corners) return build_small(map, options);
  if (options.rows == RowSet::all) {
    if (const auto corners = corners_worth_rows(map)) return build_all(map, options, *corners);
  }
  return build_whole<Database>({.grid = GridNodes{map, options.moves}}, options);
}

GraphDatabase build_database(const Graph& graph, const BuildOptions& options) {
  if (options.rows == RowSet::corners)
    throw std::invalid_argument("a graph has no corners to keep rows for");
  return build_whole<GraphDatabase>({.graph = GraphNodes{graph}}, options);
}

Database with_waypoints(const Database& database, unsigned threads, const Progress& progress) {
  if (tables_of(database).corner_rows || !corners_worth_rows(database.map())) return database;
  Tables tables = tables_of(database);
  tables.corner_rows = sweep_corner_rows(tables, threads, progress);
  return database_of<Database>(std::move(tables));
}

Database with_distance_index(const Database& database, unsigned threads) {
  return indexed(database, threads);
}

GraphDatabase with_distance_index(const GraphDatabase& database, unsigned threads) {
  return indexed(database, threads);
}

}  // namespace chase
