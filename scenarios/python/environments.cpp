#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "cpd/support/text.h"
#include "scenarios/chases/chase_batch.h"
#include "scenarios/python/binding.h"

// A batch of chases as NumPy arrays. chase/_batch.py is what users call.
namespace chase::python {
namespace {

using experiments::ChaseBatch;

// Makes arrays that have the same number of rows, and keeps them by name.
class NamedArrays {
 public:
  explicit NamedArrays(std::size_t rows) : rows_(rows) {}

  template <class Number, class... Sizes>
  Number* add(const char* name, Sizes... sizes) {
    Array<Number> array(std::vector<std::size_t>{rows_, static_cast<std::size_t>(sizes)...});
    arrays_[name] = array;
    return array.mutable_data();
  }

  const py::dict& arrays() const { return arrays_; }

 private:
  std::size_t rows_;
  py::dict arrays_;
};

mts::Observations add_observations(NamedArrays& arrays, const mts::Viewer& viewer) {
  const std::size_t width = viewer.width();
  mts::Observations out;
  out.view = arrays.add<std::int8_t>("view", mts::Observations::kPlanes, width, width);
  out.position = arrays.add<std::int32_t>("position", 2);
  out.target = arrays.add<std::int32_t>("target", 2);
  out.action_mask = arrays.add<std::int8_t>("action_mask", viewer.action_count());
  if (viewer.has_costs()) out.costs = arrays.add<float>("costs", width, width);
  if (viewer.has_visibility()) out.target_visible = arrays.add<std::int8_t>("target_visible", 1);
  if (viewer.has_oracle()) {
    out.oracle_move = arrays.add<std::int64_t>("oracle_move");
    out.oracle_distance = arrays.add<float>("oracle_distance", 1);
  }
  return out;
}

experiments::Transitions add_transitions(NamedArrays& arrays) {
  return {.reward = arrays.add<double>("reward"),
          .terminated = arrays.add<bool>("terminated"),
          .truncated = arrays.add<bool>("truncated"),
          .seed = arrays.add<std::int64_t>("seed"),
          .instance = arrays.add<std::int64_t>("instance"),
          .rounds = arrays.add<std::int64_t>("rounds"),
          .prey_caught = arrays.add<std::int64_t>("prey_caught"),
          .path_cost = arrays.add<double>("path_cost"),
          .outcome = arrays.add<std::int8_t>("outcome")};
}

class BoundBatch {
 public:
  // A chase, its seed and its instance.
  using Restart = std::tuple<std::size_t, std::optional<std::uint64_t>, std::optional<std::size_t>>;

  BoundBatch(const std::variant<std::monostate, const Map*, const Database*>& held,
             const std::filesystem::path& file, bool hunts, std::uint64_t entropy,
             const py::object& progress, const py::dict& keywords) {
    experiments::BatchOptions options{.side = hunts ? mts::Side::hunters : mts::Side::prey};
    options.race.map = file;
    give_keywords(experiments::batch_table(options), keywords);
    const Database* const database = held.index() == 2 ? std::get<const Database*>(held) : nullptr;
    const Map* map = held.index() == 1 ? std::get<const Map*>(held) : nullptr;
    if (database != nullptr) map = &database->map();
    Interrupts interrupts;
    batch_ = released([&] {
      return std::make_unique<ChaseBatch>(options, map, database, entropy,
                                          observer_of(progress, interrupts));
    });
  }

  const ChaseBatch& batch() const { return *batch_; }

  py::dict layout() const {
    NamedArrays arrays(0);
    add_observations(arrays, batch_->viewer());
    return arrays.arrays();
  }

  py::tuple reset(const std::vector<Restart>& restarts) {
    return observe_after([&] {
      for (const auto& [chase, seed, instance] : restarts) batch_->reset(chase, seed, instance);
    });
  }

  py::tuple step(const py::object& actions, bool autoreset) {
    const py::array given = actions;
    if (const char kind = given.dtype().kind(); kind != 'i' && kind != 'u') {
      throw py::type_error(concat("actions must be whole numbers, not ", py::str(given.dtype())));
    }
    const Array<std::int64_t> wide = given;
    const std::span<const std::int64_t> flat(wide.data(), wide.size());
    return observe_after([&] { batch_->step(flat, autoreset); });
  }

  py::object state() {
    NamedArrays arrays(batch_->count());
    const Map& map = batch_->map();
    auto* const planes =
        arrays.add<std::int8_t>("state", mts::Observations::kPlanes, map.height(), map.width());
    alone([&] { batch_->survey(planes); });
    return arrays.arrays()["state"];
  }

 private:
  template <class Work>
  py::tuple observe_after(Work work) {
    NamedArrays seen(batch_->rows());
    NamedArrays told(batch_->rows());
    const mts::Observations observations = add_observations(seen, batch_->viewer());
    const experiments::Transitions transitions = add_transitions(told);
    alone([&] {
      work();
      batch_->observe(observations, transitions);
    });
    return py::make_tuple(seen.arrays(), told.arrays());
  }

  // Runs `work` without the GIL, which guards `busy_`.
  template <class Work>
  void alone(Work work) {
    if (std::exchange(busy_, true)) throw std::runtime_error("another call is using these chases");
    const auto leave = [](bool* busy) { *busy = false; };
    const std::unique_ptr<bool, decltype(leave)> turn(&busy_, leave);
    released(work);
  }

  std::unique_ptr<ChaseBatch> batch_;
  bool busy_ = false;
};

py::list outcome_names() {
  py::list names;
  for (int i = 0; i <= static_cast<int>(mts::Outcome::walled_in); ++i) {
    names.append(decoded(name_of(static_cast<mts::Outcome>(i))));
  }
  return names;
}

}  // namespace

void bind_environments(py::module_& module) {
  using Self = const BoundBatch&;
  py::class_<BoundBatch>(module, "Batch", py::is_final())
      .def(py::init<const std::variant<std::monostate, const Map*, const Database*>&,
                    const std::filesystem::path&, bool, std::uint64_t, const py::object&,
                    const py::dict&>(),
           "held"_a, "map"_a, "hunts"_a, "entropy"_a, "progress"_a, "options"_a)
      .def_property_readonly("map", [](Self self) { return self.batch().map(); })
      .def_property_readonly("count", [](Self self) { return self.batch().count(); })
      .def_property_readonly("team_size", [](Self self) { return self.batch().team_size(); })
      .def("layout", &BoundBatch::layout)
      .def("reset", &BoundBatch::reset, "restarts"_a)
      .def("step", &BoundBatch::step, "actions"_a, "autoreset"_a)
      .def("state", &BoundBatch::state);
  module.def("outcome_names", &outcome_names);
}

}  // namespace chase::python
