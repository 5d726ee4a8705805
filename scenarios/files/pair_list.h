#pragma once

#include <cstddef>
#include <vector>

#include "cpd/graph/graph.h"
#include "cpd/grid/cell.h"
#include "cpd/support/input_file.h"

// The lists of `chase query --pairs`; docs/formats.md has the rules. Both throw InputError.
namespace chase::experiments {

template <class Place>
struct ListedPair {
  Place from;
  Place to;
  std::size_t line;
};

std::vector<ListedPair<Cell>> parse_cell_pairs(Input input);

/// Nodes count from 1 in the list, and from 0 here.
std::vector<ListedPair<NodeId>> parse_node_pairs(Input input);

}  // namespace chase::experiments
