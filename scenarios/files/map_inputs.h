#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cpd/grid/map.h"
#include "cpd/grid/scenario.h"
#include "scenarios/observer.h"

// A map, and what a user gives with it. A file of another kind is named as such.
namespace chase::experiments {

Map load_map(const std::filesystem::path& path, const std::string& passable,
             const std::vector<std::string>& terrain = {});

Scenario load_scenario(const std::filesystem::path& path, const Map& map,
                       const std::string& map_path, const Observer& observer);

/// Blames the option for a cell that is blocked or outside the map.
Cell passable_cell(const std::string& option, Cell cell, const Map& map);

}  // namespace chase::experiments
