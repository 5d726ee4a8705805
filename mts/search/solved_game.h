#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "cpd/search/search_grid.h"
#include "mts/pace.h"
#include "mts/world.h"

namespace chase::mts {

/// The rounds after which Pace::steps_in() repeats.
std::uint64_t period_of(Pace pace);

/// One hunter against one prey on a fixed map, solved by retrograde analysis. A ply is one step of
/// either; the plies of a pace's period repeat. The grid must outlive it.
class SolvedGame {
 public:
  /// The plies up to the capture when both play their best, or kEscape.
  using Plies = std::uint32_t;
  static constexpr Plies kEscape = std::numeric_limits<Plies>::max();

  /// Throws std::invalid_argument, with the size, if the table would pass 2 GiB.
  static void check_size(const Map& map, Pace pace);

  /// The world's game against a prey of this pace, which the first call solves.
  static const SolvedGame& of(const World& world, Pace pace);

  SolvedGame(const Map& map, const SearchGrid& grid, Pace pace);

  /// The value once the hunter has moved in a round.
  Plies after_hunter(std::uint64_t round, CellId hunter, CellId prey) const {
    return after(hunter_plies_[(round - 1) % hunter_plies_.size()], hunter, prey);
  }

  /// The value once the prey has made its step number `count` of the chase, from 0.
  Plies after_prey(std::uint64_t count, CellId hunter, CellId prey) const {
    return after(prey_plies_[count % prey_plies_.size()], hunter, prey);
  }

 private:
  using State = std::uint32_t;

  State state(std::size_t ply, CellId hunter, CellId prey) const {
    return static_cast<State>((ply * cells_.size() + places_[hunter]) * cells_.size() +
                              places_[prey]);
  }
  Plies after(std::size_t ply, CellId hunter, CellId prey) const;
  std::vector<State> mark_captures();
  void step_back(State from, std::vector<State>& solved);

  const SearchGrid& grid_;
  std::vector<CellId> cells_;          // the passable ones
  std::vector<std::uint32_t> places_;  // in `cells_`
  std::vector<bool> hunter_moves_;     // by ply
  std::vector<std::size_t> hunter_plies_;
  std::vector<std::size_t> prey_plies_;
  std::vector<Plies> values_;  // before each ply
};

}  // namespace chase::mts
