#pragma once

#include <filesystem>
#include <vector>

#include "cpd/graph/graph.h"
#include "cpd/support/input_file.h"

// The readers behind dimacs.h, for an input that is open already.
namespace chase {

Graph parse_dimacs(Input input, const std::filesystem::path& coordinates);
std::vector<Point> parse_coordinates(Input input, std::size_t node_count);

}  // namespace chase
