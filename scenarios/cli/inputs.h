#pragma once

#include <variant>
#include <vector>

#include "cpd/graph/graph.h"
#include "cpd/grid/map.h"
#include "cpd/support/input_file.h"
#include "scenarios/cli/command_line.h"
#include "scenarios/experiments/file_kind.h"

// For the sub-commands that take more than one kind of file.
namespace chase::cli {

using experiments::expect_kind;
using experiments::FileKind;

/// A map, a scenario, a graph or a database: by the file's content, or failing that by its name, so
/// that the right reader words the error.
FileKind kind_of(const Input& input);

/// `options`, then those for reading a map or a graph.
std::vector<Option> with_source_options(std::vector<Option> options);

/// Refuses the options that are for the other kind.
std::variant<Map, Graph> read_source(const CommandLine& line, Input input);

}  // namespace chase::cli
