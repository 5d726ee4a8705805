#include "agents/roadmap/navigator.h"

#include "agents/roadmap/line_tests.h"

namespace chase::agents {

RoadmapSearch& Navigator::search() {
  if (!search_) search_.emplace(roadmap_);
  return *search_;
}

void Navigator::look(Route& route, Walker walker) {
  using enum Route::State;
  const World& world = roadmap_.world();
  const Steering& steering = walker.steering;
  walker.radius = std::min(walker.radius, roadmap_.clearance()) * kSlimBody;
  route.wait = static_cast<std::uint16_t>(steering.interval - 1);
  const float slim = walker.radius * kThinBody;
  if (route.state == direct && world.clear(walker.at, route.goal, slim)) return;

  // A straight line to the goal knows nothing of weights, except those that stand for zones.
  const bool may_skip_all =
      steering.lookahead > 0 && (steering.weights == nullptr || !steering.shunned.empty());
  const bool skips_all = may_skip_all && short_cut(walker, route.goal);
  const auto keeps_sub_goal = [&] {
    return route.state == by_roadmap && world.clear(walker.at, roadmap_.place(route.next), slim);
  };
  if (!skips_all && (keeps_sub_goal() || plan(route, walker))) {
    route.state = by_roadmap;
    skip_ahead(route, walker);
  } else if (skips_all ||
             (steering.weights == nullptr && world.clear(walker.at, route.goal, walker.radius))) {
    route.state = direct;
  } else {
    route.state = unreachable;
    route.wait = kStepsBetweenRetries;
  }
  route.aim = route.state == by_roadmap ? roadmap_.place(route.next).at : route.goal.at;
}

bool Navigator::plan(Route& route, const Walker& walker) {
  const auto attach = [&](Place place) {
    const NodeId node = roadmap_.attach(place, walker.radius);
    return node != kNoNode ? node : roadmap_.attach(place, walker.radius * kThinBody);
  };
  if (route.last == kNoNode) route.last = attach(route.goal);
  route.next = route.last == kNoNode ? kNoNode : attach(walker.at);
  route.ahead.clear();
  if (route.next == kNoNode || !roadmap_.connected(route.next, route.last)) return false;
  const Steering& steering = walker.steering;
  const ArcWeights* weights = weights_.value_or(steering.weights);
  if (steering.routing == Routing::oracle && weights == nullptr) return true;
  if (!search().find_path(route.next, route.last, steering.routing, weights, walker.budget,
                          route.ahead)) {
    return false;
  }
  std::ranges::reverse(route.ahead);
  route.ahead.pop_back();
  return true;
}

void Navigator::skip_ahead(Route& route, const Walker& walker) const {
  const Steering& steering = walker.steering;
  for (std::uint32_t skipped = 0; skipped < std::max(steering.lookahead, 1U); ++skipped) {
    const NodeId after = after_next(route);
    const Place place = after == kNoNode ? route.goal : roadmap_.place(after);
    const bool reached = distance(walker.at.at, roadmap_.place(route.next).at) < steering.reach;
    const bool moves_on = reached
                              ? roadmap_.world().clear(walker.at, place, walker.radius * kThinBody)
                              : steering.lookahead > 0 && short_cut(walker, place);
    if (!moves_on) return;
    if (after == kNoNode) {
      route.state = Route::State::direct;
      return;
    }
    route.next = after;
    if (!route.ahead.empty()) route.ahead.pop_back();
  }
}

NodeId Navigator::after_next(const Route& route) const {
  if (!route.ahead.empty()) return route.ahead.back();
  const std::optional<Arc> arc = roadmap_.oracle().first_move(route.next, route.last);
  return arc ? arc->head : kNoNode;
}

bool Navigator::short_cut(const Walker& walker, Place to) const {
  return roadmap_.world().clear(walker.at, to, walker.radius + walker.steering.margin) &&
         !trespasses(walker.steering, walker.at.at, to.at);
}

std::vector<Place> Navigator::path(Place from, Place to, float radius, const Steering& steering,
                                   Budget& budget) {
  Route route;
  route.go_to(to);
  std::vector<Place> corners{from};
  while (corners.size() <= roadmap_.node_count() + 1) {
    look(route, {corners.back(), radius, steering, budget});
    if (route.unreachable()) break;
    corners.push_back(route.state == Route::State::direct ? to : roadmap_.place(route.next));
    if (route.state == Route::State::direct) return corners;
  }
  return {};
}

}  // namespace chase::agents
