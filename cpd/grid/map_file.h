#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cpd/grid/map.h"

// The movingai .map format; docs/formats.md has the rules.
namespace chase {

struct MapOptions {
  /// The passable characters exactly, with case. Empty means '.', 'G', 'S' and 'E' in either case.
  std::string passable{};

  /// Characters that are passable too, each with its cost. Case counts only beside `passable`.
  std::map<char, double> terrain{};
};

/// Throws InputError, with the line and the cause, for anything but a well-formed map.
Map read_map(const std::filesystem::path& path, const MapOptions& options = {});

/// The same for a file's bytes; `name` stands in the errors.
Map parse_map(std::string name, std::string bytes, const MapOptions& options = {});

/// The text of a map's file, with '.' and '@'.
std::string format_map(const Map& map);

}  // namespace chase
