#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "cpd/graph/graph.h"
#include "cpd/grid/map.h"
#include "cpd/support/input_file.h"
#include "scenarios/cli/commands.h"

namespace chase::cli {

/// For the sub-commands that take a map or a graph.
struct SourceOptions {
  options::Table table();

  /// Refuses the options that are for the other kind.
  std::variant<Map, Graph> read(Input input, const options::Table& given) const;

  std::optional<Moves> moves;
  std::string passable;
  Words terrain;
  std::filesystem::path co;
};

/// For the sub-commands that only look into a database.
options::Option no_check_option(bool& field);

}  // namespace chase::cli
