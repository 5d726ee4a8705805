// Highway includes this file once for each instruction set, hence the guard that toggles.
#if defined(CHASE_BATCH_SEARCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CHASE_BATCH_SEARCH_INL_H
#undef CHASE_BATCH_SEARCH_INL_H
#else
#define CHASE_BATCH_SEARCH_INL_H
#endif

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "cpd/build/hierarchy.h"
#include "cpd/build/lanes_inl.h"
#include "cpd/build/open_ground.h"

HWY_BEFORE_NAMESPACE();
namespace chase::HWY_NAMESPACE {

/// What all the batches of a sweep read.
template <class W>
struct SweepInput {
  const MoveGraph& graph;
  const Layout& layout;
  const Hierarchy<W>& hierarchy;
  const OpenGround& ground;
};

/// PHAST (Delling, Goldberg, Nowatzyk and Werneck, 2011) for a batch of sources, with the set of
/// optimal first moves beside each distance. The search starts from the heads of the sources' arcs,
/// so a source's own label is that of a round trip, and lies on no shortest path.
///
/// On a map, a node *in the clear* has only open ground in the box round it and the sources. Its
/// label follows from its coordinates, which spares the many arcs of a long separator.
template <class W>
class BatchSearch {
 public:
  using Tag = typename Lanes<W>::Tag;
  using Vector = typename Lanes<W>::Vector;

  struct Label {
    Lanes<W> distance;
    Lanes<W> moves;  ///< On a map, bits above the moves mean something only in a separator.
  };

  explicit BatchSearch(const SweepInput<W>& input)
      : graph_(input.graph),
        layout_(input.layout),
        ground_(input.ground),
        up_(input.hierarchy.up),
        down_(input.hierarchy.down()),
        labels_(layout_.slot_count),
        in_the_clear_(layout_.slot_count) {
    unreached_.distance.values.fill(kFar<W>);
    unreached_.moves.values.fill(static_cast<W>(W{1} << graph_.no_path));
  }

  /// Searches upward from `sources`, which are columns under `root` and fill whole vectors.
  void start(std::uint32_t root, std::span<const Column> sources, std::span<const Target> targets) {
    sources_ = sources;
    seeds_.clear();
    for (std::uint32_t lane = 0; lane < sources.size(); ++lane) {
      for (const std::uint32_t arc : graph_.arcs_from(targets[sources[lane]].node)) {
        seeds_.push_back({layout_.member_of_node[graph_.head[arc]], lane, arc});
      }
    }
    low_ = high_ = targets[sources.front()].at;
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      const Cell at = targets[sources[lane]].at;
      x_.values[lane] = static_cast<W>(at.x);
      y_.values[lane] = static_cast<W>(at.y);
      low_ = {std::min(low_.x, at.x), std::min(low_.y, at.y)};
      high_ = {std::max(high_.x, at.x), std::max(high_.y, at.y)};
    }
    near_cells_.clear();
    search_up(root, seeds_);
    near_cells_.push_back({root, 0});  // a sentinel: no walk comes back to the root
    next_near_ = 0;
  }

  /// The vectors for which the cell that a walk in pre-order has come to holds a source or the head
  /// of its arc, as bits. They must enter it.
  std::uint64_t near_vectors(std::uint32_t index) const {
    return index == near_cells_[next_near_].index ? near_cells_[next_near_].vectors : 0;
  }

  /// Labels a cell's separator, in the vectors that `active` has a bit for. Its ancestors must have
  /// been entered in those, and no other cell since.
  void enter(std::uint32_t index, std::uint64_t active) {
    const FlatCell& cell = layout_.cells[index];
    const bool near = near_vectors(index) != 0;
    const Label* const start = near ? saved_[next_near_].data() : &unreached_;
    if (near) ++next_near_;
    label_clear_nodes(cell, active);
    in_parts(active, [&]<std::size_t kCount>(std::uint64_t& left) {
      pull_down<kCount>(cell, start, near, left);
    });
    if (cell.is_leaf() || !graph_.moves) return;
    if (graph_.moves == Moves::four) return mark_rules<FourRules>(cell, active);
    mark_rules<EightRules>(cell, active);
  }

  Label& label(Slot slot) { return labels_[slot]; }
  const Label& label(Slot slot) const { return labels_[slot]; }

  // Where the sources lie.
  HWY_INLINE Vector x(std::size_t v) const { return x_.vector(v); }
  HWY_INLINE Vector y(std::size_t v) const { return y_.vector(v); }

 private:
  // The few steps that need rules choose them as they run, so that the rest is compiled once.
  using FourRules = RuleLanes<W, Moves::four>;
  using EightRules = RuleLanes<W, Moves::eight>;

  static constexpr std::size_t kVectors = Lanes<W>::kVectors;

  struct Seed {
    std::uint32_t member;
    std::uint32_t lane;
    std::uint32_t arc;
  };

  struct NearCell {
    std::uint32_t index;
    std::uint64_t vectors;
  };

  using Bundle = typename Shortcuts<W>::Bundle;

  // Plain pointers, which need not be read again after each store of a vector.
  struct Arcs {
    explicit Arcs(const Shortcuts<W>& all)
        : starts(all.starts.data()), arcs(all.arcs.data()), bundles(all.bundles.data()) {}

    // Takes a member's loose arcs, and those of each bundle that is `worth` it.
    template <class Take, class Worth>
    HWY_INLINE void visit(std::size_t member, Take take, Worth worth) const {
      const auto* arc = arcs + starts[member].arc;
      const Bundle* const last = bundles + starts[member + 1].bundle;
      const Bundle* bundle = bundles + starts[member].bundle;
      for (const auto* end = arc + starts[member + 1].loose; arc != end; ++arc) take(*arc);
      for (; bundle != last; ++bundle) {
        const auto* const end = arc + bundle->size;
        if (!worth(*bundle)) arc = end;
        for (; arc != end; ++arc) take(*arc);
      }
    }

    const typename Shortcuts<W>::Start* starts;
    const typename Shortcuts<W>::Arc* arcs;
    const Bundle* bundles;
  };

  // A shorter path replaces the moves, and an equal one adds its own.
  static HWY_INLINE void relax(Vector offer, Vector offered_moves, Vector& distance,
                               Vector& moves) {
    const Vector best = hn::Min(distance, offer);
    moves = hn::Or(hn::IfThenElseZero(hn::Eq(best, distance), moves),
                   hn::IfThenElseZero(hn::Eq(best, offer), offered_moves));
    distance = best;
  }

  // Some of a label's vectors, while they are in registers.
  template <std::size_t kCount>
  class Part {
   public:
    // Takes the first `kCount` bits out of `vectors`.
    HWY_INLINE explicit Part(std::uint64_t& vectors) {
      for (std::size_t i = 0; i < kCount; ++i, vectors &= vectors - 1)
        which_[i] = std::countr_zero(vectors);
    }

    HWY_INLINE void load(const Label& label) {
      for (std::size_t i = 0; i < kCount; ++i) {
        distance_[i] = label.distance.vector(which(i));
        moves_[i] = label.moves.vector(which(i));
      }
    }

    HWY_INLINE void store(Label& label) const {
      for (std::size_t i = 0; i < kCount; ++i) {
        label.distance.set(which(i), distance_[i]);
        label.moves.set(which(i), moves_[i]);
      }
    }

    HWY_INLINE bool is_reached() const {
      Vector least = distance_[0];
      for (std::size_t i = 1; i < kCount; ++i) least = hn::Min(least, distance_[i]);
      return !hn::AllTrue(Tag(), hn::Eq(least, hn::Set(Tag(), kFar<W>)));
    }

    HWY_INLINE void relax_from(const Label& from, W weight) {
      for (std::size_t i = 0; i < kCount; ++i) {
        relax(plus(from.distance.vector(which(i)), weight), from.moves.vector(which(i)),
              distance_[i], moves_[i]);
      }
    }

    HWY_INLINE void relax_into(Label& to, W weight) const {
      for (std::size_t i = 0; i < kCount; ++i) {
        Vector distance = to.distance.vector(which(i));
        Vector moves = to.moves.vector(which(i));
        relax(plus(distance_[i], weight), moves_[i], distance, moves);
        to.distance.set(which(i), distance);
        to.moves.set(which(i), moves);
      }
    }

    HWY_INLINE bool could_gain_from(const Label& from, W weight) const {
      auto any = hn::FirstN(Tag(), 0);
      for (std::size_t i = 0; i < kCount; ++i)
        any = hn::Or(any, at_most(plus(from.distance.vector(which(i)), weight), distance_[i]));
      return !hn::AllFalse(Tag(), any);
    }

    HWY_INLINE bool could_improve(const Label& to, W weight) const {
      auto any = hn::FirstN(Tag(), 0);
      for (std::size_t i = 0; i < kCount; ++i)
        any = hn::Or(any, at_most(plus(distance_[i], weight), to.distance.vector(which(i))));
      return !hn::AllFalse(Tag(), any);
    }

   private:
    static HWY_INLINE Vector plus(Vector a, W b) { return hn::Add(a, hn::Set(Tag(), b)); }
    static HWY_INLINE auto at_most(Vector a, Vector b) { return hn::Eq(hn::Min(a, b), a); }

    HWY_INLINE std::size_t which(std::size_t i) const { return kCount == kVectors ? i : which_[i]; }

    std::array<Vector, kCount> distance_;
    std::array<Vector, kCount> moves_;
    std::array<std::size_t, kCount> which_;
  };

  bool is_in_the_clear(Cell low, Cell high) const {
    return ground_.is_clear({std::min(low_.x, low.x), std::min(low_.y, low.y)},
                            {std::max(high_.x, high.x), std::max(high_.y, high.y)});
  }

  // Notes which of a cell's own nodes are in the clear, and labels and marks those in `vectors`.
  void label_clear_nodes(const FlatCell& cell, std::uint64_t vectors) {
    if (!graph_.moves) return;
    const std::span<const Cell> positions = ground_.positions(cell.members);
    std::uint8_t* const clear = in_the_clear_.data() + cell.first_slot;
    const bool all = is_in_the_clear(cell.low, cell.high);
    std::fill_n(clear, positions.size(), all ? 1 : 0);
    if (!all) {
      // A leaf's nodes have too few arcs to repay a test of each.
      const Cell nearest{std::clamp(low_.x, cell.low.x, cell.high.x),
                         std::clamp(low_.y, cell.low.y, cell.high.y)};
      if (cell.is_leaf() || !is_in_the_clear(nearest, nearest)) return;
      std::ranges::transform(positions, clear, [&](Cell at) { return is_in_the_clear(at, at); });
    }
    if (graph_.moves == Moves::four) return label_directly<FourRules>(cell, vectors);
    label_directly<EightRules>(cell, vectors);
  }

  template <class Rules>
  HWY_INLINE void label_directly(const FlatCell& cell, std::uint64_t vectors) {
    const std::span<const Cell> positions = ground_.positions(cell.members);
    const std::uint8_t* const clear = in_the_clear_.data() + cell.first_slot;
    const auto straight = static_cast<W>(ground_.straight());
    const auto diagonal = static_cast<W>(ground_.diagonal());
    const Vector marks = hn::Set(Tag(), W{Rules::kRuleSymbols | Rules::kDirect});
    Label* const own = labels_.data() + cell.first_slot;
    for (; vectors != 0; vectors &= vectors - 1) {
      const std::size_t v = std::countr_zero(vectors);
      const Vector from_x = x(v);
      const Vector from_y = y(v);
      for (std::size_t i = 0; i < positions.size(); ++i) {
        if (clear[i] == 0) continue;
        const Cell at = positions[i];
        const Vector distance = Rules::direct_distance(from_x, from_y, at, straight, diagonal);
        const auto is_source = hn::Eq(distance, hn::Zero(Tag()));
        own[i].distance.set(v, hn::IfThenElse(is_source, hn::Set(Tag(), kFar<W>), distance));
        own[i].moves.set(v, hn::Or(Rules::direct_moves(from_x, from_y, at), marks));
      }
    }
  }

  // Beside each separator node's moves, the rules that suit it and whether its path is direct: it
  // is a gate of many cells.
  template <class Rules>
  void mark_rules(const FlatCell& cell, std::uint64_t vectors) {
    const auto straight = static_cast<W>(ground_.straight());
    const auto diagonal = static_cast<W>(ground_.diagonal());
    Label* const own = labels_.data() + cell.first_slot;
    const std::uint8_t* const marked = in_the_clear_.data() + cell.first_slot;
    const std::span<const Cell> positions = ground_.positions(cell.members);
    for (; vectors != 0; vectors &= vectors - 1) {
      const std::size_t v = std::countr_zero(vectors);
      const Vector from_x = x(v);
      const Vector from_y = y(v);
      for (std::size_t i = 0; i < positions.size(); ++i) {
        if (marked[i] != 0) continue;
        const Cell at = positions[i];
        const Vector moves = hn::And(own[i].moves.vector(v), hn::Set(Tag(), Rules::kMoveSymbols));
        const auto direct = hn::Eq(own[i].distance.vector(v),
                                   Rules::direct_distance(from_x, from_y, at, straight, diagonal));
        own[i].moves.set(v, hn::Or3(moves, Rules::suited_at(from_x, from_y, at, moves),
                                    hn::IfThenElseZero(direct, hn::Set(Tag(), Rules::kDirect))));
      }
    }
  }

  // Moves the seeds of members before `end` to the front, and splits them off.
  static std::span<Seed> take_seeds(std::span<Seed>& seeds, std::uint32_t end) {
    const auto rest = std::partition(seeds.begin(), seeds.end(),
                                     [end](const Seed& seed) { return seed.member < end; });
    const std::span<Seed> taken(seeds.begin(), rest);
    seeds = seeds.subspan(taken.size());
    return taken;
  }

  void plant(const Seed& seed, Label& label) const {
    const auto weight = static_cast<W>(graph_.weight[seed.arc]);
    W& distance = label.distance.values[seed.lane];
    W& moves = label.moves.values[seed.lane];
    if (weight > distance) return;
    moves = static_cast<W>((weight == distance ? moves : 0) | W{1} << graph_.symbol[seed.arc]);
    distance = weight;
  }

  std::uint64_t vectors_in(const FlatCell& cell, std::span<const Seed> seeds) const {
    std::uint64_t vectors = 0;
    for (const Seed& seed : seeds) vectors |= std::uint64_t{1} << seed.lane / Lanes<W>::kPerVector;
    for (std::size_t lane = 0; lane < sources_.size(); ++lane) {
      if (cell.columns.contains(sources_[lane]))
        vectors |= std::uint64_t{1} << lane / Lanes<W>::kPerVector;
    }
    return vectors;
  }

  void search_up(std::uint32_t index, std::span<Seed> seeds) {
    const FlatCell& cell = layout_.cells[index];
    const std::uint64_t vectors = vectors_in(cell, seeds);
    if (vectors == 0) return;
    const std::size_t place = near_cells_.size();
    near_cells_.push_back({index, vectors});
    if (saved_.size() == place) saved_.emplace_back();
    if (saved_[place].size() < cell.members.size())
      saved_[place] = std::vector<Label>(cell.members.size());
    Label* const own = labels_.data() + cell.first_slot;
    for (std::uint32_t i = 0; i < cell.members.size(); ++i) copy(unreached_, own[i]);
    label_clear_nodes(cell, vectors);
    for (const Seed& seed : take_seeds(seeds, cell.members.last))
      plant(seed, own[seed.member - cell.members.first]);
    if (!cell.is_leaf()) {
      search_up(index + 1, take_seeds(seeds, layout_.cells[cell.second_child].members.first));
      search_up(cell.second_child, seeds);
    }
    in_parts(vectors,
             [&]<std::size_t kCount>(std::uint64_t& left) { push_up<kCount>(cell, left); });
    for (std::uint32_t i = 0; i < cell.members.size(); ++i) copy(own[i], saved_[place][i]);
  }

  static HWY_INLINE void copy(const Label& from, Label& to) {
    for (std::size_t v = 0; v < kVectors; ++v) {
      to.distance.set(v, from.distance.vector(v));
      to.moves.set(v, from.moves.vector(v));
    }
  }

  // Calls `work<kCount>` until it has taken all of `vectors`, up to four at a time.
  template <class Work>
  static HWY_INLINE void in_parts(std::uint64_t vectors, Work work) {
    if constexpr (kVectors >= 4) {
      while (std::popcount(vectors) >= 4) work.template operator()<4>(vectors);
      if (std::popcount(vectors) == 3) work.template operator()<3>(vectors);
    }
    if (std::popcount(vectors) == 2) work.template operator()<2>(vectors);
    if (vectors != 0) work.template operator()<1>(vectors);
  }

  template <std::size_t kCount>
  HWY_NOINLINE void push_up(const FlatCell& cell, std::uint64_t& vectors) {
    Part<kCount> part(vectors);
    Label* const labels = labels_.data();
    const std::uint8_t* const in_the_clear = in_the_clear_.data();
    const Arcs arcs(up_);
    const IndexRange members = cell.members;
    Label* const own = labels + cell.first_slot;
    const auto offer = [&](const auto& arc) HWY_ATTR {
      if (in_the_clear[arc.higher] == 0) part.relax_into(labels[arc.higher], arc.weight);
    };
    for (std::uint32_t i = members.size(); i-- > 0;) {
      part.load(own[i]);
      if (!part.is_reached()) continue;
      arcs.visit(members.first + i, offer, [&](const Bundle& bundle) HWY_ATTR {
        return part.could_improve(labels[bundle.centre], bundle.bound);
      });
    }
  }

  // Each member starts from `start`, or from its own label in an array there.
  template <std::size_t kCount>
  HWY_NOINLINE void pull_down(const FlatCell& cell, const Label* start, bool start_is_array,
                              std::uint64_t& vectors) {
    Part<kCount> part(vectors);
    Label* const labels = labels_.data();
    const std::uint8_t* const in_the_clear = in_the_clear_.data();
    const Arcs arcs(down_);
    const std::size_t stride = start_is_array ? 1 : 0;
    Slot slot = cell.first_slot;
    for (std::uint32_t member = cell.members.first, end = cell.members.last; member < end;
         ++member, ++slot, start += stride) {
      if (in_the_clear[slot] != 0) continue;
      part.load(*start);
      arcs.visit(
          member,
          [&](const auto& arc) HWY_ATTR { part.relax_from(labels[arc.higher], arc.weight); },
          [&](const Bundle& bundle)
              HWY_ATTR { return part.could_gain_from(labels[bundle.centre], bundle.bound); });
      part.store(labels[slot]);
    }
  }

  Label unreached_;
  Lanes<W> x_{};
  Lanes<W> y_{};
  const MoveGraph& graph_;
  const Layout& layout_;
  const OpenGround& ground_;
  const Shortcuts<W>& up_;
  const Shortcuts<W>& down_;
  std::span<const Column> sources_;
  Cell low_;  // the corners of the box round the sources
  Cell high_;
  std::vector<Label> labels_;               // by slot
  std::vector<std::uint8_t> in_the_clear_;  // by slot
  std::vector<Seed> seeds_;
  std::vector<NearCell> near_cells_;       // in pre-order
  std::vector<std::vector<Label>> saved_;  // their labels after the upward search
  std::size_t next_near_ = 0;
};

}  // namespace chase::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
