#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpd/grid/map.h"

namespace chase {

/// The groups of cells that can reach one another. They are the same with 4 moves and with 8,
/// since no diagonal cuts a corner.
class Components {
 public:
  explicit Components(const Map& map);

  std::size_t count() const { return members_.size(); }

  /// The cells that a cell can reach, itself included, row by row; none unless it is passable.
  std::span<const Cell> around(Cell cell) const {
    if (!map_.passable(cell)) return {};
    return members_[label_[map_.index(cell)]];
  }

  /// The cells of the largest component, row by row; none if nothing is passable.
  std::span<const Cell> largest() const;

  /// No two cells are more steps apart than this.
  std::uint32_t step_bound() const { return step_bound_; }

 private:
  void flood(Cell origin);

  Map map_;
  std::vector<std::uint32_t> label_;
  std::vector<std::vector<Cell>> members_;
  std::uint32_t step_bound_ = 0;
};

}  // namespace chase
