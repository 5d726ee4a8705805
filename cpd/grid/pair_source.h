#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "cpd/grid/components.h"
#include "cpd/grid/map.h"
#include "cpd/grid/scenario.h"
#include "cpd/support/random.h"

namespace chase {

/// Draws the pairs of seeded_pairs() one at a time. The components must outlive it.
class PairSource {
 public:
  PairSource(const Map& map, const Components& components)
      : components_(components),
        can_differ_(components.largest().size() > 1),
        starts_(map.passable_cells()) {
    if (starts_.empty()) throw std::invalid_argument("the map has no passable cell");
    if (can_differ_)
      std::erase_if(starts_, [&](Cell cell) { return components.around(cell).size() == 1; });
  }

  Instance draw(std::size_t index, Random& random) const {
    for (;;) {
      const Cell start = starts_[random.below(starts_.size())];
      const auto goals = components_.around(start);
      const Cell goal = goals[random.below(goals.size())];
      if (goal != start || !can_differ_) return {.index = index, .start = start, .goal = goal};
    }
  }

 private:
  const Components& components_;
  bool can_differ_;
  std::vector<Cell> starts_;
};

}  // namespace chase
