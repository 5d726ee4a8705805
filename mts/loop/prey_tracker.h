#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cpd/search/wavefront.h"
#include "mts/loop/changing_map.h"

namespace chase::mts {

/// Calls `visit(id)` for each cell of the map within `radius` columns and rows of a hunter.
template <class Visit>
void for_each_in_range(const Map& map, std::span<const Cell> hunters, std::int32_t radius,
                       Visit visit) {
  for (const Cell at : hunters) {
    const Cell last{at.x + std::min(radius, map.width() - 1 - at.x),
                    at.y + std::min(radius, map.height() - 1 - at.y)};
    for (std::int32_t y = std::max(at.y - radius, 0); y <= last.y; ++y) {
      for (std::int32_t x = std::max(at.x - radius, 0); x <= last.x; ++x) {
        visit(static_cast<CellId>(map.index({x, y})));
      }
    }
  }
}

/// Where a team of short sight looks for each free prey: where it is, else where it was last seen,
/// and from there on the nearest cell that nobody has seen since.
class PreyTracker {
 public:
  /// The team is told where the prey start.
  PreyTracker(const World& world, std::int32_t sight, std::span<const Cell> prey);

  std::span<const Cell> guesses() const { return guesses_; }

  /// `stuck` says that the hunters found no way to the last guesses.
  void look(const SearchGrid& known, std::span<const Cell> hunters, std::span<const Cell> prey,
            bool stuck);

  /// Drops the prey at this place among the free ones.
  void drop(std::size_t place);

 private:
  struct Hunt {
    std::uint64_t since = 0;  // the look from which on a cell counts as searched
    bool exploring = false;   // the last sighting has been followed up
  };

  void explore(const SearchGrid& known, std::span<const Cell> hunters, std::size_t place);

  const World& world_;
  std::int32_t sight_;
  std::vector<Cell> guesses_;
  std::vector<Hunt> hunts_;
  std::uint64_t looks_ = 0;
  std::vector<std::uint64_t> last_seen_;  // by cell
  Wavefront wave_;
};

}  // namespace chase::mts
