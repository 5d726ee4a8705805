#pragma once

#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "cpd/support/random.h"
#include "mts/agents.h"
#include "mts/conditions.h"
#include "mts/world.h"

namespace chase::mts {

/// A changeable grid that lists its changes, so that each hunter can catch up with them.
class LoggedGrid {
 public:
  explicit LoggedGrid(SearchGrid changeable) : grid_(std::move(changeable)) {}

  const SearchGrid& grid() const { return grid_; }
  std::span<const Change> log() const { return log_; }

  void set_state(CellId id, CellState state);

 private:
  SearchGrid grid_;
  std::vector<Change> log_;
};

/// The true map of one chase. What happens to it depends on the seed and the prey's cells alone.
class ChangingMap {
 public:
  /// Closes the cells that start closed, and applies the events of the first round. Throws
  /// std::invalid_argument for an upheaval that does not fit the map.
  ChangingMap(const World& world, const Upheaval& upheaval, std::span<const Cell> prey,
              std::uint64_t seed);

  const LoggedGrid& now() const { return now_; }

  /// Makes the changes of a round; rounds come in order, from 1. No prey's cell closes.
  void advance(std::uint64_t round, std::span<const Cell> prey);

  /// Whether no change is still to come.
  bool settled() const {
    return next_event_ == upheaval_.events.size() && upheaval_.churn == 0 && upheaval_.shift == 0;
  }

  /// Whether a blocked cell can ever open.
  bool reopens() const { return reopens_; }

  /// The highest CellState::cost that a cell can get.
  std::uint8_t dearest_cost() const { return dearest_cost_; }

 private:
  void apply_events(std::uint64_t round, std::span<const Cell> prey);
  void apply(const Event& event, std::span<const Cell> prey);
  void overrule(const Event& event, std::span<const Cell> prey);
  void churn(std::uint64_t round, std::span<const Cell> prey);
  void shift(std::span<const Cell> prey);

  const Upheaval& upheaval_;
  std::span<const Cell> places_;  // where the seed may strike
  Random random_;
  LoggedGrid now_;
  std::size_t next_event_ = 0;
  std::deque<Event> repairs_;
  bool reopens_;
  std::uint8_t dearest_cost_;
  std::vector<Cell> open_;  // these two are what a shift draws from
  std::vector<Cell> blocked_;
};

}  // namespace chase::mts
