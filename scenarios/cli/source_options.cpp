#include "scenarios/cli/source_options.h"

#include <utility>

#include "cpd/graph/dimacs_input.h"
#include "cpd/grid/grid_input.h"
#include "scenarios/files/file_kind.h"

namespace chase::cli {

options::Table SourceOptions::table() {
  using namespace options;
  return map_options(moves, passable) +
         Table{terrain_option(terrain), file("co", co, "a DIMACS graph's coordinates")};
}

std::variant<Map, Graph> SourceOptions::read(Input input, const options::Table& given) const {
  using experiments::FileKind;
  experiments::expect_kind(input, {FileKind::map, FileKind::graph});
  if (experiments::likely_kind(input) != FileKind::graph) {
    refuse(given, {"co"}, "it is for a DIMACS graph, not for a map");
    return parse_map(std::move(input),
                     {.passable = passable, .terrain = options::terrain_costs(terrain)});
  }
  refuse(given, {"moves", "passable", "terrain"}, "it is for a map, not for a DIMACS graph");
  return parse_dimacs(std::move(input), co);
}

options::Option no_check_option(bool& field) {
  return options::flag("no-check", field,
                       "skip a mapped database's checksums; damage may then give wrong answers");
}

}  // namespace chase::cli
