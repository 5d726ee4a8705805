#include "mts/loop/range.h"

#include <algorithm>

namespace chase::mts {
namespace {

// The cells within a radius that are on the map, by two corners.
struct Window {
  Cell first;
  Cell last;

  bool holds(Cell cell) const {
    return cell.x >= first.x && cell.x <= last.x && cell.y >= first.y && cell.y <= last.y;
  }
};

Window window_round(const SearchGrid& grid, Cell at, std::int32_t radius) {
  const Cell corner = grid.cell(static_cast<CellId>(grid.cell_count() - 1));
  return {{std::max(at.x - radius, 0), std::max(at.y - radius, 0)},
          {at.x + std::min(radius, corner.x - at.x), at.y + std::min(radius, corner.y - at.y)}};
}

// Cells sideways for each cell ahead.
struct Slope {
  std::int64_t aside;
  std::int64_t ahead;
};

// What is still lit of one row of a quadrant.
struct Beam {
  std::int32_t depth;
  Slope from;
  Slope to;
};

// Rounds a half up.
std::int32_t nearest_whole(std::int64_t aside, std::int64_t ahead) {
  const std::int64_t twice = 2 * aside + ahead;
  return static_cast<std::int32_t>((twice < 0 ? twice - 2 * ahead + 1 : twice) / (2 * ahead));
}

// Symmetric shadowcasting, as Albert Ford describes it: an open cell is seen if the line between
// the two middles meets no blocked cell, and a blocked one if any of it is lit.
void cast_light(const SearchGrid& grid, Cell eye, Move facing, const Window& window,
                std::vector<CellId>& cells) {
  const Cell ahead = step({}, facing);
  std::vector<Beam> beams{{1, {-1, 1}, {1, 1}}};
  while (!beams.empty()) {
    auto [depth, from, to] = beams.back();
    beams.pop_back();
    const std::int32_t last = -nearest_whole(-depth * to.aside, to.ahead);
    bool passes = false;  // through the cell before
    for (std::int32_t side = nearest_whole(depth * from.aside, from.ahead); side <= last; ++side) {
      const Cell cell{eye.x + depth * ahead.x + side * ahead.y,
                      eye.y + depth * ahead.y + side * ahead.x};
      const bool open = window.holds(cell) && !grid.blocked(grid.id(cell));
      const bool middle_is_lit =
          side * from.ahead >= depth * from.aside && side * to.ahead <= depth * to.aside;
      if (open ? middle_is_lit : window.holds(cell)) cells.push_back(grid.id(cell));
      if (!open) {
        if (passes) beams.push_back({depth + 1, from, {2 * side - 1, std::int64_t{2} * depth}});
        from = {2 * side + 1, std::int64_t{2} * depth};
      }
      passes = open;
    }
    if (passes) beams.push_back({depth + 1, from, to});
  }
}

}  // namespace

void list_in_range(const SearchGrid& grid, std::span<const Cell> hunters, Range range,
                   std::vector<CellId>& cells) {
  cells.clear();
  for (const Cell at : hunters) {
    const Window window = window_round(grid, at, range.radius);
    if (range.line_of_sight) {
      cells.push_back(grid.id(at));
      for (const Move facing : moves_of(Moves::four)) cast_light(grid, at, facing, window, cells);
      continue;
    }
    for (std::int32_t y = window.first.y; y <= window.last.y; ++y) {
      for (std::int32_t x = window.first.x; x <= window.last.x; ++x) {
        cells.push_back(grid.id({x, y}));
      }
    }
  }
}

}  // namespace chase::mts
