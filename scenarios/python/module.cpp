#include <array>
#include <stdexcept>

#include "cpd/support/error.h"
#include "cpd/support/text.h"
#include "scenarios/python/binding.h"

namespace chase::python {
namespace {

// Never released: the interpreter is gone before static objects are destroyed.
std::array<py::handle, chase::detail::kMoveOffsets.size()> move_objects;
py::handle input_error;

void bind_moves(py::module_& module) {
  const py::object type = py::module_::import("enum").attr("IntEnum")(
      "Move", "NORTH EAST SOUTH WEST NORTH_EAST SOUTH_EAST SOUTH_WEST NORTH_WEST NONE",
      "start"_a = 0, "module"_a = "chase");
  type.doc() = "One step. North is up, toward row 0, and NONE stays.";
  module.attr("Move") = type;
  for (std::size_t i = 0; i < move_objects.size(); ++i) move_objects[i] = type(i).release();

  module.def("step", &step, "cell"_a, "move"_a, "Where a move leads.");
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  const auto raise = [](py::handle type, const std::exception& error) {
    PyErr_SetObject(type.ptr(), decoded(error.what()).ptr());
  };
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise(input_error, error);
  } catch (const IoError& error) {
    raise(PyExc_OSError, error);
  } catch (const std::filesystem::filesystem_error& error) {
    raise(PyExc_OSError, error);
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, error);
  }
}

void bind_errors(py::module_& module) {
  input_error = PyErr_NewExceptionWithDoc(
      "chase.InputError", "A file that is missing, malformed or at odds with another.",
      PyExc_ValueError, nullptr);
  module.attr("InputError") = input_error;
  py::register_local_exception_translator(translate);
}

}  // namespace

py::handle move_object(Move move) { return move_objects.at(static_cast<std::size_t>(move)); }

py::str decoded(std::string_view text) {
  PyObject* const result = PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text));
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(result);
}

py::array whole_rows(const py::object& rows, py::ssize_t width, std::string_view name) {
  py::array array = rows;
  if (array.ndim() == 1 && array.size() == 0)
    return Array<std::int32_t>(std::vector<py::ssize_t>{0, width});
  if (const char kind = array.dtype().kind(); kind != 'i' && kind != 'u') {
    throw py::type_error(concat(name, " must be whole numbers, not ", py::str(array.dtype())));
  }
  if (array.ndim() != 2 || array.shape(1) != width) {
    throw py::value_error(
        concat(name, " must have the shape (n, ", width, "), not ", py::str(array.attr("shape"))));
  }
  return array;
}

}  // namespace chase::python

PYBIND11_MODULE(_core, module) {
  using namespace chase::python;
  module.attr("__version__") = CHASE_VERSION;
  bind_errors(module);
  bind_moves(module);
  bind_maps(module);
  bind_databases(module);
  bind_router(module);
  bind_agents(module);
  bind_experiments(module);
  bind_environments(module);
  bind_scenes(module);
  bind_program(module);
}
