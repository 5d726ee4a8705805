#pragma once

#include <string>
#include <vector>

#include "cpd/build/build.h"
#include "cpd/grid/map_file.h"
#include "cpd/grid/scenario.h"
#include "scenarios/cli/command_line.h"
#include "scenarios/cli/output_files.h"

// The options and files that several sub-commands share.
namespace chase::cli {

/// `options`, then --moves and --passable.
std::vector<Option> with_map_options(std::vector<Option> options);

Option json_option();
Option threads_option();

Moves moves_argument(const CommandLine& line);
unsigned threads_argument(const CommandLine& line);
MapOptions map_options(const CommandLine& line);
Map load_map(const CommandLine& line, const std::string& path);
Cell passable_cell(const CommandLine& line, const std::string& option, const Map& map);

/// Reads a scenario for a map, and shows its warnings.
Scenario load_scenario(const std::string& path, const Map& map, const std::string& map_path);

/// Builds with a progress bar, and with --moves and --threads.
Database build_with_progress(const CommandLine& line, const Map& map);

}  // namespace chase::cli
