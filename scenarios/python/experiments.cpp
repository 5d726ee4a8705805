#include <algorithm>
#include <cmath>
#include <variant>

#include <nlohmann/json.hpp>

#include "cpd/support/text.h"
#include "scenarios/chases/race_options.h"
#include "scenarios/python/binding.h"
#include "scenarios/report/publish.h"
#include "scenarios/runs/play_scene.h"
#include "scenarios/sweep/sweep_runner.h"

// Races, scenes, sweeps and reports: keywords become their options, and tables NumPy columns.
namespace chase::python {
namespace {

using Path = std::filesystem::path;

// A NumPy scalar as Python's own.
py::object plain(const py::handle& item) {
  const bool is_scalar = py::isinstance(item, py::module_::import("numpy").attr("generic"));
  return is_scalar ? item.attr("item")() : py::reinterpret_borrow<py::object>(item);
}

options::Value value_of(const py::object& item) {
  if (py::isinstance<py::bool_>(item)) return item.cast<bool>();
  if (py::isinstance<py::float_>(item)) return item.cast<double>();
  if (py::detail::make_caster<std::int64_t> whole; whole.load(item, false))
    return py::detail::cast_op<std::int64_t>(whole);
  if (py::detail::make_caster<Path> path; path.load(item, true))
    return py::detail::cast_op<Path>(path).string();
  return py::str(item).cast<std::string>();
}

template <class Number, class Values, class Convert>
py::array converted(const Values& values, Convert convert) {
  Array<Number> column = new_column<Number>(std::ssize(values));
  std::ranges::transform(values, column.mutable_data(), convert);
  return column;
}

py::array array_of(const ResultTable::Numbers& numbers) {
  return converted<double>(numbers, std::identity());
}

py::array array_of(const ResultTable::Wholes& wholes) {
  using Whole = std::optional<std::uint64_t>;
  if (std::ranges::count(wholes, Whole()) > 0) {  // as in pandas, a column with a gap has floats
    return converted<double>(wholes,
                             [](Whole whole) { return whole ? static_cast<double>(*whole) : NAN; });
  }
  const auto value = [](Whole whole) { return whole.value_or(0); };
  const bool is_large =
      std::ranges::any_of(wholes, [&](Whole whole) { return value(whole) >> 63 != 0; });
  return is_large ? converted<std::uint64_t>(wholes, value)
                  : converted<std::int64_t>(wholes, value);
}

py::array array_of(const ResultTable::Texts& texts) {
  py::list list;
  for (const std::string& text : texts) list.append(decoded(text));
  return py::module_::import("numpy").attr("array")(list, "dtype"_a = "object");
}

py::dict columns_of(const ResultTable& table) {
  py::dict columns;
  for (const auto& [name, values] : table.columns()) {
    columns[decoded(name)] = std::visit([](const auto& each) { return array_of(each); }, values);
  }
  return columns;
}

py::object object_of(const nlohmann::ordered_json& value) {  // NOLINT(misc-no-recursion)
  if (value.is_string()) return decoded(value.get_ref<const std::string&>());
  if (value.is_boolean()) return py::bool_(value.get<bool>());
  if (value.is_number_unsigned()) return py::int_(value.get<std::uint64_t>());
  if (value.is_number()) return py::float_(value.get<double>());
  if (value.is_null()) return py::none();
  py::dict members;
  for (const auto& member : value.items())
    members[decoded(member.key())] = object_of(member.value());
  if (value.is_array()) return py::list(members.attr("values")());
  return members;
}

// Runs `call(observer)` without the GIL, and with an eye on Ctrl-C.
template <class Call>
auto observed(const py::object& progress, Call call) {
  Interrupts interrupts;
  const Observer observer = observer_of(progress, interrupts);
  const MayFork may_fork;
  return released([&] { return call(observer); });
}

py::dict race(const std::variant<std::monostate, const Map*, const Database*>& held,
              const Path& map, const py::object& progress, const py::dict& keywords) {
  RaceOptions options{.map = map};
  give_keywords(experiments::run_table(options), keywords);
  return columns_of(observed(progress, [&](const Observer& observer) {
    if (const auto* const database = std::get_if<const Database*>(&held))
      return run_race(**database, options, observer).rows;
    const auto* const own = std::get_if<const Map*>(&held);
    return (own != nullptr ? run_race(**own, options, observer) : run_race(options, observer)).rows;
  }));
}

py::dict scene(const Path& file, const py::object& progress, const py::dict& keywords) {
  SceneRunOptions options{.scene = file};
  give_keywords(experiments::scene_table(options), keywords);
  return columns_of(
      observed(progress, [&](const Observer& observer) { return run_scene(options, observer); }));
}

bool suite(const Path& file, const py::object& progress, const py::dict& keywords) {
  SweepOptions options{.suite = file};
  give_keywords(sweep::sweep_table(options), keywords);
  return observed(progress, [&](const Observer& observer) { return run_sweep(options, observer); })
      .leads;
}

py::object report_on(const Path& runs, const py::object& progress, const py::dict& keywords) {
  ReportOptions options{.runs = runs};
  give_keywords(report::report_table(options), keywords);
  return object_of(observed(progress, [&](const Observer& observer) {
    return report::report_json(make_report(options, observer));
  }));
}

}  // namespace

void give_keywords(options::Table table, const py::dict& keywords) {
  std::vector<std::string> keys;
  for (const options::Option& option : table) {
    if (option.refusal.empty()) keys.push_back(option.key());
  }
  for (const auto& [keyword, given] : keywords) {
    const py::object value = plain(given);
    auto key = keyword.cast<std::string>();
    if (key.ends_with('_')) key.pop_back();
    std::ranges::replace(key, '-', '_');
    const auto option = std::ranges::find(table, key, &options::Option::key);
    if (option == table.end()) throw py::value_error(unknown_name("option", key, keys));
    if (value.is_none() || value.is(py::bool_(false))) continue;
    std::vector<options::Value> values;
    const bool is_text = py::isinstance<py::str>(value) || py::isinstance<py::bytes>(value);
    if (!is_text && py::isinstance<py::iterable>(value)) {
      for (const py::handle item : value) values.push_back(value_of(plain(item)));
    } else {
      values.push_back(value_of(value));
    }
    if (option->kind == options::Option::Kind::cell && values.size() == 2) {
      values = {options::spelling(values[0]) + ',' + options::spelling(values[1])};
    }
    if (values.empty() && option->count != options::Option::Count::repeated) {
      throw options::OptionError(option->name, "its value is missing");
    }
    table.give(option->name, values);
  }
  table.check();
}

Observer observer_of(const py::object& progress, Interrupts& interrupts) {
  Observer observer;
  observer.progress = [&](const std::string& task, std::size_t done, std::size_t total) {
    interrupts.check();
    if (progress.is_none()) return;
    const py::gil_scoped_acquire gil;
    progress(decoded(task), done, total);
  };
  observer.warning = [](const std::string& text) {
    const py::gil_scoped_acquire gil;
    py::module_::import("warnings")
        .attr("warn")(decoded(text), py::handle(PyExc_RuntimeWarning), 2);
  };
  return observer;
}

void bind_experiments(py::module_& module) {
  module.def("run_race", &race, "held"_a, "map"_a, "progress"_a, "options"_a);
  module.def("run_scene", &scene, "scene"_a, "progress"_a, "options"_a);
  module.def("run_sweep", &suite, "suite"_a, "progress"_a, "options"_a);
  module.def("make_report", &report_on, "runs"_a, "progress"_a, "options"_a);
}

}  // namespace chase::python
