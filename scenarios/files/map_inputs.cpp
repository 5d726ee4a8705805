#include "scenarios/files/map_inputs.h"

#include "cpd/grid/map_file.h"
#include "cpd/grid/scenario_file.h"
#include "cpd/support/text.h"
#include "scenarios/files/file_kind.h"
#include "scenarios/options/common.h"

namespace chase::experiments {

Map load_map(const std::filesystem::path& path, const std::string& passable,
             const std::vector<std::string>& terrain) {
  expect_kind(path, FileKind::map);
  return read_map(path, {.passable = passable, .terrain = options::terrain_costs(terrain)});
}

Scenario load_scenario(const std::filesystem::path& path, const Map& map,
                       const std::string& map_path, const Observer& observer) {
  expect_kind(path, FileKind::scenario);
  Scenario scenario = read_scenario(path, map, map_path);
  for (const std::string& warning : scenario.warnings) observer.warning(warning);
  return scenario;
}

Cell passable_cell(const std::string& option, Cell cell, const Map& map) {
  if (map.passable(cell)) return cell;
  if (map.contains(cell)) throw options::OptionError(option, concat(cell, " is a blocked cell"));
  throw options::OptionError(
      option, concat(cell, " is outside the map, which is ", map.width(), " x ", map.height()));
}

}  // namespace chase::experiments
