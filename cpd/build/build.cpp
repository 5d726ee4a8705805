#include "cpd/build/build.h"

#include <utility>

#include "cpd/build/build_part.h"
#include "cpd/build/checkpoint.h"
#include "cpd/build/distance_labels.h"
#include "cpd/build/row_source.h"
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
  return build_whole<Database>({.grid = GridNodes{map, options.moves}}, options);
}

GraphDatabase build_database(const Graph& graph, const BuildOptions& options) {
  return build_whole<GraphDatabase>({.graph = GraphNodes{graph}}, options);
}

Database with_distance_index(const Database& database, unsigned threads) {
  return indexed(database, threads);
}

GraphDatabase with_distance_index(const GraphDatabase& database, unsigned threads) {
  return indexed(database, threads);
}

}  // namespace chase
