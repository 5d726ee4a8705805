#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cpd/search/wavefront.h"
#include "mts/loop/range.h"
#include "mts/world.h"

namespace chase::mts {

/// Where a team of short sight looks for each free prey: where it is, else where it was last seen,
/// and from there on the nearest cell that nobody has seen since.
class PreyTracker {
 public:
  /// The team is told where the prey start.
  PreyTracker(const World& world, Range sight, std::span<const Cell> prey);

  std::span<const Cell> guesses() const { return guesses_; }

  // As of the last look.
  bool sees(std::size_t place) const { return hunts_[place].visible; }
  bool sees_any() const { return std::ranges::any_of(hunts_, &Hunt::visible); }
  bool searched_everywhere() const { return searched_everywhere_; }

  /// `stuck` says that the hunters found no way to the last guesses.
  void look(const SearchGrid& truth, const SearchGrid& known, std::span<const Cell> hunters,
            std::span<const Cell> prey, bool stuck);

  /// Drops the prey at this place among the free ones.
  void drop(std::size_t place);

 private:
  struct Hunt {
    std::uint64_t since = 0;  // the look from which on a cell counts as searched
    bool exploring = false;   // the last sighting has been followed up
    bool visible = false;
  };

  void explore(const SearchGrid& known, std::span<const Cell> hunters, std::size_t place);

  const World& world_;
  Range sight_;
  std::vector<Cell> guesses_;
  std::vector<Hunt> hunts_;
  std::uint64_t looks_ = 0;
  std::vector<std::uint64_t> last_seen_;  // by cell
  std::vector<CellId> in_sight_;
  bool searched_everywhere_ = false;
  Wavefront wave_;
};

}  // namespace chase::mts
