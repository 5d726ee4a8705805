#include "cpd/build/corner_sweep.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <queue>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include "cpd/build/corner_ground.h"
#include "cpd/build/kernels.h"
#include "cpd/database/rows_builder.h"
#include "cpd/grid/components.h"
#include "cpd/support/compiler.h"
#include "cpd/support/parallel.h"
#include "cpd/support/platform.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpd/build/corner_sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace chase::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A corner whose row is being made.
struct CornerSource {
  struct FirstHop {
    CornerId to;
    Weight weight;
    std::uint32_t rank;
  };

  // Of equally good hops the lowest rank is stored. Rank 0 is for all that no path would turn here
  // for. Then come the longest legs, and of those the shortest rays: a path that went on from such
  // a hop by any other way than round its wall would have had a better rank.
  CornerSource(const CornerGround& ground, CornerId corner) : id(corner), symbols{corner} {
    const Corners& corners = ground.corners;
    const auto hop = [&](CornerId to) {
      return Hop(corners.moves(), corners[id].at, corners[to].at);
    };
    std::vector<std::pair<CornerId, Move>> ends;
    const auto add = [&](CornerId to, Move ray) { ends.emplace_back(to, ray); };
    corners.follow_hops(corners[id].at, 0xff, add);
    // A hop may pass a corner at which its ray stops.
    for (std::size_t followed = 0; followed < ends.size();) {
      const auto [end, ray] = ends[followed++];
      corners.follow_rays(corners[end].at, move_bit(ray), add);
    }
    std::ranges::sort(ends, std::greater(), [&](const auto& end) {
      return std::tuple(hop(end.first).leg_steps(), ~hop(end.first).ray_steps(), end.first);
    });
    for (const auto& [to, ray] : ends) {
      const bool taut = contains(corners[id].departures(), hop(to).first_move());
      hops.push_back({to, hop(to).weight(ground.costs),
                      taut ? static_cast<std::uint32_t>(symbols.size()) : 0});
      if (taut) symbols.push_back(to);
    }
  }

  CornerId id;
  std::vector<Symbol> symbols;  // by rank
  std::vector<FirstHop> hops;
  std::vector<Run> runs;
};

// Makes the rows of a few corners at once, one in each lane. A key is a distance above the rank of
// a first hop, so that a minimum settles both. A search of the corners gives their keys, and every
// cell is one hop from a corner, which a pass down the map and a pass up it follow.
template <class Key>
class CornerSweep {
 public:
  static constexpr std::size_t kLanes = hn::MaxLanes(hn::ScalableTag<Key>());

  explicit CornerSweep(const CornerGround& ground) : ground_(ground) {}

  /// False if a Key is too narrow for them.
  bool make_rows(std::span<CornerSource> sources) {
    unsigned bits = 0;
    for (const CornerSource& source : sources)
      bits = std::max(bits, static_cast<unsigned>(std::bit_width(source.symbols.size())));
    if (bits >= too_many_bits_ || ground_.heaviest_step >= kHighest >> bits) return false;
    rank_bits_ = bits;
    far_ = static_cast<Key>(kHighest - (ground_.heaviest_step << bits));
    if (!cells_) {
      cells_ = allocate(ground_.node_of_column.size());
      corners_ = allocate(ground_.corner_ids.size());
      floors_ = allocate(ground_.corner_ids.size());
    }
    search_corners(sources);
    pass_down(sources);
    if (!pass_up(sources.size())) {
      too_many_bits_ = bits;
      return false;
    }
    compress(sources);
    return true;
  }

 private:
  using Tag = hn::ScalableTag<Key>;
  using Vector = hn::Vec<Tag>;
  using Keys = hwy::AlignedFreeUniquePtr<Key[]>;  // NOLINT(*-avoid-c-arrays)
  static constexpr Key kHighest = std::numeric_limits<Key>::max();

  static Keys allocate(std::size_t vectors) {
    Keys keys = hwy::AllocateAligned<Key>(vectors * kLanes);
    if (!keys) throw std::bad_alloc();
    platform::prefer_huge_pages(keys.get(), vectors * kLanes * sizeof(Key));
    return keys;
  }

  static HWY_INLINE Vector load(const Key* keys, std::size_t i) {
    return hn::Load(Tag(), keys + i * kLanes);
  }
  static HWY_INLINE void store(Vector value, Key* keys, std::size_t i) {
    hn::Store(value, Tag(), keys + i * kLanes);
  }
  HWY_INLINE Vector weighing(Weight weight) const {
    return hn::Set(Tag(), static_cast<Key>(weight << rank_bits_));
  }

  // The rank of a way that passes no corner, and so ends at a wildcard.
  Key direct() const { return static_cast<Key>(low_bits(rank_bits_)); }

  // Dijkstra's for all lanes at once. A corner comes up again if a lane improves later, which is
  // rare, since the sources lie together.
  void search_corners(std::span<const CornerSource> sources) {
    Key* const keys = corners_.get();
    std::fill_n(keys, ground_.corner_ids.size() * kLanes, far_);
    std::fill_n(floors_.get(), ground_.corner_ids.size() * kLanes, 0);
    std::vector<Key> queued(ground_.corner_ids.size(), kHighest);
    using Entry = std::pair<Key, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto enqueue = [&](std::uint32_t corner, Key key) {
      if (key < queued[corner]) queue.emplace(queued[corner] = key, corner);
    };
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      for (const auto& hop : sources[lane].hops) {
        if (hop.weight >= far_ >> rank_bits_) continue;
        const std::uint32_t corner = hop.to - ground_.corner_ids.first;
        keys[corner * kLanes + lane] = static_cast<Key>(hop.weight << rank_bits_ | hop.rank);
        floors_[corner * kLanes + lane] = keys[corner * kLanes + lane];
        enqueue(corner, keys[corner * kLanes + lane]);
      }
    }
    while (!queue.empty()) {
      const auto [key, corner] = queue.top();
      queue.pop();
      if (key != queued[corner]) continue;
      queued[corner] = kHighest;
      const Vector here = load(keys, corner);
      for (const CornerGround::Link& link : ground_.links_from(corner)) {
        const Vector offer =
            hn::Max(hn::Add(here, weighing(link.weight)), load(floors_.get(), link.to));
        const Vector known = load(keys, link.to);
        const auto better = hn::Lt(offer, known);
        if (hn::AllFalse(Tag(), better)) continue;
        store(hn::Min(offer, known), keys, link.to);
        const Vector changed = hn::IfThenElse(better, offer, hn::Set(Tag(), kHighest));
        enqueue(link.to, hn::GetLane(hn::MinOfLanes(Tag(), changed)));
      }
    }
  }

  // Takes every step from some cells to those in the next line.
  HWY_INLINE void cross(std::uint32_t from, std::uint32_t to, std::uint32_t length) {
    Key* const keys = cells_.get();
    const Vector straight = weighing(ground_.costs.straight);
    // With 4 moves it stands for two steps, both of which a bridge allows.
    const Vector diagonal = weighing(diagonal_weight());
    Vector left = load(keys, from);
    Vector middle = left;
    for (std::uint32_t i = 0; i < length; ++i) {
      const Vector right = load(keys, from + std::min(i + 1, length - 1));
      const Vector best =
          hn::Min(hn::Add(middle, straight), hn::Add(hn::Min(left, right), diagonal));
      store(hn::Min(best, load(keys, to + i)), keys, to + i);
      left = middle;
      middle = right;
    }
  }

  Weight diagonal_weight() const {
    return ground_.corners.moves() == Moves::eight ? ground_.costs.diagonal : 2;
  }

  void pass_down(std::span<const CornerSource> sources) {
    Key* const keys = cells_.get();
    for (const CornerGround::Line& line : ground_.lines) {
      const Vector far = hn::Set(Tag(), far_);
      for (const std::uint32_t node : line.nodes) store(far, keys, node);
      for (const std::uint32_t i : line.corners_by_node) {
        const std::uint32_t corner = ground_.corners_by_node[i];
        store(load(corners_.get(), corner), keys, ground_.node_of_corner[corner]);
        const std::size_t lane = corner + ground_.corner_ids.first - sources.front().id;
        if (lane < sources.size()) keys[ground_.node_of_corner[corner] * kLanes + lane] = direct();
      }
      for (const std::uint32_t i : line.bridges) {
        const CornerGround::Bridge bridge = ground_.bridges[i];
        cross(bridge.upper, bridge.lower, bridge.length);
      }
    }
  }

  // False if a key of the first `lanes` lanes overflowed.
  bool pass_up(std::size_t lanes) {
    Key* const keys = cells_.get();
    const Vector straight = weighing(ground_.costs.straight);
    const Vector far = hn::Set(Tag(), far_);
    Vector highest = hn::Zero(Tag());
    for (std::size_t y = ground_.lines.size(); y-- > 0;) {
      const CornerGround::Line& line = ground_.lines[y];
      const std::uint32_t lead = std::min(line.nodes.first, 2 * line.nodes.size());
      for (const std::uint32_t i : line.spans) {
        // From both ends at once, since each way must wait for its last step.
        const IndexRange span = ground_.spans[i];
        Vector east = far;
        Vector west = far;
        for (std::uint32_t a = span.first, b = span.last - 1; a < span.last; ++a, --b) {
          CHASE_PREFETCH(keys + std::size_t{a - lead} * kLanes);
          east = hn::Min(hn::Add(east, straight), load(keys, a));
          store(east, keys, a);
          west = hn::Min(hn::Add(west, straight), load(keys, b));
          store(west, keys, b);
          // Past the middle, both ways have been at both cells.
          if (a >= b) highest = hn::Max(highest, hn::Max(load(keys, a), west));
        }
      }
      for (const std::uint32_t i : line.bridges) {
        const CornerGround::Bridge bridge = ground_.bridges[i];
        cross(bridge.lower, bridge.upper, bridge.length);
      }
    }
    return hn::AllFalse(Tag(), hn::And(hn::Eq(highest, far), hn::FirstN(Tag(), lanes)));
  }

  // The first column from `i` on where some lane's rank is neither its run's nor direct. This loop
  // stands alone so that it stays in registers.
  HWY_NOINLINE std::size_t next_change(std::size_t i, const Key* ranks_of_runs) {
    constexpr std::size_t kAhead = 96;
    const Key* const keys = cells_.get();
    const std::span<const std::uint32_t> nodes = ground_.node_of_column;
    const Vector runs = hn::Load(Tag(), ranks_of_runs);
    const Vector rank_mask = hn::Set(Tag(), direct());
    for (; i < nodes.size(); ++i) {
      CHASE_PREFETCH(keys + nodes[std::min(i + kAhead, nodes.size() - 1)] * kLanes);
      const Vector ranks = hn::And(load(keys, nodes[i]), rank_mask);
      if (!hn::AllTrue(Tag(), hn::Or(hn::Eq(ranks, runs), hn::Eq(ranks, rank_mask)))) break;
    }
    return i;
  }

  void compress(std::span<CornerSource> sources) {
    const std::span<const std::uint32_t> nodes = ground_.node_of_column;
    const Moves moves = ground_.corners.moves();
    const Vector rank_mask = hn::Set(Tag(), direct());
    HWY_ALIGN std::array<Key, kLanes> runs{};
    runs.fill(direct());
    for (std::size_t i = 0; (i = next_change(i, runs.data())) < nodes.size(); ++i) {
      const Key* const keys = &cells_[nodes[i] * kLanes];
      const Vector ranks = hn::And(load(keys, 0), rank_mask);
      std::uint64_t lanes = 0;
      hn::StoreMaskBits(Tag(),
                        hn::And(hn::Ne(ranks, load(runs.data(), 0)), hn::Ne(ranks, rank_mask)),
                        reinterpret_cast<std::uint8_t*>(&lanes));
      const Goal& goal = ground_.goal_of_column[i];
      for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        CornerSource& source = sources[lane];
        const Corner& corner = ground_.corners[source.id];
        if (Corners::is_clear(corner, Hop(moves, corner.at, goal.at), goal)) continue;
        runs[lane] = keys[lane] & direct();
        const auto start = static_cast<Column>(source.runs.empty() ? 0 : ground_.first_column + i);
        source.runs.push_back({start, source.symbols[runs[lane]]});
      }
    }
  }

  const CornerGround& ground_;
  Keys corners_;
  Keys floors_;  // the first hops' own keys, so that a hop passes the corners that it need not stop
                 // at
  Keys cells_;
  unsigned rank_bits_ = 0;
  unsigned too_many_bits_ = 32;
  Key far_ =
      0;  // no key is higher, its rank is direct(), and a step or a link from it does not overflow
};

}  // namespace

void sweep_corners(const CornerGround& ground, IndexRange ids, RowsBuilder& rows) {
  CornerSweep<std::uint32_t> narrow(ground);
  CornerSweep<std::uint64_t> wide(ground);
  std::vector<CornerSource> batch;
  for (const CornerId id : ids) {
    batch.emplace_back(ground, id);
    if (batch.size() < decltype(narrow)::kLanes && id + 1 < ids.last) continue;
    for (std::span rest(batch.data(), narrow.make_rows(batch) ? 0 : batch.size()); !rest.empty();) {
      const std::span some = rest.first(std::min(rest.size(), decltype(wide)::kLanes));
      if (!wide.make_rows(some))
        throw std::invalid_argument("the map's paths are too long to add up exactly in 64 bits");
      rest = rest.subspan(some.size());
    }
    for (CornerSource& source : batch) {
      if (source.runs.empty()) source.runs.push_back({0, source.id});
      rows.add_row(source.runs);
    }
    batch.clear();
  }
}

}  // namespace chase::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace chase {

std::shared_ptr<const CornerRows> sweep_corner_rows(const Tables& tables, unsigned threads,
                                                    const Progress& progress) {
  const auto& [map, moves, index] = *tables.grid;
  Corners corners(map, moves, index);
  const StepCosts costs = exact_step_costs(moves, Components(map).step_bound() + 2);
  std::vector<Cell> cells(tables.column_count());
  const std::vector<Column> columns = columns_by_node(tables);
  for (std::size_t node = 0; const Cell cell : map.passable_cells()) cells[columns[node++]] = cell;

  std::vector<CornerGround> grounds;
  std::vector<std::pair<std::size_t, IndexRange>> jobs;
  IndexRange ids;
  for (Column first = 0; const Column end : tables.component_ends) {
    ids.first = ids.last;
    while (ids.last < corners.size() && index.column(corners[ids.last].at) < end) ++ids.last;
    for (CornerId id = ids.first; id < ids.last; id += kCornerRowsAJob)
      jobs.push_back({grounds.size(), {id, std::min(id + kCornerRowsAJob, ids.last)}});
    if (ids.size() > 0)
      grounds.emplace_back(corners, ids, first, std::span(cells).subspan(first, end - first),
                           costs);
    first = end;
  }

  const RunFormat format = CornerRows::run_format(tables.column_count(), corners);
  std::vector<Rows> parts(jobs.size());
  const auto make_part = [&](std::size_t job) {
    RowsBuilder builder(format);
    CHASE_KERNEL(sweep_corners)(grounds[jobs[job].first], jobs[job].second, builder);
    parts[job] = std::move(builder).finish();
  };
  parallel_for(jobs.size(), threads, make_part, progress);
  std::size_t runs = 0;
  for (const Rows& part : parts) runs += part.run_count();
  RowsBuilder builder(format, corners.size(), runs);
  for (Rows& part : parts) {
    const Rows rows = std::exchange(part, {});
    builder.add_rows(rows, {0, rows.row_count()});
  }
  return std::make_shared<const CornerRows>(std::move(corners), std::move(builder).finish(),
                                            tables.column_count(), false);
}

}  // namespace chase
#endif
