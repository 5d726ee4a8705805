#pragma once

#include <memory>
#include <optional>
#include <span>

#include "mts/loop/changing_map.h"
#include "mts/loop/prey_tracker.h"
#include "mts/search/known_oracle.h"

namespace chase::mts {

/// The map of one chase as it is, and the map and the prey as the hunters know them. Hunters share
/// all that they learn.
class Environment {
 public:
  /// Throws std::invalid_argument for conditions that do not fit the world.
  Environment(const World& world, const Conditions& conditions, std::span<const Cell> prey,
              std::uint64_t seed);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;

  /// Whether nothing changes and nothing is hidden, so that rounds need no preparing.
  bool plain() const { return known_ == nullptr && !tracker_; }
  bool hides_prey() const { return tracker_.has_value(); }

  const SearchGrid& truth() const { return map_ ? map_->now().grid() : world_.grid(); }
  const SearchGrid& known() const { return known_ != nullptr ? known_->grid() : world_.grid(); }
  std::span<const Change> true_changes() const {
    return map_ ? map_->now().log() : std::span<const Change>{};
  }
  std::span<const Change> known_changes() const {
    return known_ != nullptr ? known_->log() : std::span<const Change>{};
  }

  /// Whether the known map can lag behind the true one.
  bool is_sensed() const { return sensed_.has_value(); }

  /// The highest CellState::cost that a cell can get.
  std::uint8_t dearest_cost() const { return map_ ? map_->dearest_cost() : 1; }

  bool costs_are_uniform() const { return dearest_cost() == 1 && !world_.map().has_terrain(); }

  KnownOracle::Start oracle_start() const { return {senses_.unexplored, dearest_cost()}; }

  /// The hunters' own, of the known map, which must be changeable. The first call makes it.
  const std::shared_ptr<KnownOracle>& oracle();

  /// Of the free prey at this place.
  bool sees(std::size_t place) const { return !tracker_ || tracker_->sees(place); }

  /// Where the hunters take the free prey to be.
  std::span<const Cell> guesses(std::span<const Cell> prey) const {
    return tracker_ ? tracker_->guesses() : prey;
  }

  /// Makes a round's changes. Returns false if the hunters are now walled in for good.
  bool change_map(std::uint64_t round, std::span<const Cell> hunters, std::span<const Cell> prey);

  /// How many prey closed cells part from every hunter.
  std::size_t count_walled_in(std::span<const Cell> hunters, std::span<const Cell> prey) const;

  /// Brings the known map up to date around the hunters. `stuck` says that none found a way on.
  void sense(std::span<const Cell> hunters, bool stuck);

  /// Only if hides_prey().
  void look(std::span<const Cell> hunters, std::span<const Cell> prey, bool stuck) {
    tracker_->look(truth(), known(), hunters, prey, stuck);
  }

  void drop_prey(std::size_t place) {
    if (tracker_) tracker_->drop(place);
  }

 private:
  bool should_forget(bool stuck) const;

  const World& world_;
  Senses senses_;
  std::optional<ChangingMap> map_;
  std::optional<LoggedGrid> sensed_;
  const LoggedGrid* known_ = nullptr;
  std::optional<PreyTracker> tracker_;
  std::shared_ptr<KnownOracle> oracle_;
  std::size_t proven_for_ = 0;  // with so many prey, the chase can go on whatever the hunters do
};

}  // namespace chase::mts
