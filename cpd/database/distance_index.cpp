#include "cpd/database/distance_index.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "cpd/database/instruction_sets.h"
#include "cpd/database/tables.h"
#include "cpd/grid/terrain.h"
#include "cpd/support/compiler.h"

namespace chase {
namespace {

template <class T>
std::span<const T> items_of(const SharedArray<char>& bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

// Most patterns have at most four blocks, and reading one twice costs less than a wrong guess at
// where they end.
template <class W>
CHASE_INLINE inline W least_sum(const W* a, const W* b, std::size_t blocks) {
  constexpr std::size_t kPerBlock = DistanceIndex::kBlockBytes / sizeof(W);
  const auto sum = [&](std::size_t i) { return static_cast<W>(a[i] + b[i]); };
  W least = kFar<W>;
  if (blocks > 4) {
    const std::size_t count = (blocks - 1) / 4 * 4 * kPerBlock;
    for (std::size_t i = 0; i < count; ++i) least = std::min(least, sum(i));
    a += count;
    b += count;
    blocks -= count / kPerBlock;
  }
  const std::size_t second = (blocks - 1) / 2 * kPerBlock;
  const std::size_t third = blocks / 2 * kPerBlock;
  const std::size_t last = (blocks - 1) * kPerBlock;
  CHASE_UNROLL(1)  // GCC makes vector code of the loop, but not of its unrolled steps
  for (std::size_t i = 0; i < kPerBlock; ++i) {
    least = std::min(least, std::min(std::min(sum(i), sum(second + i)),
                                     std::min(sum(third + i), sum(last + i))));
  }
  return least;
}

// kFar<Weight> if there is no path.
template <class W>
CHASE_INLINE inline Weight least_weight(const DistanceIndex& index, NodeId from, std::size_t to,
                                        std::uint64_t inward_labels) {
  using Node = DistanceIndex::Node<W>;
  const Node& source = items_of<Node>(index.nodes)[from];
  const Node& target = items_of<Node>(index.nodes)[to];
  if (source.place.component != target.place.component) [[unlikely]]
    return kFar<Weight>;
  const std::uint32_t level = std::countl_zero((source.place.path ^ target.place.path) |
                                               source.place.end_mark() | target.place.end_mark());
  const auto label = [&](const Node& node, std::uint64_t twin) -> const DistanceIndex::Label<W>& {
    if (level < Node::kTopLevels) [[likely]]
      return node.top[level];
    const auto labels = items_of<DistanceIndex::Label<W>>(index.deep_labels);
    return labels[twin + index.level_starts[level] + node.place.rank];
  };
  const auto& out = label(source, 0);
  const auto& in = label(target, inward_labels);
  const std::size_t blocks = std::min<std::size_t>(out.size, in.size);
  if (blocks == 0 || std::max<std::size_t>(out.first, in.first) + blocks >
                         index.patterns.size() / DistanceIndex::kBlockBytes) [[unlikely]]
    return kFar<Weight>;
  const auto pattern = [&](std::size_t first) {
    return reinterpret_cast<const W*>(index.patterns.data() + first * DistanceIndex::kBlockBytes);
  };
  const W least = least_sum(pattern(out.first), pattern(in.first), blocks);
  if (least == kFar<W>) [[unlikely]]
    return kFar<Weight>;
  return Weight{out.offset} + in.offset + least;
}

// Calls `query` with a number of the index's type of weight, compiled for this processor.
template <class Query>
CHASE_INLINE inline auto with_index(const Tables& tables, Query query, auto from, auto to) {
  return with_weight_type(tables.distances->shape.weight_bytes, [&](auto type) {
    return tables.use_avx2 ? Avx2::run(query, type, &tables, from, to)
                           : Portable::run(query, type, &tables, from, to);
  });
}

// The least multiple of 2^-64 above a / b, modulo 1. `b` must fit 32 bits.
std::uint64_t fixed_point(std::uint64_t a, std::uint64_t b) {
  const std::uint64_t high = a % b << 32;
  return (high / b << 32) + (high % b << 32) / b + 1;
}

}  // namespace

CellNumbers::CellNumbers(const Map& map) : width_(map.width()), height_(map.height()) {
  std::vector<Strip> strips((map.cell_count() + 31) / 32);
  for (const Cell cell : map.passable_cells())
    strips[map.index(cell) / 32].passable |= 1U << map.index(cell) % 32;
  for (NodeId end = 0; Strip & strip : strips) strip.end = end += std::popcount(strip.passable);
  strips_ = std::move(strips);
}

// A weight is s * straight + d * diagonal, so modulo one unit it is the other count times the other
// unit. Since diagonal^2 = 2 straight^2 +- 1, the inverses of the units are at hand.
StepCounter::StepCounter(WeightScale scale) {
  const auto [straight, diagonal, terrain] = scale;
  if (straight == 0 || diagonal == 0) return;
  const bool above = diagonal * diagonal > 2 * straight * straight;
  straight_ = fixed_point(above ? 2 * (diagonal - straight) : 2 * straight, diagonal);
  diagonal_ = fixed_point(above ? diagonal : 2 * straight - diagonal, straight);
}

bool DistanceIndex::in_bounds(std::size_t node_count) const {
  if (!is_possible(shape.scale, shape.weight_bytes) || level_starts.size() != kLevels) return false;
  return with_weight_type(shape.weight_bytes, [&]<class W>(W /*type*/) {
    const auto all = items_of<Node<W>>(nodes);
    const std::size_t labels = items_of<Label<W>>(deep_labels).size();
    const auto has_its_labels = [&](const Node<W>& node) {
      const Place& place = node.place;
      return place.path != 0 &&
             (place.depth() < Node<W>::kTopLevels ||
              shape.inward_labels + level_starts[place.depth()] + place.rank < labels);
    };
    return all.size() >= node_count && shape.inward_nodes == all.size() - node_count &&
           shape.inward_labels <= labels && std::ranges::is_sorted(level_starts) &&
           level_starts.back() <= labels && std::ranges::all_of(all, has_its_labels);
  });
}

std::optional<double> indexed_length(const Tables& tables, Cell from, Cell to) noexcept {
  const auto query = []<class W>(W /*type*/, const Tables* all, Cell start,
                                 Cell goal) -> std::optional<double> {
    const DistanceIndex& index = *all->distances;
    NodeId source = 0;
    NodeId target = 0;
    if (!index.cells.find(start, source) || !index.cells.find(goal, target)) [[unlikely]]
      return std::nullopt;
    const Weight weight = least_weight<W>(index, source, target, 0);
    if (weight == kFar<Weight>) return std::nullopt;
    const WeightScale& scale = index.shape.scale;
    return cost_of(all->grid->map,
                   sizeof(W) < 8 ? index.steps.length(scale, weight) : scale.length(weight));
  };
  return with_index(tables, query, from, to);
}

std::optional<std::uint64_t> indexed_cost(const Tables& tables, NodeId from, NodeId to) noexcept {
  const auto query = []<class W>(W /*type*/, const Tables* all, NodeId source, NodeId target) {
    const DistanceIndex& index = *all->distances;
    return least_weight<W>(index, source, index.shape.inward_nodes + target,
                           index.shape.inward_labels);
  };
  const Weight weight = with_index(tables, query, from, to);
  if (weight == kFar<Weight>) return std::nullopt;
  return tables.distances->shape.scale.cost(weight);
}

}  // namespace chase
