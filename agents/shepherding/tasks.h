#pragma once

#include <memory>
#include <optional>

#include "agents/shepherding/herd.h"

namespace chase::agents {

/// A herd that should be somewhere else.
struct Subtask {
  const Herd* herd;
  Place target;
  bool can_wait = false;  ///< Until there are shepherds for all the others.
};

/// What the shepherds are there for.
class Task {
 public:
  virtual ~Task() = default;

  /// For the herds as they stand, the largest first. There is at least one.
  virtual std::vector<Subtask> subtasks(const Simulation& simulation,
                                        std::span<const Herd> herds) = 0;

  /// Where a shepherd with no subtask goes.
  virtual std::optional<Place> station() const { return std::nullopt; }

  /// `herds` may be a few steps old.
  virtual void after_step(const Simulation& simulation, std::span<const Herd> herds) = 0;

  /// The roadmap is another one from now on.
  virtual void world_changed() {}

  /// How many animals have no way to where they should be.
  virtual std::size_t cut_off(const Simulation& /*simulation*/) const { return 0; }

  virtual Status status() const = 0;
  virtual void report(Report& report) const = 0;
  virtual void draw(const Simulation& /*simulation*/, Sketch& /*sketch*/) const {}
};

/// A task as a behaviour's name, with what it adds to the keys and metrics of all shepherds.
struct TaskKind {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<Metric> metrics;
  std::unique_ptr<Task> (*make)(Simulation& simulation, GroupId flock, const Arguments& arguments);
};

}  // namespace chase::agents
