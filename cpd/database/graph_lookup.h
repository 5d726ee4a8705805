#pragma once

#include <cstdint>
#include <span>

#include "cpd/database/instruction_sets.h"
#include "cpd/database/row_search.h"
#include "cpd/database/tables.h"
#include "cpd/support/compiler.h"

namespace chase {

/// The steps of a walk read entries of the skip index that lie together. A lookup on its own goes
/// without, since it would wait for one more cache line.
enum class GraphQuery : std::uint8_t { single, walk };

/// The hot paths of a graph's database; the counterpart of GridLookup. The two ends of a lookup
/// must differ, and lie in one component.
template <class Isa, GraphQuery kKind>
class GraphLookup {
 public:
  explicit GraphLookup(const Tables& tables) : tables_(tables) {}

  Column column(NodeId node) const { return tables_.graph->columns[node]; }

  CHASE_INLINE Symbol symbol(Column source, Column target) const {
    const RowSearch<Isa> search(tables_.rows);
    Probe probe = search.start(source, target);
    if constexpr (kKind == GraphQuery::walk) tables_.skip_index.narrow(probe);
    return search.find_narrowed(probe);
  }

  /// Null if there is no path.
  CHASE_INLINE const Arc* first_arc(NodeId from, Column target) const {
    const std::span<const Arc> arcs = tables_.graph->graph.arcs_from(from);
    // So that the arcs arrive while the row is searched.
    for (const std::size_t half : {0, 1, 2}) CHASE_PREFETCH(arcs.data() + arcs.size() * half / 2);
    const Symbol found = symbol(column(from), target);
    return found == kNoPathOnGraph || found > arcs.size() ? nullptr : &arcs[found - 1];
  }

 private:
  const Tables& tables_;
};

/// As with_lookup(), for a graph.
template <GraphQuery kKind, class Query, class... Arguments>
CHASE_INLINE inline auto with_graph_lookup(const Tables& tables, Query query,
                                           Arguments... arguments) {
  if (tables.use_avx2) [[likely]]
    return Avx2::run(query, GraphLookup<Avx2, kKind>(tables), arguments...);
  return Portable::run(query, GraphLookup<Portable, kKind>(tables), arguments...);
}

}  // namespace chase
