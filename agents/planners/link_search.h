#pragma once

#include <optional>
#include <span>
#include <vector>

#include "agents/planners/leg_costs.h"
#include "agents/roadmap/path_search.h"

namespace chase::agents {

/// Finds cheapest paths on an elastic roadmap. The oracle's distances guide it while they are lower
/// bounds, and straight lines otherwise. Each thread needs its own.
class LinkSearch {
 public:
  struct Start {
    NodeId node;
    float cost;
  };

  struct Path {
    NodeId first = kNoNode;
    std::vector<Leg> legs{};  ///< The last first.
  };

  /// The cost, with that of the start; none if there is no path.
  std::optional<float> find(const LegCosts& costs, std::span<const Start> starts, NodeId goal,
                            Path& path);

  // Since it was made.
  std::uint64_t searches() const { return search_.searches(); }
  std::uint64_t expansions() const { return search_.expansions(); }
  std::uint64_t oracle_searches() const { return oracle_searches_; }

 private:
  using Search = PathSearch<float>;

  Search search_;
  std::uint64_t oracle_searches_ = 0;
};

}  // namespace chase::agents
