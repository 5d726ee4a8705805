#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "agents/roadmap/roadmap.h"
#include "cpd/harness/budget.h"

namespace chase::agents {

/// Costs for a roadmap's arcs in place of their own. Change them only between decisions.
class ArcWeights {
 public:
  static constexpr Cost kClosed = std::numeric_limits<Cost>::max();

  explicit ArcWeights(const Roadmap& roadmap);

  Cost operator[](ArcId arc) const { return costs_[arc]; }

  /// Makes an arc cost its length times `factor`. An infinite factor closes it.
  void scale(ArcId arc, float factor);

  /// Whether no arc is cheaper than in the oracle, whose distances are then lower bounds.
  bool never_cheaper() const { return cheaper_ == 0; }

  /// No arc has had a lesser factor.
  float least_factor() const { return least_factor_; }

 private:
  std::span<const Arc> arcs_;
  std::vector<Cost> costs_;
  std::size_t cheaper_ = 0;
  float least_factor_ = 1;
};

enum class Routing : std::uint8_t {
  oracle,  ///< First moves from the CPD; with weights, a search that has the CPD as its heuristic.
  astar,   ///< The baseline: A* with the straight-line distance.
};

template <class Length>
class PathSearch;

/// Finds cheapest paths on a roadmap. It owns the scratch memory, so each thread needs its own.
class RoadmapSearch {
 public:
  explicit RoadmapSearch(const Roadmap& roadmap);
  RoadmapSearch(RoadmapSearch&& other) noexcept;
  ~RoadmapSearch();

  /// Fills `path`, both ends included, and gives its cost; none if there is no path. `weights` may
  /// be null.
  std::optional<std::uint64_t> find_path(NodeId from, NodeId to, Routing routing,
                                         const ArcWeights* weights, Budget& budget,
                                         std::vector<NodeId>& path);

 private:
  using Search = PathSearch<std::uint64_t>;

  template <class Estimate, class Ends>
  NodeId search(NodeId from, NodeId to, const ArcWeights* weights, Budget& budget,
                Estimate estimate, Ends ends);
  NodeId search_by_oracle(NodeId from, NodeId to, const ArcWeights& weights, Budget& budget);
  NodeId search_by_distance(NodeId from, NodeId to, const ArcWeights* weights, Budget& budget);
  std::uint64_t walk_from_both_ends(NodeId from, NodeId to, std::vector<NodeId>& path);

  const Roadmap& roadmap_;
  std::unique_ptr<Search> search_;
  std::vector<std::uint8_t> exact_;  // of a node with an estimate: its path has no changed arc
  std::vector<NodeId> far_half_;
};

}  // namespace chase::agents
