#include <algorithm>
#include <nlohmann/json.hpp>

#include "cpd/build/shards.h"
#include "cpd/database/database_input.h"
#include "cpd/database/tables_file.h"
#include "cpd/grid/components.h"
#include "cpd/grid/grid_input.h"
#include "scenarios/cli/check_option.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/inputs.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"

namespace chase::cli {
namespace {

Json describe(const Map& map) {
  const Components components(map);
  return {{"kind", "map"},
          {"width", map.width()},
          {"height", map.height()},
          {"nodes", map.passable_cells().size()},
          {"components", components.count()},
          {"largest_component", components.largest().size()}};
}

Json describe(const Graph& graph) {
  return {{"kind", "graph"},
          {"nodes", graph.node_count()},
          {"arcs", graph.arcs().size()},
          {"coordinates", !graph.points().empty()}};
}

Json describe(const Scenario& scenario) {
  Json fields{{"kind", "scenario"}, {"map", scenario.map_name}};
  if (scenario.width != 0) fields.update({{"width", scenario.width}, {"height", scenario.height}});
  fields["instances"] = scenario.instances.size();
  fields["longest_cost"] = std::ranges::max(scenario.instances, {}, &Instance::cost).cost;
  return fields;
}

Json describe(const Container& file) {
  Tables tables = read_tables(file);
  Json fields{{"kind", "database"},
              {"format_version", file.version()},
              {"form", file.compressed() ? "compact" : "mapped"}};
  if (file.has(kBlocksTag)) fields["kind"] = "checkpoint";
  if (file.has(kShardTag)) {
    const auto shard = file.record<Shard>(kShardTag);
    fields.update({{"kind", "shard"}, {"shard", concat(shard.number, '/', shard.count)}});
  }
  if (fields["kind"] == "database") tables.make_skip_index();
  if (const auto& grid = tables.grid) {
    fields.update({{"source", "map"},
                   {"width", grid->map.width()},
                   {"height", grid->map.height()},
                   {"connectivity", static_cast<int>(grid->moves)},
                   {"terrain", grid->map.has_terrain()}});
  } else {
    fields.update({{"source", "graph"}, {"arcs", tables.graph->graph.arcs().size()}});
  }
  fields.update(
      {{"nodes", tables.column_count()},
       {"components", tables.component_ends.size()},
       {"runs", tables.rows.run_count()},
       {"file_bytes", file.size()},
       {"memory_bytes", tables.memory_bytes()},
       {"distance_index_bytes", tables.distances ? tables.distances->memory_bytes() : 0}});
  return fields;
}

Json describe_file(const CommandLine& line, const std::string& path) {
  Input input = Input::open(path);
  expect_kind(input, {FileKind::map, FileKind::scenario, FileKind::graph, FileKind::database});
  const FileKind kind = kind_of(input);
  if (kind == FileKind::database)
    return describe(open_container(std::move(input), !line.has("no-check")));
  if (kind == FileKind::scenario) return describe(parse_scenario(std::move(input)));
  return std::visit([](const auto& source) { return describe(source); },
                    read_source(line, std::move(input)));
}

}  // namespace

ExitCode info_command(const Words& words) {
  const auto line =
      CommandLine::parse({"info",
                          {"FILE"},
                          "Describes a map, a scenario, a DIMACS graph, a database or a shard.",
                          "chase info maps/rooms.map",
                          with_source_options({no_check_option(), json_option()})},
                         words);
  if (line) print_fields(describe_file(*line, line->operand(0)), line->has("json"));
  return ExitCode::done;
}

}  // namespace chase::cli
