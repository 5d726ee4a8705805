#include <map>
#include <optional>
#include <span>

#include "cpd/graph/dimacs.h"
#include "cpd/grid/map_file.h"
#include "cpd/support/text.h"
#include "scenarios/python/binding.h"

namespace chase::python {
namespace {

using std::filesystem::path;

void set_costs(Map& map, const Array<double>& costs) {
  if (costs.ndim() != 2 || costs.shape(0) != map.height() || costs.shape(1) != map.width()) {
    throw py::value_error("costs must have the shape of passable");
  }
  for (const Cell cell : map.passable_cells()) map.set_cost(cell, costs.data()[map.index(cell)]);
}

Map make_map(const py::object& passable, const std::optional<Array<double>>& costs) {
  const py::array given = passable;
  // NumPy would take any character, even '@', for true.
  if (std::string_view("biuf").find(given.dtype().kind()) == std::string_view::npos) {
    throw py::type_error(concat("passable must be truth values, not ", py::str(given.dtype())));
  }
  if (given.ndim() != 2 || !Map::size_allowed(given.shape(1), given.shape(0))) {
    throw py::value_error(concat("a map cannot have the shape ", py::str(given.attr("shape"))));
  }
  const Array<bool> tiles = given;
  Map map = Map::from_tiles(coordinate(tiles.shape(1)), coordinate(tiles.shape(0)),
                            std::span(tiles.data(), tiles.size()), std::identity());
  if (costs) set_costs(map, *costs);
  return map;
}

// Read-only, since a write to the copy would change nothing.
py::array frozen(py::array array) {
  array.attr("setflags")("write"_a = false);
  return array;
}

template <class Number, class Value>
py::array per_cell(const Map& map, Value value) {
  Array<Number> array({map.height(), map.width()});
  Number* const out = array.mutable_data();
  for (std::size_t i = 0; i < map.cell_count(); ++i) out[i] = value(map.cell_at(i));
  return frozen(array);
}

py::array passable_cells(const Map& map) {
  const std::vector<Cell> cells = map.passable_cells();
  Array<std::int32_t> array({std::ssize(cells), py::ssize_t{2}});
  std::int32_t* out = array.mutable_data();
  for (const Cell cell : cells) {
    *out++ = cell.x;
    *out++ = cell.y;
  }
  return array;
}

Graph make_graph(std::size_t node_count, const py::object& rows) {
  const Array<std::int64_t> numbers = whole_rows(rows, 3, "arcs");
  const auto at = [table = numbers.unchecked<2>()](py::ssize_t row, py::ssize_t column) {
    const std::int64_t value = table(row, column);
    if (std::in_range<std::uint32_t>(value)) return static_cast<std::uint32_t>(value);
    throw py::value_error(concat("arc ", row, ": ", value, " is not from 0 to 2**32 - 1"));
  };
  std::vector<Arc> arcs(numbers.shape(0));
  for (py::ssize_t i = 0; i < numbers.shape(0); ++i) arcs[i] = {at(i, 0), at(i, 1), at(i, 2)};
  return {node_count, arcs};
}

py::array arcs_of(const Graph& graph) {
  Array<std::int64_t> array({std::ssize(graph.arcs()), py::ssize_t{3}});
  std::int64_t* out = array.mutable_data();
  for (const Arc& arc : graph.arcs()) {
    for (const std::uint32_t value : {arc.tail, arc.head, arc.cost}) *out++ = value;
  }
  return frozen(array);
}

void bind_map(py::module_& module) {
  py::class_<Map>(module, "Map", "A rectangle of cells. Its arrays are indexed [y, x].",
                  py::is_final())
      .def(py::init(&make_map), "passable"_a, "costs"_a = py::none())
      .def_property_readonly("width", &Map::width)
      .def_property_readonly("height", &Map::height)
      .def_property_readonly("passable",
                             [](const Map& map) {
                               return per_cell<bool>(map, [&](Cell c) { return map.passable(c); });
                             })
      .def_property_readonly("costs",
                             [](const Map& map) {
                               return per_cell<double>(
                                   map, [&](Cell c) { return map.cost_percent(c) / 100.0; });
                             })
      .def("cells", &passable_cells, "The passable cells, as rows of x and y.")
      .def("__deepcopy__", &itself, "memo"_a)
      .def(
          "__eq__", [](const Map& a, const Map& b) { return a == b; }, py::is_operator())
      .def("__repr__", [](const Map& map) {
        return concat("<chase.Map of ", map.width(), " x ", map.height(), " cells>");
      });
  module.def(
      "read_map",
      [](const path& file, const std::string& passable,
         const std::optional<std::map<char, double>>& terrain) {
        return read_map(file, {passable, terrain.value_or(std::map<char, double>())});
      },
      "path"_a, py::kw_only(), "passable"_a = "", "terrain"_a = py::none(),
      py::call_guard<py::gil_scoped_release>(), "Reads a movingai .map file.");
}

void bind_graph(py::module_& module) {
  py::class_<Graph>(module, "Graph", "A directed graph. An arc is a row of tail, head and cost.",
                    py::is_final())
      .def(py::init(&make_graph), "node_count"_a, "arcs"_a)
      .def_property_readonly("node_count", &Graph::node_count)
      .def_property_readonly("arcs", &arcs_of)
      .def(
          "__eq__", [](const Graph& a, const Graph& b) { return a == b; }, py::is_operator())
      .def("__repr__", [](const Graph& graph) {
        return concat("<chase.Graph of ", counted(graph.node_count(), "node"), " and ",
                      counted(graph.arcs().size(), "arc"), ">");
      });
  module.def(
      "read_dimacs", [](const path& file) { return read_dimacs(file); }, "path"_a,
      py::call_guard<py::gil_scoped_release>(), "Reads a .gr file. Its node 1 becomes node 0.");
}

}  // namespace

void bind_maps(py::module_& module) {
  bind_map(module);
  bind_graph(module);
}

}  // namespace chase::python
