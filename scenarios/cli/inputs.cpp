#include "scenarios/cli/inputs.h"

#include <cmath>
#include <utility>

#include "cpd/database/container.h"
#include "cpd/graph/dimacs_input.h"
#include "cpd/grid/grid_input.h"
#include "cpd/support/line_reader.h"
#include "scenarios/cli/map_arguments.h"

namespace chase::cli {
namespace {

std::string first_word(std::string_view bytes) {
  try {
    LineReader reader({"", std::string(bytes)}, {});
    return lower_case(words(reader.next().value_or("?")).front());
  } catch (const InputError&) {
    return "?";
  }
}

std::map<char, double> terrain_argument(const CommandLine& line) {
  std::map<char, double> terrain;
  if (!line.has("terrain")) return terrain;
  for (const std::string& item : line.list("terrain")) {
    const auto cost =
        item.size() > 2 && item[1] == '=' ? parse_number<double>(item.substr(2)) : std::nullopt;
    if (!cost)
      CommandLine::reject("terrain",
                          "expected CHARACTER=COST, such as S=3, but found " + quote(item));
    if (std::abs(*cost * 100 - std::round(*cost * 100)) > 1e-6) {
      CommandLine::reject("terrain", "a cost may have two decimals at most: " + quote(item));
    }
    if (!terrain.emplace(item[0], *cost).second)
      CommandLine::reject("terrain", quote(item.substr(0, 1)) + " has two costs");
  }
  return terrain;
}

}  // namespace

FileKind kind_of(const Input& input) {
  const std::string_view bytes = input.head();
  if (bytes.starts_with(kMagic)) return FileKind::database;
  const std::string word = first_word(bytes);
  if (word == "type") return FileKind::map;
  if (word == "c" || word == "p") return FileKind::graph;
  const std::string name = lower_case(input.name());
  if (name.ends_with(".scen.gz")) return FileKind::scenario;
  if (name.ends_with(".cpd.gz")) return FileKind::database;
  if (name.ends_with(".map") || name.ends_with(".map.gz")) return FileKind::map;
  if (name.ends_with(".cpd")) return FileKind::database;
  if (name.ends_with(".scen") || word == "version" || parse_number<unsigned>(word))
    return FileKind::scenario;
  return name.ends_with(".gr") || bytes.starts_with("\x1f\x8b") ? FileKind::graph : FileKind::map;
}

std::vector<Option> with_source_options(std::vector<Option> options) {
  options = with_map_options(std::move(options));
  options.push_back(
      {"terrain", "C=COST,...", "more passable characters with their costs, such as S=3,T=2.5"});
  options.push_back({"co", "FILE", "a DIMACS graph's coordinates"});
  return options;
}

std::variant<Map, Graph> read_source(const CommandLine& line, Input input) {
  expect_kind(input, {FileKind::map, FileKind::graph});
  if (kind_of(input) != FileKind::graph) {
    if (line.has("co")) CommandLine::reject("co", "it is for a DIMACS graph, not for a map");
    moves_argument(line);
    MapOptions options = map_options(line);
    options.terrain = terrain_argument(line);
    return parse_map(std::move(input), options);
  }
  for (const std::string option : {"moves", "passable", "terrain"}) {
    if (line.has(option)) CommandLine::reject(option, "it is for a map, not for a DIMACS graph");
  }
  return parse_dimacs(std::move(input), line.text_or_empty("co"));
}

}  // namespace chase::cli
