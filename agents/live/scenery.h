#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// The obstacles of a run, as a host program changes them. A change is checked at once, but the
/// roadmaps wait for commit(), so that many changes share one repair.
///
/// Each change throws NoRoom if an agent is in the way, std::out_of_range for a number that is
/// not in use, and std::invalid_argument for any other fault. It has then changed nothing.
class Scenery {
 public:
  explicit Scenery(Simulation& simulation);

  /// From a [[world.obstacle]].
  std::size_t add(const Setting& table);
  void remove(std::size_t number);
  void move(std::size_t number, Vec3 offset);

  /// With every change so far.
  const World& world() const { return pending_.empty() ? simulation_.world() : *pending_.front(); }

  /// Brings the run up to date. Call it before any use of the run's world or roadmaps.
  void commit();

 private:
  struct Item {
    std::vector<Obstacle> parts{};
    std::array<double, 3> offset{};  // kept apart, so that rounding never bends the parts
  };

  const Item& item(std::size_t number) const;
  void replace(std::size_t number, std::optional<Item> item);
  std::shared_ptr<const WorldPlan> plan_with(std::size_t number,
                                             const std::optional<Item>& item) const;
  void check_room(const World& world) const;

  Simulation& simulation_;
  const WorldPlan& first_plan_;
  std::vector<std::optional<Item>> items_;             // by number
  std::vector<std::shared_ptr<const World>> pending_;  // for the present version and all later
};

}  // namespace chase::agents
