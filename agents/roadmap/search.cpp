#include "agents/roadmap/search.h"

#include <utility>

#include "agents/roadmap/path_search.h"
#include "cpd/database/graph_lookup.h"
#include "cpd/database/tables_access.h"

namespace chase::agents {
namespace {

struct OracleWalk {
  NodeId at;
  NodeId goal;
  std::vector<NodeId>& passed;
  std::uint64_t cost = 0;

  template <class Lookup>
  [[gnu::always_inline]] void step(Lookup lookup) {
    const Arc& arc = *lookup.first_arc(at, lookup.column(goal));
    cost += arc.cost;
    passed.push_back(std::exchange(at, arc.head));
  }
};

// A link costs the same both ways, so a second walk can come from the goal. Each heads for the
// other's start, and so neither waits for the other's lookups. Where paths tie they may miss each
// other, and then `out` goes the whole way. It is left with the path, whose cost is returned.
template <class Lookup>
[[gnu::always_inline]] inline std::uint64_t meet_halfway(Lookup lookup, OracleWalk out,
                                                         OracleWalk back) {
  while (out.at != back.at && out.at != out.goal) {
    out.step(lookup);
    if (back.at != out.at && back.at != back.goal) back.step(lookup);
  }
  out.passed.push_back(out.at);
  if (out.at != back.at) return out.cost;
  out.passed.insert(out.passed.end(), back.passed.rbegin(), back.passed.rend());
  return out.cost + back.cost;
}

}  // namespace

ArcWeights::ArcWeights(const Roadmap& roadmap) : arcs_(roadmap.graph().arcs()) {
  for (const Arc& arc : arcs_) costs_.push_back(arc.cost);
}

void ArcWeights::scale(ArcId arc, float factor) {
  const Cost own = arcs_[arc].cost;
  const double cost = std::ceil(own * double{factor});
  if (costs_[arc] < own) --cheaper_;
  costs_[arc] =
      factor == kInfinity ? kClosed : static_cast<Cost>(std::clamp(cost, 1.0, kClosed - 1.0));
  if (costs_[arc] < own) ++cheaper_;
  least_factor_ = std::clamp(factor, 0.0F, least_factor_);
}

RoadmapSearch::RoadmapSearch(const Roadmap& roadmap)
    : roadmap_(roadmap), search_(std::make_unique<Search>()), exact_(roadmap.node_count()) {}

RoadmapSearch::RoadmapSearch(RoadmapSearch&& other) noexcept = default;
RoadmapSearch::~RoadmapSearch() = default;

std::optional<std::uint64_t> RoadmapSearch::find_path(NodeId from, NodeId to, Routing routing,
                                                      const ArcWeights* weights, Budget& budget,
                                                      std::vector<NodeId>& path) {
  path.clear();
  if (!roadmap_.connected(from, to)) return std::nullopt;
  if (routing == Routing::oracle && weights == nullptr) return walk_from_both_ends(from, to, path);
  const NodeId last = routing == Routing::oracle && weights->never_cheaper()
                          ? search_by_oracle(from, to, *weights, budget)
                          : search_by_distance(from, to, weights, budget);
  if (last == kNoNode) return std::nullopt;
  Search& nodes = *search_;
  for (NodeId node = last; node != Search::kStart; node = nodes[node].via) path.push_back(node);
  std::ranges::reverse(path);
  while (const std::optional<Arc> arc = roadmap_.oracle().first_move(path.back(), to)) {
    path.push_back(arc->head);
  }
  return nodes[last].cost + nodes[last].estimate;
}

// A*, which returns the first node at which it `ends`.
template <class Estimate, class Ends>
NodeId RoadmapSearch::search(NodeId from, NodeId to, const ArcWeights* weights, Budget& budget,
                             Estimate estimate, Ends ends) {
  Search& nodes = *search_;
  budget.count_search();
  nodes.begin(roadmap_.node_count());
  nodes[to].estimate = 0;
  nodes.reach(from, Search::kStart, 0, estimate);
  while (const std::optional<NodeId> node = nodes.next()) {
    if (ends(*node)) return *node;
    budget.count_expansions(1);
    const std::uint64_t so_far = nodes[*node].cost;
    for (const Arc& arc : roadmap_.graph().arcs_from(*node)) {
      const Cost cost = weights != nullptr ? (*weights)[roadmap_.id_of(arc)] : arc.cost;
      if (cost != ArcWeights::kClosed) nodes.reach(arc.head, *node, so_far + cost, estimate);
    }
  }
  return kNoNode;
}

// It ends as soon as the oracle knows the rest of the way.
NodeId RoadmapSearch::search_by_oracle(NodeId from, NodeId to, const ArcWeights& weights,
                                       Budget& budget) {
  const auto pass = [&](const Arc& arc) {
    const bool exact =
        exact_[arc.head] != 0 && weights[roadmap_.arc_between(arc.tail, arc.head)] == arc.cost;
    exact_[arc.tail] = exact ? 1 : 0;
    return arc.cost;
  };
  exact_[to] = 1;
  return search(
      from, to, &weights, budget,
      [&](NodeId node) { return search_->estimate_by_oracle(roadmap_.oracle(), node, to, pass); },
      [&](NodeId node) { return exact_[node] != 0; });
}

NodeId RoadmapSearch::search_by_distance(NodeId from, NodeId to, const ArcWeights* weights,
                                         Budget& budget) {
  const float scale = Roadmap::kCostPerUnit * (weights != nullptr ? weights->least_factor() : 1);
  const Vec2 goal = roadmap_.place(to).at;
  const auto estimate = [&](NodeId node) {
    return static_cast<std::int64_t>(distance(roadmap_.place(node).at, goal) * scale);
  };
  return search(from, to, weights, budget, estimate, [&](NodeId node) { return node == to; });
}

std::uint64_t RoadmapSearch::walk_from_both_ends(NodeId from, NodeId to,
                                                 std::vector<NodeId>& path) {
  far_half_.clear();
  return with_graph_lookup<GraphQuery::walk>(tables_of(roadmap_.oracle()), [&](auto lookup) {
    return meet_halfway(lookup, {from, to, path}, {to, from, far_half_});
  });
}

}  // namespace chase::agents
