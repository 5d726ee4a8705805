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

  bool any() const { return !events.empty() || closed_share > 0 || churn > 0; }
};

/// How many columns and rows away the hunters notice things. None is everywhere; 0 is refused.
struct Senses {
  std::optional<std::int32_t> sensor{};  ///< The states of cells.
  std::optional<std::int32_t> sight{};   ///< Prey.
};

/// What sets a chase apart from one on a fixed map in plain view.
struct Conditions {
  Teamwork teamwork{};
  Upheaval upheaval{};
  Senses senses{};
};

}  // namespace chase::mts
