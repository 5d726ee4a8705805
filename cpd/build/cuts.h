#pragma once

#include "cpd/build/region.h"

// Ways to halve a region of two nodes or more. Neither side is ever empty.
namespace chase {

/// For maps: the row or column whose cut is sparsest, tidied so that each side hangs together.
Sides straight_cut(const Region& region);

/// For any graph: a sparse cut, found on ever coarser copies of the region. In a large region,
/// neither side has more than 70% of the nodes.
Sides multilevel_cut(const Region& region);

}  // namespace chase
