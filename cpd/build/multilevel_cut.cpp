#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "cpd/build/cuts.h"
#include "cpd/support/random.h"

// Multilevel bisection (Hendrickson and Leland, 1995; Karypis and Kumar, 1998): merge neighbours
// until the graph is small, cut that, and improve the cut while undoing the merges.
namespace chase {
namespace {

constexpr std::uint32_t kCoarsestSize = 40;
constexpr std::uint64_t kLargestPercent = 70;  // of one side; some slack gives smaller cuts
constexpr std::uint32_t kNobody = std::numeric_limits<std::uint32_t>::max();

// A region whose nodes and links each stand for some number of the original's.
struct MergedGraph {
  struct Link {
    std::uint32_t head;
    std::uint32_t weight;
  };

  std::vector<std::uint32_t> weights{};
  std::vector<std::uint32_t> first_link{0};
  std::vector<Link> links{};
  std::uint32_t total_weight = 0;

  std::uint32_t size() const { return static_cast<std::uint32_t>(weights.size()); }
  std::span<const Link> links_of(std::uint32_t node) const {
    return {links.data() + first_link[node], links.data() + first_link[node + 1]};
  }
};

MergedGraph unmerged(const Region& region) {
  MergedGraph graph{std::vector(region.size(), 1U), region.first_link, {}, region.size()};
  graph.links.reserve(region.links.size());
  for (const std::uint32_t head : region.links) graph.links.push_back({head, 1});
  return graph;
}

// Pairs of nodes to merge. A node without a mate is its own.
class Matching {
 public:
  Matching(const MergedGraph& graph, Random& random)
      : graph_(graph),
        heaviest_(std::max(2U, graph.total_weight / kCoarsestSize * 3 / 2)),
        mates_(graph.size()),
        singles_(graph.size()) {
    std::iota(mates_.begin(), mates_.end(), 0U);
    std::vector<std::uint32_t> order = mates_;
    for (std::uint32_t i = 0; i < graph.size(); ++i)
      std::swap(order[i], order[random.below(i + 1)]);
    for (const std::uint32_t node : order) {
      if (mates_[node] == node) pair_with_a_neighbour(node);
    }
    if (singles_ > graph.size() / 3) pair_siblings();
  }

  std::uint32_t operator[](std::uint32_t node) const { return mates_[node]; }

 private:
  bool may_take(std::uint32_t node, std::uint32_t other) const {
    return mates_[other] == other && graph_.weights[node] + graph_.weights[other] <= heaviest_;
  }

  void join(std::uint32_t node, std::uint32_t other) {
    std::swap(mates_[node], mates_[other]);
    singles_ -= 2;
  }

  // Strong links to light nodes are preferred.
  void pair_with_a_neighbour(std::uint32_t node) {
    std::uint32_t best = kNobody;
    double best_rating = 0;
    for (const auto [head, weight] : graph_.links_of(node)) {
      if (!may_take(node, head)) continue;
      const double rating = static_cast<double>(weight) * weight / graph_.weights[head];
      if (rating <= best_rating) continue;
      best = head;
      best_rating = rating;
    }
    if (best != kNobody) join(node, best);
  }

  // The tips of a star, and nodes without links, would never shrink. They pair with their like.
  void pair_siblings() {
    std::vector<std::uint32_t> waiting_at(graph_.size() + 1, kNobody);
    for (std::uint32_t node = 0; node < graph_.size(); ++node) {
      if (mates_[node] != node) continue;
      const auto links = graph_.links_of(node);
      const std::uint32_t hub = links.empty()
                                    ? graph_.size()
                                    : std::ranges::max(links, {}, &MergedGraph::Link::weight).head;
      if (waiting_at[hub] != kNobody && may_take(node, waiting_at[hub])) {
        join(node, waiting_at[hub]);
      } else {
        waiting_at[hub] = node;
      }
    }
  }

  const MergedGraph& graph_;
  std::uint32_t heaviest_;
  std::vector<std::uint32_t> mates_;
  std::uint32_t singles_;
};

struct Coarsening {
  MergedGraph graph;
  std::vector<std::uint32_t> merged_into;
};

Coarsening coarsen(const MergedGraph& fine, Random& random) {
  const Matching mate(fine, random);
  std::vector<std::uint32_t> merged_into(fine.size());
  MergedGraph coarse{.total_weight = fine.total_weight};
  for (std::uint32_t node = 0; node < fine.size(); ++node) {
    if (mate[node] < node) continue;
    merged_into[node] = merged_into[mate[node]] = coarse.size();
    coarse.weights.push_back(fine.weights[node] +
                             (mate[node] == node ? 0 : fine.weights[mate[node]]));
  }
  coarse.links.reserve(fine.links.size());
  std::vector<std::uint32_t> end_of_link_to(coarse.size());
  const auto add_links = [&](std::uint32_t node) {
    for (const auto [head, weight] : fine.links_of(node)) {
      if (head == mate[node]) continue;
      std::uint32_t& end = end_of_link_to[merged_into[head]];
      if (end > coarse.first_link.back()) {
        coarse.links[end - 1].weight += weight;
      } else {
        coarse.links.push_back({merged_into[head], weight});
        end = static_cast<std::uint32_t>(coarse.links.size());
      }
    }
  };
  for (std::uint32_t node = 0; node < fine.size(); ++node) {
    if (mate[node] < node) continue;
    add_links(node);
    if (mate[node] != node) add_links(mate[node]);
    coarse.first_link.push_back(static_cast<std::uint32_t>(coarse.links.size()));
  }
  return {std::move(coarse), std::move(merged_into)};
}

// Lower is better: first the excess of the larger side over its bound, then the cut's density.
using CutScore = std::pair<std::uint32_t, double>;

struct ScoredCut {
  Sides sides;
  CutScore score;
};

// A cut, improved by moving one node at a time (Fiduccia and Mattheyses, 1982).
class MovingCut {
 public:
  MovingCut(const MergedGraph& graph, Sides sides)
      : graph_(graph),
        sides_(std::move(sides)),
        nodes_(graph.size()),
        largest_side_(static_cast<std::uint32_t>(
            std::max<std::uint64_t>(std::uint64_t{graph.total_weight} * kLargestPercent / 100,
                                    (graph.total_weight + 1) / 2))) {
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
      side_weights_[sides_[node]] += graph.weights[node];
      for (const auto [head, weight] : graph.links_of(node)) {
        nodes_[node].all += weight;
        nodes_[node].across += sides_[head] != sides_[node] ? weight : 0;
      }
      if (sides_[node] == 0) cut_ += nodes_[node].across;
    }
  }

  /// Grows side 1 from nothing to a half, by the cheapest moves.
  void grow_from(std::uint32_t seed) {
    while (2 * side_weights_[1] < graph_.total_weight) {
      while (sides_[seed] == 1) seed = (seed + 1) % graph_.size();
      const Offer* const offer = best_offer(0);
      move_and_lock(offer != nullptr ? offer->node : seed);
    }
  }

  ScoredCut improved() && {
    constexpr int kMostPasses = 10;
    for (int pass = 0; pass < kMostPasses && make_pass();) ++pass;
    return {std::move(sides_), score()};
  }

 private:
  static constexpr std::uint32_t kLocked = kNobody;

  struct NodeState {
    std::uint32_t all = 0;  // the weight of its links
    std::uint32_t across = 0;
    std::uint32_t stamp = 0;  // of its latest offer
  };

  // Of equal gains the latest is taken, so that moves stay together.
  struct Offer {
    std::int64_t gain;
    std::uint32_t stamp;
    std::uint32_t node;

    auto operator<=>(const Offer&) const = default;
  };

  std::int64_t gain_of(std::uint32_t node) const {
    return 2 * std::int64_t{nodes_[node].across} - nodes_[node].all;
  }

  CutScore score() const {
    const std::uint32_t larger = std::max({side_weights_[0], side_weights_[1], largest_side_});
    const double balance = static_cast<double>(side_weights_[0]) * side_weights_[1] + 1;
    return {larger - largest_side_, static_cast<double>(cut_ + 1) / balance};
  }

  void offer(std::uint32_t node) {
    if (nodes_[node].stamp == kLocked) return;
    nodes_[node].stamp = ++clock_;
    if (nodes_[node].across == 0 && nodes_[node].all > 0) return;
    std::vector<Offer>& heap = offers_[sides_[node]];
    heap.push_back({gain_of(node), clock_, node});
    std::ranges::push_heap(heap);
  }

  const Offer* best_offer(std::uint8_t side) {
    std::vector<Offer>& heap = offers_[side];
    while (!heap.empty() && heap.front().stamp != nodes_[heap.front().node].stamp) {
      std::ranges::pop_heap(heap);
      heap.pop_back();
    }
    return heap.empty() ? nullptr : heap.data();
  }

  std::optional<std::uint32_t> next_move() {
    const std::uint8_t larger = side_weights_[1] > side_weights_[0] ? 1 : 0;
    const Offer* best = best_offer(larger);
    const Offer* const other = best_offer(1 - larger);
    if (other != nullptr && side_weights_[larger] + graph_.weights[other->node] <= largest_side_ &&
        (best == nullptr || other->gain > best->gain)) {
      best = other;
    }
    return best == nullptr ? std::nullopt : std::optional(best->node);
  }

  void flip(std::uint32_t node) {
    cut_ -= gain_of(node);
    side_weights_[sides_[node]] -= graph_.weights[node];
    sides_[node] ^= 1;
    side_weights_[sides_[node]] += graph_.weights[node];
    nodes_[node].across = nodes_[node].all - nodes_[node].across;
    for (const auto [head, weight] : graph_.links_of(node))
      nodes_[head].across += sides_[head] != sides_[node] ? weight : -weight;
  }

  void move_and_lock(std::uint32_t node) {
    flip(node);
    nodes_[node].stamp = kLocked;
    for (const auto link : graph_.links_of(node)) offer(link.head);
  }

  // Goes on past moves that make things worse, and then returns to the best cut that it saw.
  bool make_pass() {
    const std::size_t patience = std::clamp<std::size_t>(graph_.size() / 8, 8, 100);
    clock_ = 0;
    for (std::vector<Offer>& heap : offers_) heap.clear();
    for (std::uint32_t node = 0; node < graph_.size(); ++node) {
      nodes_[node].stamp = 0;
      offer(node);
    }
    const CutScore before = score();
    CutScore best = before;
    since_best_.clear();
    for (auto node = next_move(); node && since_best_.size() < patience; node = next_move()) {
      move_and_lock(*node);
      since_best_.push_back(*node);
      if (const CutScore now = score(); now < best) {
        best = now;
        since_best_.clear();
      }
    }
    for (const std::uint32_t node : since_best_) flip(node);
    return best < before;
  }

  const MergedGraph& graph_;
  Sides sides_;
  std::vector<NodeState> nodes_;
  std::uint32_t largest_side_;
  std::array<std::uint32_t, 2> side_weights_{};
  std::int64_t cut_ = 0;
  std::array<std::vector<Offer>, 2> offers_;
  std::uint32_t clock_ = 0;
  std::vector<std::uint32_t> since_best_;
};

Sides grown_cut(const MergedGraph& graph, Random& random) {
  std::array<ScoredCut, 4> tries;
  for (ScoredCut& result : tries) {
    MovingCut cut(graph, Sides(graph.size()));
    cut.grow_from(static_cast<std::uint32_t>(random.below(graph.size())));
    result = std::move(cut).improved();
  }
  return std::ranges::min(tries, {}, &ScoredCut::score).sides;
}

Sides cut_by_levels(const MergedGraph& graph, Random& random) {
  if (graph.size() <= kCoarsestSize) return grown_cut(graph, random);
  const Coarsening coarse = coarsen(graph, random);
  if (coarse.graph.size() > graph.size() - graph.size() / 16) return grown_cut(graph, random);
  const Sides coarse_sides = cut_by_levels(coarse.graph, random);
  Sides sides(graph.size());
  for (std::uint32_t node = 0; node < graph.size(); ++node)
    sides[node] = coarse_sides[coarse.merged_into[node]];
  return MovingCut(graph, std::move(sides)).improved().sides;
}

}  // namespace

Sides multilevel_cut(const Region& region) {
  Random random(1);
  return cut_by_levels(unmerged(region), random);
}

}  // namespace chase
