#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "mts/learning/episode.h"

namespace chase::mts {

/// An action is a move's value, but staying comes straight after the last move of the set.
constexpr std::int64_t action_of(Move move, Moves moves) {
  return move == Move::none ? static_cast<std::int64_t>(moves) : static_cast<std::int64_t>(move);
}

/// Move::none's own value stays too. None for any other number.
constexpr std::optional<Move> move_of(std::int64_t action, Moves moves) {
  if (action >= 0 && action < action_of(Move::none, moves)) return static_cast<Move>(action);
  if (action == action_of(Move::none, moves) || action == static_cast<std::int64_t>(Move::none))
    return Move::none;
  return std::nullopt;
}

/// The caller's arrays, with a row for each learner. Those that a Viewer does not have are unused.
struct Observations {
  static constexpr std::size_t kPlanes = 3;  ///< Blocked cells, hunters and prey.

  std::int8_t* view = nullptr;  ///< kPlanes squares.
  float* costs = nullptr;       ///< One square.
  std::int32_t* position = nullptr;
  std::int32_t* target = nullptr;  ///< From the position.
  std::int8_t* target_visible = nullptr;
  std::int8_t* action_mask = nullptr;
  std::int64_t* oracle_move = nullptr;
  float* oracle_distance = nullptr;
};

/// Writes down what learners know of the square around them. The world must outlive it.
class Viewer {
 public:
  /// `radius` must be positive. Loads the distance index if the oracle will read it. Throws
  /// std::invalid_argument for conditions that do not fit the world.
  Viewer(const World& world, const Conditions& conditions, Side side, std::int32_t radius,
         bool oracle);

  std::size_t width() const { return width_; }
  std::size_t action_count() const { return static_cast<std::size_t>(world_.moves()) + 1; }
  bool has_costs() const { return has_costs_; }
  bool has_visibility() const { return has_visibility_; }
  bool has_oracle() const { return has_oracle_; }

  /// Fills a row for each of its learners, from `first_row` on.
  void observe(Episode& episode, const Observations& out, std::size_t first_row) const;

  /// Fills Observations::kPlanes planes of the map's size with the chase as it truly is.
  void survey(const Episode& episode, std::int8_t* planes) const;

 private:
  template <class Visit>
  void for_each_open(const SearchGrid& grid, Cell centre, Visit visit) const;
  void draw_map(const SearchGrid& grid, Cell centre, std::int8_t* planes) const;
  void draw_others(const Episode& episode, std::size_t member, std::int8_t* planes) const;

  const World& world_;
  std::int32_t radius_;
  std::size_t width_;
  bool has_costs_ = false;
  bool has_visibility_;
  bool has_oracle_;
  std::size_t stride_;
  std::vector<std::int8_t> walls_;  // with a border of `radius_`, so that no view needs clipping
};

}  // namespace chase::mts
