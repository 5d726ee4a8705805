#include <variant>

#include "cpd/c/boundary.h"
#include "cpd/support/platform.h"

using namespace chase;
using namespace chase::c;

namespace {

template <class Kind>
const Kind& as(const chase_database* database) {
  if (const Kind* wanted = std::get_if<Kind>(&required(database, "database").value)) return *wanted;
  throw std::invalid_argument(std::is_same_v<Kind, Database>
                                  ? "this is the database of a graph, not of a map"
                                  : "this is the database of a map, not of a graph");
}

}  // namespace

chase_status chase_database_read(const char* file, chase_database** database) {
  return hand_over(database, "database",
                   [&] { return read_any_database(platform::path_of(&required(file, "file"))); });
}

chase_status chase_database_parse(const void* bytes, size_t size, chase_database** database) {
  return hand_over(database, "database",
                   [&] { return parse_any_database("database", bytes_of(bytes, size)); });
}

chase_status chase_database_view(const void* bytes, size_t size, chase_database** database) {
  return hand_over(database, "database",
                   [&] { return view_any_database("database", bytes_of(bytes, size)); });
}

void chase_database_free(chase_database* database) { delete database; }

chase_status chase_database_info(const chase_database* database, uint32_t* node_count,
                                 int32_t* moves) {
  return guarded([&] {
    required(node_count, "node_count") = static_cast<uint32_t>(either_kind(database).node_count());
    const auto* const of_map = std::get_if<Database>(&database->value);
    required(moves, "moves") = of_map != nullptr ? static_cast<int32_t>(of_map->moves()) : 0;
  });
}

chase_status chase_database_map(const chase_database* database, chase_map** map) {
  return hand_over(map, "map", [&] { return as<Database>(database).map(); });
}

chase_status chase_database_first_move(const chase_database* database, chase_cell from,
                                       chase_cell to, chase_move* move) {
  return guarded([&] {
    required(move, "move") =
        static_cast<chase_move>(as<Database>(database).first_move(cell_of(from), cell_of(to)));
  });
}

chase_status chase_database_first_moves(const chase_database* database, const chase_pair* pairs,
                                        size_t count, chase_move* moves) {
  return guarded([&] {
    as<Database>(database).first_moves(array_of<const CellPair>(pairs, count, "pairs"),
                                       array_of<Move>(moves, count, "moves"));
  });
}

chase_status chase_database_path(const chase_database* database, chase_cell from, chase_cell to,
                                 chase_cell* cells, size_t capacity, size_t* count) {
  return copy_path<Cell>(cells, "cells", capacity, count,
                         [&] { return as<Database>(database).path(cell_of(from), cell_of(to)); });
}

chase_status chase_database_waypoints(const chase_database* database, chase_cell from,
                                      chase_cell to, chase_cell* cells, size_t capacity,
                                      size_t* count) {
  return copy_path<Cell>(cells, "cells", capacity, count, [&] {
    return as<Database>(database).waypoints(cell_of(from), cell_of(to));
  });
}

chase_status chase_database_distance(const chase_database* database, chase_cell from, chase_cell to,
                                     double* distance) {
  return guarded([&] {
    required(distance, "distance") =
        as<Database>(database).distance(cell_of(from), cell_of(to)).value_or(kInfinity);
  });
}

chase_status chase_graph_first_arc(const chase_database* database, uint32_t from, uint32_t to,
                                   chase_arc* arc) {
  return guarded([&] {
    const Arc found = as<GraphDatabase>(database).first_move(from, to).value_or(
        Arc{CHASE_NO_NODE, CHASE_NO_NODE, 0});
    required(arc, "arc") = {found.tail, found.head, found.cost};
  });
}

chase_status chase_graph_path(const chase_database* database, uint32_t from, uint32_t to,
                              uint32_t* nodes, size_t capacity, size_t* count) {
  return copy_path<NodeId>(nodes, "nodes", capacity, count,
                           [&] { return as<GraphDatabase>(database).path(from, to); });
}

chase_status chase_graph_distance(const chase_database* database, uint32_t from, uint32_t to,
                                  uint64_t* distance) {
  return guarded([&] {
    required(distance, "distance") =
        as<GraphDatabase>(database).distance(from, to).value_or(CHASE_NO_DISTANCE);
  });
}
