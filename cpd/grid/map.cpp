#include "cpd/grid/map.h"

#include <cmath>
#include <stdexcept>

#include "cpd/support/text.h"

namespace chase {

bool Map::size_allowed(std::int64_t width, std::int64_t height) {
  return width >= 1 && width <= kLongestSide && height >= 1 && height <= kLongestSide &&
         static_cast<std::size_t>(width * height) <= kMostCells;
}

Map::Map(std::int32_t width, std::int32_t height, bool passable) : width_(width), height_(height) {
  if (!size_allowed(width, height)) {
    throw std::invalid_argument(concat("a map cannot be ", width, " x ", height,
                                       ": each side must be 1 to ", kLongestSide, ", with at most ",
                                       kMostCells, " cells in all"));
  }
  passable_.assign(static_cast<std::size_t>(width) * height, passable);
}

void Map::set_passable(Cell cell, bool passable) {
  if (!contains(cell)) throw std::invalid_argument(concat(cell, " is outside the map"));
  passable_[index(cell)] = passable;
}

void Map::set_cost(Cell cell, double cost) {
  if (!contains(cell)) throw std::invalid_argument(concat(cell, " is outside the map"));
  if (!cost_allowed(cost))
    throw std::invalid_argument(concat("a cost must be 0.01 to 655, not ", cost));
  const auto percent = static_cast<std::uint16_t>(std::lround(cost * 100));
  if (percent == cost_percent(cell)) return;
  percent_.resize(cell_count(), 100);
  if (percent_[index(cell)] == 100) ++terrain_cells_;
  percent_[index(cell)] = percent;
  if (percent == 100 && --terrain_cells_ == 0) percent_.clear();
}

MoveMask Map::legal_moves(Cell cell, Moves moves) const {
  if (!contains(cell)) return 0;
  unsigned open = 0;
  for (const Move move : moves_of(moves)) {
    open |= static_cast<unsigned>(passable(step(cell, move))) << static_cast<unsigned>(move);
  }
  // Diagonal `i` lies between the straight moves `i` and `i + 1`.
  const unsigned straight = open & 0xf;
  const unsigned corners = straight & (straight >> 1 | straight << 3);
  return static_cast<MoveMask>(open & (straight | corners << 4));
}

std::vector<Cell> Map::passable_cells() const {
  std::vector<Cell> cells;
  for (std::int32_t y = 0; y < height_; ++y) {
    for (std::int32_t x = 0; x < width_; ++x) {
      if (passable_[index({x, y})]) cells.push_back({x, y});
    }
  }
  return cells;
}

}  // namespace chase
