#include "scenarios/cli/map_arguments.h"

#include "cpd/grid/scenario_file.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/progress_bar.h"
#include "scenarios/experiments/file_kind.h"

namespace chase::cli {

std::vector<Option> with_map_options(std::vector<Option> options) {
  options.push_back({"moves", "4|8", "4 straight moves, or 8 with diagonals", "4"});
  options.push_back(
      {"passable", "CHARS", "the passable characters exactly (default: .GSE in either case)"});
  return options;
}

Option json_option() { return {"json", "", "print one JSON object"}; }

Option threads_option() { return {"threads", "N", "threads to use (default: one a core)"}; }

Moves moves_argument(const CommandLine& line) {
  return line.choice<Moves>("moves", {{"4", Moves::four}, {"8", Moves::eight}});
}

unsigned threads_argument(const CommandLine& line) {
  constexpr unsigned kMostThreads = 1024;
  return line.has("threads") ? static_cast<unsigned>(line.count("threads", 1, kMostThreads)) : 0;
}

MapOptions map_options(const CommandLine& line) {
  return {.passable = line.text_or_empty("passable")};
}

Map load_map(const CommandLine& line, const std::string& path) {
  expect_kind(path, experiments::FileKind::map);
  return read_map(path, map_options(line));
}

Cell passable_cell(const CommandLine& line, const std::string& option, const Map& map) {
  const Cell cell = line.cell(option);
  if (map.passable(cell)) return cell;
  if (map.contains(cell)) CommandLine::reject(option, concat(cell, " is a blocked cell"));
  CommandLine::reject(
      option, concat(cell, " is outside the map, which is ", map.width(), " x ", map.height()));
}

Scenario load_scenario(const std::string& path, const Map& map, const std::string& map_path) {
  expect_kind(path, experiments::FileKind::scenario);
  Scenario scenario = read_scenario(path, map, map_path);
  for (const std::string& warning : scenario.warnings) warn(warning);
  return scenario;
}

Database build_with_progress(const CommandLine& line, const Map& map) {
  ProgressBar bar("building");
  return build_database(map, {.moves = moves_argument(line),
                              .threads = threads_argument(line),
                              .progress = bar.callback()});
}

}  // namespace chase::cli
