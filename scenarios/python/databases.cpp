#include <algorithm>
#include <array>
#include <optional>
#include <variant>

#include "cpd/build/build.h"
#include "cpd/database/database_writer.h"
#include "cpd/grid/sight.h"
#include "cpd/support/text.h"
#include "scenarios/python/batches.h"
#include "scenarios/python/binding.h"

namespace chase::python {
namespace {

using std::filesystem::path;

constexpr std::array<std::string_view, 3> kRowSetNames{"all", "cells", "corners"};

RowSet row_set_named(const std::string& name) {
  const auto* const found = std::ranges::find(kRowSetNames, name);
  if (found == kRowSetNames.end())
    throw std::invalid_argument(
        unknown_name("set of rows", name, {kRowSetNames.begin(), kRowSetNames.end()}));
  return static_cast<RowSet>(found - kRowSetNames.begin());
}

template <class Range>
py::list as_list(const Range& range) {
  py::list list;
  for (const auto item : range) list.append(item);
  return list;
}

void save(const DatabaseBase& database, const path& file, const std::string& form) {
  if (form != "compact" && form != "mapped") {
    throw std::invalid_argument(unknown_name("form", form, {"compact", "mapped"}));
  }
  write_database(database, file, {.form = form == "mapped" ? FileForm::mapped : FileForm::compact});
}

std::string database_repr(const py::object& self) {
  return concat("<chase.", py::str(py::type::of(self).attr("__name__")), " of ",
                counted(self.cast<const DatabaseBase&>().node_count(), "node"), ">");
}

void bind_database_base(py::module_& module) {
  py::class_<DatabaseBase>(module, "_DatabaseBase")
      .def_property_readonly("node_count", &DatabaseBase::node_count)
      .def_property_readonly("run_count", &DatabaseBase::run_count)
      .def_property_readonly("memory_bytes", &DatabaseBase::memory_bytes)
      .def_property_readonly("waypoint_bytes", &DatabaseBase::waypoint_bytes)
      .def_property_readonly("distance_index_bytes", &DatabaseBase::distance_index_bytes)
      .def("save", &save, "path"_a, py::kw_only(), "form"_a = "compact",
           py::call_guard<py::gil_scoped_release>(),
           "Writes a .cpd file atomically, in the compact or the mapped form.")
      .def("__deepcopy__", &itself, "memo"_a)
      .def("__repr__", &database_repr);
}

template <class Kind>
auto database_class(py::module_& module, const char* name, const char* summary) {
  return py::class_<Kind, DatabaseBase>(module, name, summary, py::is_final())
      .def(
          "with_distance_index", [](const Kind& self) { return with_distance_index(self); },
          py::call_guard<py::gil_scoped_release>(),
          "The same database, whose distances need no walk.");
}

void bind_map_database(py::module_& module) {
  database_class<Database>(module, "Database", "The first moves between all cells of a map.")
      .def_property_readonly("map", &Database::map)
      .def_property_readonly("moves",
                             [](const Database& self) { return static_cast<int>(self.moves()); })
      .def_property_readonly(
          "rows",
          [](const Database& self) { return kRowSetNames[static_cast<std::size_t>(self.rows())]; })
      .def(
          "with_waypoints",
          [](const Database& self) {
            return released([&] {
              Interrupts interrupts;
              return with_waypoints(self, 0, interrupts.progress({}));
            });
          },
          "The same database with the corners' rows too, which make paths faster.")
      .def("first_move", &Database::first_move, "start"_a, "goal"_a,
           "Move.NONE if the cells are equal or there is no path.")
      .def("reachable", &Database::reachable, "start"_a, "goal"_a)
      .def("distance", &Database::distance, "start"_a, "goal"_a, "None if there is no path.")
      .def(
          "path",
          [](const Database& self, Cell from, Cell to) { return as_list(self.path(from, to)); },
          "start"_a, "goal"_a, "The cells of a shortest path with both ends, or none.")
      .def(
          "waypoints",
          [](const Database& self, Cell from, Cell to) {
            return as_list(self.waypoints(from, to));
          },
          "start"_a, "goal"_a, "The ends of that path and the cells at which it turns.")
      .def("first_moves", &moves_on_map, "pairs"_a, "A move for each row of x, y, x and y.")
      .def("distances", &distances_on_map, "pairs"_a,
           "A distance for each row of x, y, x and y; inf without a path.");
}

void bind_graph_database(py::module_& module) {
  using Self = const GraphDatabase&;
  using Node = std::int64_t;
  database_class<GraphDatabase>(module, "GraphDatabase",
                                "The first moves between all nodes of a graph.")
      .def_property_readonly("graph", &GraphDatabase::graph)
      .def(
          "first_move",
          [](Self self, Node a, Node b) { return next_node(self, node_id(a), node_id(b)); },
          "start"_a, "goal"_a, "The next node; None if the nodes are equal or there is no path.")
      .def(
          "reachable",
          [](Self self, Node a, Node b) { return self.reachable(node_id(a), node_id(b)); },
          "start"_a, "goal"_a)
      .def(
          "distance",
          [](Self self, Node a, Node b) { return self.distance(node_id(a), node_id(b)); },
          "start"_a, "goal"_a, "None if there is no path.")
      .def(
          "path",
          [](Self self, Node a, Node b) { return as_list(self.path(node_id(a), node_id(b))); },
          "start"_a, "goal"_a, "The nodes of a shortest path with both ends, or none.")
      .def("first_moves", &moves_on_graph, "pairs"_a,
           "The next node for each row of two nodes; -1 if there is none.")
      .def("distances", &distances_on_graph, "pairs"_a,
           "A distance for each row of two nodes; -1 without a path.");
}

using Threads = std::optional<std::int64_t>;

// As --threads, so that every call takes the same values.
unsigned thread_count(Threads threads) {
  constexpr std::int64_t kMost = 1024;
  if (threads && (*threads < 1 || *threads > kMost)) {
    throw py::value_error(concat("threads must be from 1 to ", kMost, ", or None for one a core"));
  }
  return static_cast<unsigned>(threads.value_or(0));
}

template <class Input>
auto build(const Input& input, BuildOptions options, Threads threads, const Progress& progress) {
  options.threads = thread_count(threads);
  return released([&] {
    Interrupts interrupts;
    options.progress = interrupts.progress(progress);
    return build_database(input, options);
  });
}

void bind_builders(py::module_& module) {
  module.def(
      "build_database",
      [](const Map& map, int moves, const std::string& rows, Threads threads,
         const Progress& progress) {
        if (moves != 4 && moves != 8) throw py::value_error("moves must be 4 or 8");
        return build(map, {.moves = static_cast<Moves>(moves), .rows = row_set_named(rows)},
                     threads, progress);
      },
      "map"_a, py::kw_only(), "moves"_a = 4, "rows"_a = "all", "threads"_a = py::none(),
      "progress"_a = py::none(),
      "Builds a map's database. By default it takes a thread for each core.");
  module.def(
      "build_database",
      [](const Graph& graph, Threads threads, const Progress& progress) {
        return build(graph, {}, threads, progress);
      },
      "graph"_a, py::kw_only(), "threads"_a = py::none(), "progress"_a = py::none(),
      "Builds a graph's database.");
}

void bind_sight(py::module_& module) {
  module.def("line_of_sight", &line_of_sight, "map"_a, "start"_a, "goal"_a,
             "Whether the line between the middles of two cells touches no blocked cell.");
  module.def(
      "smooth_path",
      [](const Map& map, const std::vector<Cell>& cells) { return smooth_path(map, cells); },
      "map"_a, "path"_a, "A path or its waypoints pulled taut, with lines at any angle.");
}

// From the bytes of a file, or from its name.
template <class Kind>
void bind_reader(py::module_& module, const char* name,
                 Kind (*read)(const path&, const ReadOptions&),
                 Kind (*parse)(const std::string&, std::string_view)) {
  module.def(
      name,
      [read, parse](const std::variant<py::bytes, path>& source, bool check_all) {
        if (const auto* file = std::get_if<path>(&source)) {
          return released([&] { return read(*file, {.check_all = check_all}); });
        }
        const auto bytes = static_cast<std::string_view>(std::get<py::bytes>(source));
        return released([&] { return parse("<bytes>", bytes); });
      },
      "source"_a, py::kw_only(), "check_all"_a = true,
      "Opens a .cpd file, given its path or its bytes. With check_all=False the rows of a mapped "
      "file are not read, so damage to them can give wrong answers.");
}

}  // namespace

void bind_databases(py::module_& module) {
  bind_database_base(module);
  bind_map_database(module);
  shorten_first_moves(module.attr("Database"));
  bind_graph_database(module);
  bind_builders(module);
  bind_sight(module);
  bind_reader<Database>(module, "read_database", read_database, parse_database);
  bind_reader<GraphDatabase>(module, "read_graph_database", read_graph_database,
                             parse_graph_database);
}

}  // namespace chase::python
