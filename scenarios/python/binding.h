#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <string_view>
#include <thread>

#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "cpd/grid/moves.h"
#include "cpd/support/progress.h"
#include "scenarios/observer.h"
#include "scenarios/options/option.h"

// What the parts of the module chase._core share. chase/_core.pyi has its types.
namespace chase::python {

namespace py = pybind11;
using py::literals::operator""_a;

void bind_maps(py::module_& module);
void bind_databases(py::module_& module);
void bind_router(py::module_& module);
void bind_agents(py::module_& module);
void bind_experiments(py::module_& module);
void bind_environments(py::module_& module);
void bind_scenes(py::module_& module);
void bind_program(py::module_& module);

/// The member of the enum chase.Move.
py::handle move_object(Move move);

/// Text that need not be UTF-8, such as a file's name, as os.fsdecode() gives it.
py::str decoded(std::string_view text);

/// The deep copy of what never changes. Gymnasium copies the arguments of an environment.
inline py::object itself(py::object self, const py::object& /*memo*/) { return self; }

/// A coordinate that is too large stays off every map.
inline std::int32_t coordinate(std::int64_t value) {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, Limits::min(), Limits::max()));
}

inline constexpr int kAligned = py::detail::npy_api::NPY_ARRAY_ALIGNED_;

/// NumPy 2 keeps an item's size elsewhere than NumPy 1, and pybind11 before 2.12 reads 0 for it. So
/// never ask a py::array or a py::dtype for it, and make an array from a whole shape or with
/// new_column(): the constructors that take a count or a py::dtype ask.
template <class Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast | kAligned>;

/// Its items are not set. NumPy works out the stride.
template <class Number>
Array<Number> new_column(Py_intptr_t count) {
  const auto& numpy = py::detail::npy_api::get();
  PyObject* const array =
      numpy.PyArray_NewFromDescr_(numpy.PyArray_Type_, py::dtype::of<Number>().release().ptr(), 1,
                                  &count, nullptr, nullptr, 0, nullptr);
  if (array == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<Array<Number>>(array);
}

/// Rows of `width` whole numbers, of any type. Throws for anything else, naming it `name`.
py::array whole_rows(const py::object& rows, py::ssize_t width, std::string_view name);

/// Lets Ctrl-C end work that runs without the GIL.
class Interrupts {
 public:
  /// Throws what a signal's handler raises. Any thread may call it, and as often as it likes.
  void check() {
    if (std::this_thread::get_id() != owner_ || Clock::now() < next_) return;
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    next_ = Clock::now() + kPeriod;
  }

  /// Checks, and then calls `also`. It must not outlive this.
  Progress progress(Progress also = {}) {
    return [this, also = std::move(also)](std::size_t done, std::size_t total) {
      check();
      if (also) also(done, total);
    };
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Taking the GIL from a busy thread means a wait of 5 ms.
  static constexpr std::chrono::milliseconds kPeriod{100};

  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point next_ = Clock::now() + kPeriod;
};

/// For work that runs without the GIL: it calls `progress` unless that is None, heeds Ctrl-C, and
/// makes warnings Python's. Both must outlive it.
Observer observer_of(const py::object& progress, Interrupts& interrupts);

/// `max_rounds` is --max-rounds, and `from_` is --from. None leaves an option out.
void give_keywords(options::Table table, const py::dict& keywords);

/// While it lives, this thread may fork without the GIL, and Python can go on in the child.
struct MayFork {
  MayFork();
  ~MayFork();
  MayFork(const MayFork&) = delete;
  MayFork& operator=(const MayFork&) = delete;
};

/// Calls `work()` without the GIL.
template <class Work>
auto released(Work work) {
  const py::gil_scoped_release release;
  return work();
}

}  // namespace chase::python

namespace pybind11::detail {

/// Any two whole numbers in, and a tuple out.
template <>
struct type_caster<chase::Cell> {  // NOLINT(readability-identifier-naming)
  PYBIND11_TYPE_CASTER(chase::Cell, const_name("tuple[int, int]"));

  bool load(handle source, bool /*convert*/) {
    make_caster<std::pair<std::int64_t, std::int64_t>> pair;
    if (!pair.load(source, false)) return false;
    const auto [x, y] = cast_op<std::pair<std::int64_t, std::int64_t>>(std::move(pair));
    value = {chase::python::coordinate(x), chase::python::coordinate(y)};
    return true;
  }

  static handle cast(chase::Cell cell, return_value_policy /*policy*/, handle /*parent*/) {
    return make_tuple(cell.x, cell.y).release();
  }
};

/// Any move's number in, such as an item of first_moves(), and a member of the enum out.
template <>
struct type_caster<chase::Move> {  // NOLINT(readability-identifier-naming)
  PYBIND11_TYPE_CASTER(chase::Move, const_name("Move"));

  bool load(handle source, bool /*convert*/) {
    make_caster<int> number;  // the caster of an unsigned type would refuse NumPy's numbers
    if (!number.load(source, false)) return false;
    const int index = cast_op<int>(number);
    if (index < 0 || index > static_cast<int>(chase::Move::none)) return false;
    value = static_cast<chase::Move>(index);
    return true;
  }

  static handle cast(chase::Move move, return_value_policy /*policy*/, handle /*parent*/) {
    return chase::python::move_object(move).inc_ref();
  }
};

}  // namespace pybind11::detail
