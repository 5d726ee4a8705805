#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "cpd/database/database.h"
#include "cpd/database/graph_database.h"
#include "scenarios/python/binding.h"

// Queries for each row of an array, without the GIL.
namespace chase::python {

/// A number that is too large stays outside every graph.
inline NodeId node_id(std::int64_t value) {
  return std::in_range<NodeId>(value) ? static_cast<NodeId>(value) : ~NodeId{0};
}

inline std::optional<NodeId> next_node(const GraphDatabase& database, NodeId from, NodeId to) {
  const std::optional<Arc> arc = database.first_move(from, to);
  return arc ? std::optional(arc->head) : std::nullopt;
}

Array<std::uint8_t> moves_on_map(const Database& database, const py::object& pairs);
Array<double> distances_on_map(const Database& database, const py::object& pairs);
Array<std::int64_t> moves_on_graph(const GraphDatabase& database, const py::object& pairs);
Array<std::int64_t> distances_on_graph(const GraphDatabase& database, const py::object& pairs);

/// Makes Database.first_moves, once bound, a plain method of CPython. Lookups are so quick that
/// pybind11's general dispatch shows in a batch of a thousand.
void shorten_first_moves(const py::object& type);

}  // namespace chase::python
