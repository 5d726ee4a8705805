// What chase.LiveScene stands on. chase/_scenes.py shapes the arrays, and lets one thread in at a
// time.
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "agents/live_scene.h"
#include "cpd/support/text.h"
#include "scenarios/python/binding.h"

namespace chase::python {
namespace {

using SceneClass = py::class_<LiveScene>;

live::Keys scene_keys(const py::dict& table);

live::Value scene_value(const py::handle& value) {
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::int_>(value)) return value.cast<std::int64_t>();
  if (py::isinstance<py::float_>(value)) return value.cast<double>();
  if (py::isinstance<py::str>(value)) return value.cast<std::string>();
  if (py::isinstance<py::dict>(value)) return scene_keys(value.cast<py::dict>());
  live::Value::List items;
  for (const py::handle item : value) items.push_back(scene_value(item));
  return items;
}

live::Keys scene_keys(const py::dict& table) {
  live::Keys keys;
  for (const auto& [name, value] : table)
    keys.push_back({name.cast<std::string>(), scene_value(value)});
  return keys;
}

LiveScene make_scene(const py::dict& keys, const py::list& groups, std::uint64_t seed,
                     unsigned threads) {
  live::Plan plan{.keys = scene_keys(keys)};
  for (const py::handle group : groups)
    plan.groups.push_back({.keys = scene_keys(group.cast<py::dict>())});
  return released([&] { return LiveScene::make(plan, {seed, threads}); });
}

// The numbers of an order for many. If one is bad, nobody gets the order.
std::vector<std::size_t> numbers_in_use(const LiveScene& scene,
                                        const Array<std::uint64_t>& numbers) {
  std::vector<std::size_t> all(numbers.data(), numbers.data() + numbers.size());
  for (const std::size_t number : all) {
    if (scene.agent(number).presence == LiveScene::Presence::removed) {
      throw std::out_of_range(concat("agent ", number, " has been removed"));
    }
  }
  return all;
}

// Calls `order(i, number, vector)` for each agent.
template <class Order>
void give_orders(const LiveScene& scene, const Array<std::uint64_t>& numbers,
                 const Array<float>& vectors, Order order) {
  if (vectors.size() != 3 * numbers.size()) throw py::value_error("each agent needs one vector");
  const std::vector<std::size_t> all = numbers_in_use(scene, numbers);
  const float* const xyz = vectors.data();
  released([&] {
    for (std::size_t i = 0; i < all.size(); ++i)
      order(i, all[i], LiveScene::Vector{xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]});
  });
}

void steer_many(LiveScene& scene, const Array<std::uint64_t>& numbers,
                const Array<float>& velocities) {
  give_orders(scene, numbers, velocities,
              [&](std::size_t /*i*/, std::size_t number, LiveScene::Vector velocity) {
                scene.steer(number, velocity);
              });
}

Array<bool> send_many(LiveScene& scene, const Array<std::uint64_t>& numbers,
                      const Array<float>& goals) {
  Array<bool> sent = new_column<bool>(numbers.size());
  bool* const answers = sent.mutable_data();
  give_orders(scene, numbers, goals,
              [&](std::size_t i, std::size_t number, LiveScene::Vector goal) {
                answers[i] = scene.send(number, goal);
              });
  return sent;
}

void release_many(LiveScene& scene, const Array<std::uint64_t>& numbers) {
  for (const std::size_t number : numbers_in_use(scene, numbers)) scene.release(number);
}

template <class Number, class Field>
Array<Number> agents_column(const LiveScene& scene, Field LiveScene::Agent::*field) {
  Array<Number> column = new_column<Number>(static_cast<Py_intptr_t>(scene.agent_count()));
  for (std::size_t number = 0;
       Number & item : std::span(column.mutable_data(), scene.agent_count())) {
    item = static_cast<Number>(scene.agent(number++).*field);
  }
  return column;
}

void bind_scalars(SceneClass& type, const char* name, float LiveScene::Agent::*field) {
  type.def(name, [field](const LiveScene& self) { return agents_column<float>(self, field); });
}

void bind_vectors(SceneClass& type, const char* name, LiveScene::Vector LiveScene::Agent::*field) {
  type.def(name, [field](const LiveScene& self) {
    Array<float> column = new_column<float>(static_cast<Py_intptr_t>(3 * self.agent_count()));
    float* next = column.mutable_data();
    for (std::size_t number = 0; number < self.agent_count(); ++number) {
      const LiveScene::Vector vector = self.agent(number).*field;
      for (const float part : {vector.x, vector.y, vector.z}) *next++ = part;
    }
    return column;
  });
}

void bind_names(SceneClass& type, const char* name, std::string_view LiveScene::Agent::*field) {
  type.def(name, [field](const LiveScene& self) {
    py::list names;
    for (std::size_t number = 0; number < self.agent_count(); ++number)
      names.append(decoded(self.agent(number).*field));
    return names;
  });
}

void bind_scene_state(SceneClass& type) {
  using Agent = LiveScene::Agent;
  type.def("over", &LiveScene::over)
      .def("time", &LiveScene::time)
      .def("step_time", &LiveScene::step_time)
      .def("agent_count", &LiveScene::agent_count)
      .def("metrics", &LiveScene::metrics)
      .def("presence", [](const LiveScene& self) {
        return agents_column<std::uint8_t>(self, &Agent::presence);
      });
  bind_vectors(type, "positions", &Agent::position);
  bind_vectors(type, "velocities", &Agent::velocity);
  bind_vectors(type, "facings", &Agent::facing);
  bind_scalars(type, "radii", &Agent::radius);
  bind_scalars(type, "heights", &Agent::height);
  bind_scalars(type, "speeds", &Agent::speed);
  bind_names(type, "groups", &Agent::group);
  bind_names(type, "states", &Agent::state);
}

void bind_scene_changes(SceneClass& type) {
  // Any of these may have to repair the roadmaps first.
  const py::call_guard<py::gil_scoped_release> slow;
  const auto bind_move = [&](const char* name,
                             void (LiveScene::*move)(std::size_t, LiveScene::Vector)) {
    const auto call = [move](LiveScene& self, std::size_t number, float x, float y, float z) {
      (self.*move)(number, {x, y, z});
    };
    type.def(name, call, "number"_a, "x"_a, "y"_a, "z"_a, slow);
  };
  bind_move("move_agent", &LiveScene::move_agent);
  bind_move("move_obstacle", &LiveScene::move_obstacle);
  const auto new_agent = [](LiveScene& self, const std::string& group, float x, float y, float z) {
    return self.add_agent(group, {x, y, z});
  };
  const auto new_obstacle = [](LiveScene& self, const py::dict& keys) {
    const live::Obstacle obstacle{.keys = scene_keys(keys)};
    return released([&] { return self.add_obstacle(obstacle); });
  };
  type.def("step", &LiveScene::step, slow)
      .def("add_agent", new_agent, "group"_a, "x"_a, "y"_a, "z"_a, slow)
      .def("remove_agent", &LiveScene::remove_agent, "number"_a, slow)
      .def("set_radius", &LiveScene::set_radius, "number"_a, "radius"_a, slow)
      .def("set_speed", &LiveScene::set_speed, "number"_a, "speed"_a, slow)
      .def("add_obstacle", new_obstacle, "keys"_a)
      .def("remove_obstacle", &LiveScene::remove_obstacle, "number"_a, slow)
      .def("steer", &steer_many, "numbers"_a, "velocities"_a)
      .def("send", &send_many, "numbers"_a, "goals"_a)
      .def("release", &release_many, "numbers"_a);
}

}  // namespace

void bind_scenes(py::module_& module) {
  py::register_local_exception<NoRoom>(module, "NoRoom", PyExc_ValueError).doc() =
      "A change that would leave an agent inside a wall or off the ground.";
  SceneClass type(module, "Scene", py::is_final());
  bind_scene_state(type);
  bind_scene_changes(type);

  using Overrides = std::vector<std::string>;
  const auto read = [](const std::filesystem::path& file, const Overrides& overrides,
                       std::uint64_t seed, unsigned threads) {
    return released([&] { return LiveScene::read(file, {seed, threads, overrides}); });
  };
  const auto parse = [](const std::string& name, const std::string& text,
                        const Overrides& overrides, std::uint64_t seed, unsigned threads) {
    return released([&] { return LiveScene::parse(name, text, {seed, threads, overrides}); });
  };
  module.def("make_scene", &make_scene, "keys"_a, "groups"_a, "seed"_a, "threads"_a)
      .def("read_scene", read, "file"_a, "overrides"_a, "seed"_a, "threads"_a)
      .def("parse_scene", parse, "name"_a, "text"_a, "overrides"_a, "seed"_a, "threads"_a);
}

}  // namespace chase::python
