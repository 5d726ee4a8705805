#include "agents/planners/link_search.h"

namespace chase::agents {

std::optional<float> LinkSearch::find(const LegCosts& costs, std::span<const Start> starts,
                                      NodeId goal, Path& path) {
  const ElasticRoadmap& roadmap = costs.roadmap();
  const float rate = costs.least_rate();
  const bool by_oracle = rate >= 1 && !roadmap.has_added_links();
  oracle_searches_ += by_oracle ? 1 : 0;
  const auto length_of = [](const Arc& arc) {
    return static_cast<float>(arc.cost) / Roadmap::kCostPerUnit;
  };
  const auto estimate = [&](NodeId node) {
    return by_oracle ? search_.estimate_by_oracle(roadmap.roadmap().oracle(), node, goal, length_of)
                     : distance(roadmap.at(node), roadmap.at(goal)) * rate;
  };
  search_.begin(roadmap.roadmap().node_count());
  search_[goal].estimate = 0;
  for (const Start& start : starts) {
    if (!roadmap.roadmap().connected(start.node, goal)) continue;
    search_.reach(start.node, Search::kStart, start.cost, estimate);
  }
  std::optional<NodeId> node = search_.next();
  for (; node && *node != goal; node = search_.next()) {
    const float cost = search_[*node].cost;
    for (const Leg leg : roadmap.legs_from(*node)) {
      search_.reach(roadmap.head(leg), leg.index(), cost + costs(leg), estimate);
    }
  }
  if (!node) return std::nullopt;
  path.legs.clear();
  for (path.first = goal; search_[path.first].via != Search::kStart;) {
    path.legs.push_back(Leg::from_index(search_[path.first].via));
    path.first = roadmap.tail(path.legs.back());
  }
  return search_[goal].cost;
}

}  // namespace chase::agents
