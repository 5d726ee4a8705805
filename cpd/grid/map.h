#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "cpd/grid/cell.h"
#include "cpd/grid/moves.h"

namespace chase {

/// A rectangle of cells, each passable or not, and each with a cost, which is 1 unless it is set.
/// A step costs its length times the mean of its two cells' costs.
class Map {
 public:
  static constexpr std::int32_t kLongestSide = 1 << 20;
  static constexpr std::size_t kMostCells = std::size_t{1} << 28;

  /// Whether a map may have this size.
  static bool size_allowed(std::int64_t width, std::int64_t height);

  /// Throws std::invalid_argument unless size_allowed().
  Map(std::int32_t width, std::int32_t height, bool passable = false);
  Map(std::int32_t, std::int32_t, const void*) = delete;  // an array would convert to true

  /// From a container of the caller's own tiles, row by row; `is_passable` is asked about each.
  /// Throws std::invalid_argument too unless there is one tile a cell.
  template <class Tiles, class IsPassable>
  static Map from_tiles(std::int32_t width, std::int32_t height, const Tiles& tiles,
                        IsPassable is_passable) {
    Map map(width, height);
    if (std::size(tiles) != map.cell_count())
      throw std::invalid_argument("the number of tiles is not the map's width times its height");
    std::size_t index = 0;
    for (const auto& tile : tiles) map.passable_[index++] = is_passable(tile);
    return map;
  }

  std::int32_t width() const { return width_; }
  std::int32_t height() const { return height_; }

  bool contains(Cell cell) const {
    return cell.x >= 0 && cell.x < width_ && cell.y >= 0 && cell.y < height_;
  }

  /// False off the map.
  bool passable(Cell cell) const { return contains(cell) && passable_[index(cell)]; }

  /// Throws std::invalid_argument off the map.
  void set_passable(Cell cell, bool passable);

  /// Rounds to hundredths. Throws std::invalid_argument off the map, or unless cost_allowed().
  void set_cost(Cell cell, double cost);
  static bool cost_allowed(double cost) { return cost >= 0.01 && cost <= 655; }

  /// The cost of a cell on the map, in hundredths.
  std::uint32_t cost_percent(Cell cell) const {
    return has_terrain() ? percent_[index(cell)] : 100;
  }

  /// Whether any cell costs other than 1.
  bool has_terrain() const { return !percent_.empty(); }

  /// The moves from `cell` that end on a passable cell and cut no corner.
  MoveMask legal_moves(Cell cell, Moves moves) const;

  /// The passable cells, row by row.
  std::vector<Cell> passable_cells() const;

  /// The row-by-row number of a cell on the map, for arrays of cell_count() entries.
  std::size_t index(Cell cell) const { return static_cast<std::size_t>(cell.y) * width_ + cell.x; }
  Cell cell_at(std::size_t index) const {
    return {static_cast<std::int32_t>(index % width_), static_cast<std::int32_t>(index / width_)};
  }
  std::size_t cell_count() const { return passable_.size(); }

  friend bool operator==(const Map&, const Map&) = default;

 private:
  std::int32_t width_;
  std::int32_t height_;
  std::vector<bool> passable_;
  std::vector<std::uint16_t> percent_;  // empty while every cell costs 1
  std::size_t terrain_cells_ = 0;
};

}  // namespace chase
