#pragma once

#include "cpd/build/hierarchy.h"
#include "cpd/database/tables.h"

namespace chase {

/// The index for a database's map or graph, by its columns. Throws std::invalid_argument if the
/// graph has no small separators.
DistanceIndex label_distances(const Tables& tables, unsigned threads);

/// The same, where the graph is contracted already.
DistanceIndex label_distances(const Tables& tables, const MoveGraph& graph, const Layout& layout,
                              const AnyHierarchy& hierarchy);

}  // namespace chase
