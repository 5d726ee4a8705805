#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "cpd/database/database_base.h"
#include "cpd/database/path.h"
#include "cpd/graph/graph.h"

namespace chase {

/// The compressed path database of a weighted, directed graph; the counterpart of Database.
class GraphDatabase : public DatabaseBase {
 public:
  /// The first arc of a shortest path. None if the nodes are equal, if either is not in the graph,
  /// or if no path exists.
  std::optional<Arc> first_move(NodeId from, NodeId to) const noexcept {
    // Inline, since GCC returns an optional through the stack, which stalls the next lookup.
    const Arc* const arc = first_arc(from, to);
    return arc != nullptr ? std::optional(*arc) : std::nullopt;
  }

  /// Whether a path exists. A node reaches itself.
  bool reachable(NodeId from, NodeId to) const noexcept;

  /// The nodes of a shortest path, both ends included, found as they are read; empty if there is
  /// none. It must not outlive the database and all its copies.
  GraphPath path(NodeId from, NodeId to) const& noexcept;
  GraphPath path(NodeId from, NodeId to) const&& = delete;

  /// The cost of a shortest path: from the distance index if there is one, else by walking.
  std::optional<std::uint64_t> distance(NodeId from, NodeId to) const noexcept;

  const Graph& graph() const noexcept;

 private:
  friend struct detail::TablesAccess;

  explicit GraphDatabase(std::shared_ptr<const detail::Tables> tables)
      : DatabaseBase(std::move(tables)) {}

  const Arc* first_arc(NodeId from, NodeId to) const noexcept;
};

}  // namespace chase
