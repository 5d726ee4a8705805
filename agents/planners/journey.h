#pragma once

#include <optional>
#include <vector>

#include "agents/planners/link_search.h"

namespace chase::agents {

/// One agent's way over an elastic roadmap.
struct Journey {
  Place goal{};
  LinkSearch::Path path{};  ///< What is left of it. `first` is kNoNode if there is none.
  std::uint32_t due = 0;    ///< The step of its next search.
};

/// Plans journeys and leads agents along them. Each thread needs its own.
class Pilot {
 public:
  struct Traveller {
    Place at;
    float radius;
    float lane;  ///< How far right of the link it keeps against oncoming traffic.
    const LegCosts& costs;
    const Steering& steering;
  };

  /// Whether the goal is near, and nothing is in the way.
  static bool can_finish(const Traveller& traveller, Place goal);

  /// Searches. A sound path to the same goal is kept unless the new one is clearly cheaper.
  void plan(const Traveller& traveller, Place goal, Journey& journey);

  /// Drops the legs that are behind, and gives a point ahead. None if the next legs are broken or
  /// out of sight.
  std::optional<Vec2> aim(const Traveller& traveller, Journey& journey);

  const LinkSearch& search() const { return search_; }

 private:
  /// The levels that a leg's ends span.
  struct Levels {
    float low;
    float high;
  };

  void find_starts(const Traveller& traveller);
  bool lay_trail(const Traveller& traveller, const Journey& journey);
  bool leads_to_trail(const Traveller& traveller, Vec2 point, std::size_t segment) const;
  std::size_t pass_legs(const Traveller& traveller, Journey& journey);

  LinkSearch search_;
  LinkSearch::Path found_;
  std::vector<LinkSearch::Start> starts_;
  std::vector<Vec2> trail_;            // the next stretch of the path
  std::vector<Levels> levels_;         // of each segment of it, among storeys
  std::vector<std::size_t> leg_ends_;  // the places in it of the legs' heads
};

}  // namespace chase::agents
