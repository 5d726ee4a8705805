#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cpd/harness/objective.h"
#include "mts/files/event_file.h"

namespace chase::mts {

/// How the hunters share out the prey; see docs/reference/chases.md.
struct Teamwork {
  Objective objective = Objective::total;
  std::uint64_t period = 1;  ///< Rounds between assignments; 0 waits for a capture.
  bool by_search = false;    ///< Distances come from a search for each prey, not the database.
};

/// What happens to the map; see docs/reference/chases.md.
struct Upheaval {
  std::vector<Event> events{};      ///< By round.
  double closed_share = 0;          ///< Of the cells, closed by the seed before the first round.
  std::uint32_t churn = 0;          ///< The cells that the seed changes in each round.
  std::uint64_t churn_rounds = 50;  ///< How long each stays changed.
  std::uint8_t churn_cost = 0;      ///< What it then costs; 0 closes it.
  std::uint32_t shift = 0;          ///< In each round, so many cells close and so many walls open.

  bool any() const { return !events.empty() || closed_share > 0 || churn > 0 || shift > 0; }
};

/// How many columns and rows away the hunters notice things. None is everywhere; 0 is refused.
struct Senses {
  std::optional<std::int32_t> sensor{};  ///< The states of cells.
  std::optional<std::int32_t> sight{};   ///< Prey.
  bool unexplored = false;  ///< They start out believing that every cell is open. Needs `sensor`.
  bool line_of_sight = false;  ///< Walls and closed cells block `sensor` and `sight`.
};

/// What sets a chase apart from one on a fixed map in plain view.
struct Conditions {
  Teamwork teamwork{};
  Upheaval upheaval{};
  Senses senses{};

  /// Whether the map that the hunters know can differ from the world's.
  bool map_changes() const { return upheaval.any() || senses.unexplored; }
};

}  // namespace chase::mts
