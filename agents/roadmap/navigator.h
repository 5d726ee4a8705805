#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "agents/roadmap/search.h"

namespace chase::agents {

/// How a group follows the roadmap.
struct Steering {
  Routing routing = Routing::oracle;
  std::uint32_t lookahead = 4;  ///< Nodes that one look may skip. 0 keeps to the links.
  std::uint32_t interval = 5;   ///< Steps from one look to the next.
  float reach = 0.5F;           ///< A sub-goal this near counts as reached.
  float margin = 0;             ///< Short cuts keep this much farther from walls.
  const ArcWeights* weights = nullptr;
  Rings shunned{};  ///< No short cut passes through these.
};

/// One agent's way to its goal. With the oracle it holds no path, only the next node.
struct Route {
  enum class State : std::uint8_t {
    idle,         ///< It has no goal.
    fresh,        ///< Nothing is planned yet.
    by_roadmap,   ///< `next` is the sub-goal.
    direct,       ///< The goal is in a straight line.
    unreachable,  ///< It is tried again now and then.
  };

  Place goal{};
  Vec2 aim{};  ///< Where it heads now: the sub-goal, or the goal.
  NodeId next = kNoNode;
  NodeId last = kNoNode;  ///< The node that the goal is attached to.
  std::uint16_t wait = 0;
  State state = State::idle;
  std::vector<NodeId> ahead{};  ///< Of a path from a search: what follows `next`, last first.

  /// Costs nothing until the next Navigator::aim(). Call it again to plan again.
  void go_to(Place place) {
    goal = place;
    last = kNoNode;
    state = State::fresh;
  }
  void stop() { state = State::idle; }
  bool has_goal() const { return state != State::idle; }
  bool unreachable() const { return state == State::unreachable; }
};

/// Leads agents along their routes. Each thread needs its own.
class Navigator {
 public:
  explicit Navigator(const Roadmap& roadmap) : roadmap_(roadmap) {}

  /// For agents whose Steering has the weights of another roadmap. `weights`, which may be null,
  /// take their place.
  Navigator(const Roadmap& roadmap, const ArcWeights* weights)
      : roadmap_(roadmap), weights_(weights) {}

  const Roadmap& roadmap() const { return roadmap_; }

  /// Where a disc should head now; its own position if there is nowhere to go. Call it each step.
  Vec2 aim(Route& route, Place at, float radius, const Steering& steering, Budget& budget) {
    if (route.state == Route::State::idle) return at.at;
    const bool due = route.wait == 0 || route.state == Route::State::fresh ||
                     (route.state == Route::State::by_roadmap &&
                      length_squared(route.aim - at.at) < square(steering.reach));
    if (due) {
      look(route, {at, radius, steering, budget});
    } else {
      --route.wait;
    }
    return route.unreachable() ? at.at : route.aim;
  }

  /// The corners of the whole smoothed way, from `from` to `to`; empty if there is none.
  std::vector<Place> path(Place from, Place to, float radius, const Steering& steering,
                          Budget& budget);

  RoadmapSearch& search();

 private:
  struct Walker {
    Place at;
    float radius;
    const Steering& steering;
    Budget& budget;
  };

  void look(Route& route, Walker walker);
  bool plan(Route& route, const Walker& walker);
  void skip_ahead(Route& route, const Walker& walker) const;
  NodeId after_next(const Route& route) const;
  bool short_cut(const Walker& walker, Place to) const;

  const Roadmap& roadmap_;
  std::optional<const ArcWeights*> weights_;
  std::optional<RoadmapSearch> search_;  // made at first use, which the oracle never needs
};

}  // namespace chase::agents
