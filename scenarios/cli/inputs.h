#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "cpd/graph/graph.h"
#include "cpd/grid/map.h"
#include "cpd/support/input_file.h"
#include "scenarios/cli/command_line.h"

// For the sub-commands that take more than one kind of file.
namespace chase::cli {

enum class FileKind : std::uint8_t { map, scenario, graph, database };

/// By the file's content, or failing that by its name, so that the right reader words the error.
/// Throws InputError for a trace, which has no reader among these.
FileKind kind_of(const Input& input);

/// `options`, then those for reading a map or a graph.
std::vector<Option> with_source_options(std::vector<Option> options);

/// Refuses the options that are for the other kind.
std::variant<Map, Graph> read_source(const CommandLine& line, Input input);

}  // namespace chase::cli
