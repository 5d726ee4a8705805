#include "agents/crowds/backstop.h"

#include <bit>

#include "agents/simulation/motion.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agents/crowds/backstop.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace chase::agents::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kLanes> kFloats;

// A bit for each disc from `first` that overlaps the one in the slot `own`.
HWY_INLINE unsigned overlapping(const Backstop::Discs& discs, std::size_t own, std::size_t first,
                                std::size_t end) {
  const auto x = hn::Sub(hn::LoadU(kFloats, &discs.x[first]), hn::Set(kFloats, discs.x[own]));
  const auto y = hn::Sub(hn::LoadU(kFloats, &discs.y[first]), hn::Set(kFloats, discs.y[own]));
  const auto touch =
      hn::Add(hn::LoadU(kFloats, &discs.radius[first]), hn::Set(kFloats, discs.radius[own]));
  const auto near = hn::Lt(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(touch, touch));
  std::array<std::uint8_t, sizeof(std::uint64_t)> mask;
  hn::StoreMaskBits(kFloats, hn::And(near, hn::FirstN(kFloats, end - first)), mask.data());
  return mask[0];
}

}  // namespace

// Each pair is found from its earlier slot.
HWY_FLATTEN void find_overlapping_discs(const NeighbourGrid& grid, const Backstop::Discs& discs,
                                        std::size_t begin, std::size_t end,
                                        std::vector<Backstop::Pair>& found) {
  for (std::size_t own = begin; own < end; ++own) {
    if (discs.x[own] == kInfinity) continue;
    const auto scan = [&](std::size_t first, std::size_t last) HWY_ATTR {
      // Even an empty stretch is loaded, which costs less than a branch that guesses wrong.
      first = std::min(std::max(first, own + 1), last);
      do {
        for (unsigned hits = overlapping(discs, own, first, last); hits != 0; hits &= hits - 1) {
          found.emplace_back(
              std::minmax(grid.ids()[own], grid.ids()[first + std::countr_zero(hits)]));
        }
        first += hn::Lanes(kFloats);
      } while (first < last);
    };
    grid.for_each_stretch({discs.x[own], discs.y[own]}, discs.radius[own] + discs.reach, scan);
  }
}

}  // namespace chase::agents::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace chase::agents {

HWY_EXPORT(find_overlapping_discs);

namespace {

// Shares of the distance at which two bodies touch. Less than the first is more than rounding, and
// a push aims at the second.
constexpr float kTouching = 0.999F;
constexpr float kParted = 1.02F;

constexpr int kRoundsOfPushing = 8;

template <class Item>
void sort_and_thin(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace

Backstop::Backstop(const Simulation& simulation, const Attention& attention, const Bursts& bursts)
    : simulation_(simulation),
      agents_(simulation.agents()),
      attention_(attention),
      bursts_(bursts),
      found_(simulation.workers()) {}

std::span<const Backstop::Pair> Backstop::keep_apart(std::span<Place> ends) {
  ends_ = ends;
  gather();
  find_bumps();
  clashes_ = bumps_;
  // Each round after the pushing stops somebody, so it ends.
  for (int round = 0; !clashes_.empty(); ++round) {
    changed_.clear();
    for (const auto& [one, other] : clashes_) {
      if (!clash(one, other)) continue;
      if (round < kRoundsOfPushing) {
        push(one, other);
      } else {
        stop(one, other);
      }
      changed_.insert(changed_.end(), {one, other});
    }
    sort_and_thin(changed_);
    clashes_.clear();
    for (const AgentId id : changed_) find_clashes_of(id);
    sort_and_thin(clashes_);
  }
  return bumps_;
}

void Backstop::gather() {
  const NeighbourGrid& grid = simulation_.neighbours();
  const std::span<const AgentId> ids = grid.ids();
  discs_.x.resize(ids.size() + kLanes);
  discs_.y.resize(ids.size() + kLanes);
  discs_.radius.resize(ids.size() + kLanes);
  const float dt = simulation_.dt();
  float reach = 0;
  for (std::uint32_t slot = 0; slot < ids.size(); ++slot) {
    const AgentId id = ids[slot];
    const Vec2 end = grid.at(slot) + stride_of(id);
    discs_.x[slot] = bursts_.flees(id) || !agents_.present(id) ? kInfinity : end.x;
    discs_.y[slot] = end.y;
    discs_.radius[slot] = agents_.radius[id];
    reach = std::max(reach, agents_.radius[id] + agents_.max_speed[id] * dt);
  }
  discs_.reach = reach;
}

void Backstop::find_bumps() {
  constexpr std::size_t kLightBlock = 1024;
  const NeighbourGrid& grid = simulation_.neighbours();
  const auto find = [&](std::size_t begin, std::size_t end, unsigned worker) {
    HWY_DYNAMIC_DISPATCH(find_overlapping_discs)(grid, discs_, begin, end, found_[worker]);
  };
  simulation_.parallel(grid.ids().size(), find, kLightBlock);
  bumps_.clear();
  for (std::vector<Pair>& found : found_) {
    for (const Pair& pair : found) {
      if (clash(pair.first, pair.second)) bumps_.push_back(pair);
    }
    found.clear();
  }
  sort_and_thin(bumps_);
}

void Backstop::find_clashes_of(AgentId id) {
  simulation_.neighbours().for_each_near(ends_[id].at, agents_.radius[id] + discs_.reach,
                                         [&](const Neighbour& other) {
                                           if (clash(id, other.id))
                                             clashes_.emplace_back(std::minmax(id, other.id));
                                         });
}

bool Backstop::clash(AgentId one, AgentId other) const {
  const World& world = simulation_.world();
  const float touch = agents_.radius[one] + agents_.radius[other];
  const float after = length_squared(world.offset(ends_[one].at, ends_[other].at));
  if (after >= square(kTouching * touch)) return false;
  const float before = length_squared(world.offset(agents_.position[one], agents_.position[other]));
  return after < before && before >= square(kOverlapping * touch) && agents_.present(other) &&
         !bursts_.flees(other) && agents_.level_with(one, other) &&
         !attention_.ignores(agents_.group[one], agents_.group[other]);
}

void Backstop::push(AgentId one, AgentId other) {
  constexpr float kSlip = 0.1F;  // to the right, or two that meet head on would stand for ever
  const World& world = simulation_.world();
  const Vec2 before = world.offset(agents_.position[one], agents_.position[other]);
  const Vec2 after = world.offset(ends_[one].at, ends_[other].at);
  const Vec2 toward = unit(dot(after, before) > 0 ? after : before);
  const float depth = kParted * (agents_.radius[one] + agents_.radius[other]) - dot(after, toward);
  const Vec2 parting = (toward + left_of(toward) * kSlip) * depth;
  const float share = mobility(one) / (mobility(one) + mobility(other));
  ends_[one] = end_of_stride(simulation_, one, stride_of(one) - parting * share);
  ends_[other] = end_of_stride(simulation_, other, stride_of(other) + parting * (1 - share));
}

// The one who does more to close the gap.
void Backstop::stop(AgentId one, AgentId other) {
  const Vec2 toward = simulation_.world().offset(agents_.position[one], agents_.position[other]);
  const auto moves = [&](AgentId id) { return ends_[id].at != agents_.position[id]; };
  const bool first =
      !moves(other) || (moves(one) && dot(stride_of(one) + stride_of(other), toward) >= 0);
  const AgentId id = first ? one : other;
  ends_[id] = agents_.place(id);
}

// One over a mass. Of two who meet, one at least can move.
float Backstop::mobility(AgentId id) const {
  constexpr float kUnyielding = 1e-3F;
  if (agents_.max_speed[id] == 0) return 0;
  return (attention_.unyielding[agents_.group[id]] != 0 ? kUnyielding : 1) /
         square(agents_.radius[id]);
}

Vec2 Backstop::stride_of(AgentId id) const {
  return simulation_.world().offset(agents_.position[id], ends_[id].at);
}

}  // namespace chase::agents
#endif
