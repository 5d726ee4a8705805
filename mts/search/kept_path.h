#pragma once

#include <cstddef>
#include <vector>

#include "mts/agents.h"

namespace chase::mts {

/// A shortest path that a hunter keeps for as long as it is provably shortest. Unlike a
/// PlanningHunter's it outlasts cells that open far away, and takes no memory for each cell.
class KeptPath {
 public:
  void clear() { rewrite().clear(); }

  /// To be filled with a shortest path from the hunter's cell, with both ends; or with nothing.
  std::vector<Cell>& rewrite() {
    place_ = 0;
    return cells_;
  }

  /// Whether it is a shortest path to the target. It must be asked at each decision, and is cleared
  /// if it is not.
  bool serves(const View& view);

  /// Move::none at its end.
  Move take_step();

 private:
  bool outlasts(const View& view) const;

  std::vector<Cell> cells_;
  std::size_t place_ = 0;  // of the hunter
};

}  // namespace chase::mts
