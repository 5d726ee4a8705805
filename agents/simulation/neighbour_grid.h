#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "agents/simulation/agents.h"
#include "agents/world/cells.h"

namespace chase::agents {

struct Neighbour {
  AgentId id;
  Vec2 offset;  ///< From the point asked about. Use it, not a position: it allows for a seam.
  float distance_squared;
};

/// Points sorted by the cells of a uniform grid, in plan. In one cell they stand by id, so no
/// answer depends on anything but the points.
class NeighbourGrid {
 public:
  /// Entries of xs() and ys() past the last point, so that a vector load may run over.
  static constexpr std::size_t kPadding = 16;

  /// Takes the points that are present, or all if `presence` is empty. In a periodic world, those
  /// near the seam stand on both sides of it; radii should then be under half the period.
  void rebuild(std::span<const Vec2> points, std::span<const Presence> presence,
               const World& world);

  /// Calls `visit(neighbour)` for each point within `radius`, the asker's own included.
  template <class Visit>
  void for_each_near(Vec2 point, float radius, Visit visit) const {
    // Tests a block without a branch, since the outcomes would be mispredicted.
    constexpr std::uint32_t kBlock = 64;
    std::array<std::uint32_t, kBlock> hits;
    std::uint32_t count = 0;
    const auto flush = [&] {
      for (std::uint32_t hit = 0; hit < count; ++hit) {
        const Vec2 offset = at(hits[hit]) - point;
        visit(Neighbour{ids_[hits[hit]], offset, length_squared(offset)});
      }
      count = 0;
    };
    for_each_stretch(point, radius, [&](std::uint32_t begin, std::uint32_t end) {
      for (std::uint32_t slot = begin; slot < end; ++slot) {
        hits[count] = slot;
        count += length_squared(at(slot) - point) < square(radius) ? 1 : 0;
        if (count == kBlock) flush();
      }
    });
    flush();
  }

  /// Fills `room` with the nearest points within `radius` that `wanted(id)` accepts, nearest
  /// first, and returns the part of it that is filled.
  template <class Wanted>
  std::span<Neighbour> nearest(Vec2 point, float radius, std::span<Neighbour> room,
                               Wanted wanted) const {
    std::size_t count = 0;
    float searched = 0;
    for (float reach = first_reach(point, room.size()); count < room.size() && searched < radius;
         reach *= 1.6F) {
      const float outer = reach < diameter_ ? std::min(reach, radius) : radius;
      for_each_near(point, outer, [&](const Neighbour& other) {
        if (other.distance_squared < square(searched) || !wanted(other.id)) return;
        if (count == room.size() && other.distance_squared >= room.back().distance_squared) return;
        std::size_t hole = count < room.size() ? count++ : count - 1;
        for (; hole > 0 && other.distance_squared < room[hole - 1].distance_squared; --hole) {
          room[hole] = room[hole - 1];
        }
        room[hole] = other;
      });
      searched = outer;
    }
    return room.first(count);
  }

  /// Whether `test(id, position)` holds for any point that may be within `radius` of a segment.
  template <class Test>
  bool any_along(Vec2 from, Vec2 to, float radius, Test test) const {
    return cells_.along(from, to, radius, [&](std::size_t first, std::size_t last) {
      for (std::uint32_t slot = first_[first]; slot < first_[last + 1]; ++slot) {
        if (test(ids_[slot], at(slot))) return true;
      }
      return false;
    });
  }

  // For scans of one's own. A slot is a place in the sorted arrays.

  /// Calls `visit(begin, end)` with the slots of each row of cells that a disc's box touches.
  template <class Visit>
  void for_each_stretch(Vec2 point, float radius, Visit visit) const {
    const int left = cells_.column(point.x - radius);
    const int right = cells_.column(point.x + radius);
    for (int row = cells_.row(point.y - radius), top = cells_.row(point.y + radius); row <= top;
         ++row) {
      visit(first_[cells_.index(left, row)], first_[cells_.index(right, row) + 1]);
    }
  }

  /// A radius that holds somewhat more than `count` points at the density round `point`.
  float first_reach(Vec2 point, std::size_t count) const;

  const float* xs() const { return xs_.data(); }
  const float* ys() const { return ys_.data(); }
  std::span<const AgentId> ids() const { return ids_; }
  Vec2 at(std::uint32_t slot) const { return {xs_[slot], ys_[slot]}; }

 private:
  struct Entry {
    Vec2 at;
    AgentId id;
    std::uint32_t cell;
  };

  void add_images(const World& world);

  Cells cells_;
  float diameter_ = 0;
  std::vector<std::uint32_t> first_{0, 0};
  std::vector<float> xs_;
  std::vector<float> ys_;
  std::vector<AgentId> ids_;
  std::vector<Entry> entries_;
};

}  // namespace chase::agents
