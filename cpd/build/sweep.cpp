#include "cpd/build/sweep.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <vector>

#include "cpd/build/kernels.h"
#include "cpd/build/open_ground.h"
#include "cpd/build/plain_rows.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpd/build/sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpd/build/skipping_inl.h"

HWY_BEFORE_NAMESPACE();
namespace chase::HWY_NAMESPACE {
namespace {

// Walks the cell tree in column order, and compresses a batch's rows on the way.
template <class W>
class Sweep {
 public:
  Sweep(const SweepInput<W>& input, std::span<const std::vector<Target>> orders)
      : search_(input), input_(input), scans_(orders.size()), targets_(orders.front()) {
    for (std::size_t i = 0; i < orders.size(); ++i) scans_[i].targets = orders[i].data();
  }

  void append(std::span<const Column> sources, std::span<RowsBuilder> rows) {
    constexpr std::int32_t kBand = Lanes<W>::kPerVector < 16 ? 3 : 4;
    const std::vector<std::uint32_t> turns =
        in_clusters(input_.layout, targets_, sources, input_.graph.moves ? kBand : 0);
    for (Scan& scan : scans_) scan.rows.resize(sources.size());
    for (std::span<const std::uint32_t> left = turns; !left.empty();) {
      const std::uint32_t root = input_.layout.root_over(sources[left.front()]);
      batch_.clear();
      for (const std::uint32_t i : left.first(std::min<std::size_t>(left.size(), kSources))) {
        if (input_.layout.cells[root].columns.contains(sources[i])) batch_.push_back(sources[i]);
      }
      const std::size_t count = batch_.size();
      batch_.resize(hwy::RoundUpTo(count, Lanes<W>::kPerVector), Column{batch_.back()});
      search_.start(root, batch_, targets_);
      for (Scan& scan : scans_) scan.common.values.fill(kAnySymbol);
      visit_root(root, ~std::uint64_t{0} >> (64 - batch_.size() / Lanes<W>::kPerVector));
      for (Scan& scan : scans_) {
        for (std::size_t lane = 0; lane < batch_.size(); ++lane) {
          scan.rows[left[std::min(lane, count - 1)]] =
              scan.writers[lane].end_row(scan.common.values[lane]);
        }
      }
      left = left.subspan(count);
    }
    for (std::size_t i = 0; i < scans_.size(); ++i) {
      for (const std::vector<Run>& row : scans_[i].rows) rows[i].add_row(row);
    }
  }

 private:
  using Tag = typename Lanes<W>::Tag;
  using Vector = typename Lanes<W>::Vector;
  static constexpr std::size_t kSources = Lanes<W>::kSources;
  static constexpr W kAnySymbol = std::numeric_limits<W>::max();

  // The rows in one order of columns.
  struct Scan {
    Lanes<W> common;  // the symbols that suit all of each source's current run
    const Target* targets;
    std::array<RowWriter, kSources> writers;
    std::vector<std::vector<Run>> rows;
  };

  // Only the walk is compiled for each set of rules.
  void visit_root(std::uint32_t root, std::uint64_t active) {
    if (!input_.graph.moves) {
      visit<NoRules>(root, active);
    } else if (input_.graph.moves == Moves::four) {
      visit<RuleLanes<W, Moves::four>>(root, active);
    } else {
      visit<RuleLanes<W, Moves::eight>>(root, active);
    }
  }

  // `active` has a bit for each vector of sources that could not skip the cell's parent.
  template <class Rules>
  void visit(std::uint32_t index, std::uint64_t active) {
    const FlatCell& cell = input_.layout.cells[index];
    for (std::uint64_t far = active & ~search_.near_vectors(index); far != 0; far &= far - 1) {
      const int v = std::countr_zero(far);
      if (skip<Rules>(index, v)) active &= ~(std::uint64_t{1} << v);
    }
    if (active == 0) return;
    search_.enter(index, active);
    if (cell.is_leaf()) return extend_leaf<Rules>(cell, active);
    visit<Rules>(index + 1, active);
    visit<Rules>(cell.second_child, active);
  }

  // A skip must leave each run with exactly the symbols that a visit would, or the rows would
  // depend on which sources share a batch. So each run has to go on through the cell, or else end
  // at its first column, before one that does.
  template <class Rules>
  HWY_INLINE bool skip(std::uint32_t index, std::size_t v) {
    constexpr Tag kTag;
    const CellSymbols<W, Rules> cell(search_, input_, index, v);
    if (!hn::AllFalse(kTag, is_empty(cell.sure()))) return false;
    const Column first = input_.layout.cells[index].columns.first;
    Vector alive = hn::Zero(kTag);
    for (const Scan& scan : scans_) {
      const Vector common = scan.common.vector(v);
      const auto ends = is_empty(hn::And(common, cell.sure()));
      alive = hn::Or3(alive, common, hn::VecFromMask(kTag, ends));
      if (hn::AllFalse(kTag, ends)) continue;
      const auto surely_ends = is_empty(hn::And(common, cell.possible_at(scan.targets[first])));
      if (!hn::AllFalse(kTag, hn::AndNot(surely_ends, ends))) return false;
    }
    if (!cell.decides(alive)) return false;
    for (Scan& scan : scans_)
      scan.common.set(v, extend(scan, v, scan.common.vector(v), cell.sure(), first));
    return true;
  }

  static HWY_INLINE auto is_empty(Vector symbols) { return hn::Eq(symbols, hn::Zero(Tag())); }

  // Carries runs on over columns that `symbols` suit, from `first` on, or starts new ones there.
  static HWY_INLINE Vector extend(Scan& scan, std::size_t v, Vector common, Vector symbols,
                                  Column first) {
    const Vector shared = hn::And(common, symbols);
    const auto ends = is_empty(shared);
    if (HWY_LIKELY(hn::AllFalse(Tag(), ends))) return shared;
    scan.common.set(v, common);
    std::uint64_t lanes = 0;
    hn::StoreMaskBits(Tag(), ends, reinterpret_cast<std::uint8_t*>(&lanes));
    for (; lanes != 0; lanes &= lanes - 1) {
      const std::size_t lane = v * Lanes<W>::kPerVector + std::countr_zero(lanes);
      scan.writers[lane].end_run(scan.common.values[lane], first);
    }
    return hn::IfThenElse(ends, symbols, shared);
  }

  template <class Rules>
  void extend_leaf(const FlatCell& leaf, std::uint64_t active) {
    for (std::size_t lane = 0; lane < batch_.size(); ++lane) {
      if (leaf.columns.contains(batch_[lane]))
        search_.label(targets_[batch_[lane]].slot).moves.values[lane] = kAnySymbol;
    }
    for (; active != 0; active &= active - 1) {
      const std::size_t v = std::countr_zero(active);
      if constexpr (Rules::kOnMap) {
        const Vector x = search_.x(v);
        const Vector y = search_.y(v);
        const Vector move_symbols = hn::Set(Tag(), Rules::kMoveSymbols);
        // From afar each rule suggests one move for the whole leaf.
        if (const Rules whole(x, y, leaf.low, leaf.high); whole.is_constant()) {
          extend_runs(leaf, v, [&](Vector moves, Cell /*at*/) HWY_ATTR {
            return hn::OrAnd(whole.suited(moves), moves, move_symbols);
          });
        } else {
          extend_runs(leaf, v, [&](Vector moves, Cell at) HWY_ATTR {
            return hn::OrAnd(Rules::suited_at(x, y, at, moves), moves, move_symbols);
          });
        }
      } else {
        extend_runs(leaf, v, [](Vector moves, Cell /*at*/) HWY_ATTR { return moves; });
      }
    }
  }

  template <class Symbols>
  HWY_INLINE void extend_runs(const FlatCell& leaf, std::size_t v, Symbols symbols_of) {
    const auto* const labels = &search_.label(0);
    const IndexRange columns = leaf.columns;
    for (Scan& scan : scans_) {
      const Target* const targets = scan.targets;
      Vector common = scan.common.vector(v);
      for (const Column column : columns) {
        const Vector moves = labels[targets[column].slot].moves.vector(v);
        common = extend(scan, v, common, symbols_of(moves, targets[column].at), column);
      }
      scan.common.set(v, common);
    }
  }

  BatchSearch<W> search_;
  const SweepInput<W>& input_;
  std::vector<Scan> scans_;
  std::span<const Target> targets_;  // of the first scan
  std::vector<Column> batch_;        // its last source is repeated to fill a vector
};

}  // namespace

void sweep_sources(const MoveGraph& graph, const Layout& layout, const AnyHierarchy& hierarchy,
                   const OpenGround& ground, std::span<const std::vector<Target>> orders,
                   std::span<const Column> sources, std::span<RowsBuilder> rows) {
  const auto sweep = [&]<class W>(const Hierarchy<W>& typed) {
    const SweepInput<W> input{graph, layout, typed, ground};
    Sweep<W>(input, orders).append(sources, rows);
  };
  std::visit(sweep, hierarchy);
}

}  // namespace chase::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace chase {

ScanMaker sweep_scans(const MoveGraph& graph, const Layout& layout, const AnyHierarchy& hierarchy,
                      std::span<const std::span<const NodeId>> orders) {
  std::vector<std::vector<Target>> by_column(orders.size());
  for (std::size_t i = 0; i < orders.size(); ++i) {
    by_column[i].reserve(orders[i].size());
    for (const NodeId node : orders[i]) {
      by_column[i].push_back(
          {node, layout.slot_of_node[node], graph.moves ? graph.position[node] : Cell{}});
    }
  }
  OpenGround open(graph, layout, by_column.front());
  return [&, ground = std::move(open), targets = std::move(by_column)](
             std::span<const Column> sources, std::span<RowsBuilder> rows) {
    CHASE_KERNEL(sweep_sources)(graph, layout, hierarchy, ground, targets, sources, rows);
  };
}

RowMaker sweep_rows(const MoveGraph& graph, const Layout& layout, const AnyHierarchy& hierarchy,
                    std::span<const NodeId> order) {
  std::vector<bool> hub_in_column;
  hub_in_column.reserve(order.size());
  for (const NodeId node : order) hub_in_column.push_back(graph.is_hub(node));
  const bool has_hubs = std::ranges::any_of(order, [&](NodeId node) { return graph.is_hub(node); });
  return [hub_at = std::move(hub_in_column),
          sweep = sweep_scans(graph, layout, hierarchy, {&order, 1}),
          hub_rows = has_hubs ? plain_rows(graph, layout, order) : RowMaker()](
             std::span<const Column> sources, RowsBuilder& rows) {
    const auto is_hub = [&](Column source) -> bool { return hub_at[source]; };
    while (!sources.empty()) {
      const bool hubs = is_hub(sources.front());
      const std::span<const Column> alike(sources.begin(),
                                          std::ranges::find(sources, !hubs, is_hub));
      if (hubs) {
        hub_rows(alike, rows);
      } else {
        sweep(alike, {&rows, 1});
      }
      sources = sources.subspan(alike.size());
    }
  };
}

}  // namespace chase
#endif
