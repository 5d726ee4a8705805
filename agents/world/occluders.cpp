#include "agents/world/occluders.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace chase::agents {
namespace {

using Xyz = std::array<float, 3>;

struct Volume {
  Xyz low{kInfinity, kInfinity, kInfinity};
  Xyz high{-kInfinity, -kInfinity, -kInfinity};

  void include(const Volume& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  float size(std::size_t axis) const { return high[axis] - low[axis]; }
  float middle(std::size_t axis) const { return (low[axis] + high[axis]) / 2; }
  float area() const { return size(0) * size(1) + size(2) * (size(0) + size(1)); }
};

struct BoxedTriangle {
  Volume box;
  std::uint32_t index;
};

using Pile = std::span<BoxedTriangle>;

Volume volume_of(Pile pile) {
  Volume all;
  for (const BoxedTriangle& each : pile) all.include(each.box);
  return all;
}

// Parts a pile by the surface area heuristic, over bins (Wald, 2007). Gives the first part's size.
std::size_t split_by_area(Pile pile) {
  constexpr std::size_t kBins = 16;
  Volume middles;
  for (const BoxedTriangle& each : pile) {
    const Xyz middle{each.box.middle(0), each.box.middle(1), each.box.middle(2)};
    middles.include({middle, middle});
  }
  const std::size_t bin_count = std::min(kBins, pile.size());
  const auto bin_of = [&](const BoxedTriangle& each, std::size_t axis) {
    const float share = (each.box.middle(axis) - middles.low[axis]) / middles.size(axis);
    return share < 1 ? static_cast<std::size_t>(share * static_cast<float>(bin_count))
                     : bin_count - 1;
  };
  struct Bin {
    Volume box;
    float count = 0;

    void add(const Bin& other) {
      box.include(other.box);
      count += other.count;
    }
  };
  float least = kInfinity;
  std::size_t best_axis = 0;
  std::size_t best_bin = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::array<Bin, kBins> bins;
    for (const BoxedTriangle& each : pile) bins[bin_of(each, axis)].add({each.box, 1});
    std::array<Bin, kBins> from = bins;
    for (std::size_t bin = bin_count - 1; bin > 1; --bin) from[bin - 1].add(from[bin]);
    Bin before;
    for (std::size_t bin = 1; bin < bin_count; ++bin) {
      before.add(bins[bin - 1]);
      const float cost = before.count * before.box.area() + from[bin].count * from[bin].box.area();
      if (before.count > 0 && from[bin].count > 0 && cost < least) {
        least = cost;
        best_axis = axis;
        best_bin = bin;
      }
    }
  }
  if (best_bin == 0) return pile.size() / 2;
  const auto is_first = [&](const BoxedTriangle& each) {
    return bin_of(each, best_axis) < best_bin;
  };
  return pile.size() - std::ranges::partition(pile, is_first).size();
}

// Below this depth piles are simply halved, which bounds the stack of a query.
constexpr std::size_t kDeepestByArea = 32;
constexpr std::size_t kDeepest = kDeepestByArea + 32;

// A segment meets a box if it is between each axis's two planes at one time.
class SlabTest {
 public:
  SlabTest(const Xyz& from, const Xyz& along) : from_(from) {
    constexpr float kLeastStep = 1e-18F;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      pace_[axis] = 1 / (std::abs(along[axis]) < kLeastStep ? kLeastStep : along[axis]);
      near_[axis] = pace_[axis] < 0 ? 1 : 0;
    }
  }

  /// A bit for each of a node's boxes.
  template <class Planes>
  std::uint32_t boxes_entered(const Planes& planes) const {
    constexpr float kRounding = 1 + 0x1p-20F;  // leaves a box late, lest a corner of it be missed
    // A table, since shifts by the lane would keep the loop from being vectorised.
    static constexpr std::array<std::uint32_t, 8> kBits{1, 2, 4, 8, 16, 32, 64, 128};
    std::uint32_t entered = 0;
    for (std::size_t lane = 0; lane < planes[0][0].size(); ++lane) {
      float enter = 0;
      float leave = 1;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const float in = (planes[axis][near_[axis]][lane] - from_[axis]) * pace_[axis];
        const float out = (planes[axis][1 - near_[axis]][lane] - from_[axis]) * pace_[axis];
        enter = enter > in ? enter : in;
        leave = leave < out ? leave : out;
      }
      entered |= kBits[lane] & (enter <= leave * kRounding ? ~0U : 0U);
    }
    return entered;
  }

 private:
  Xyz from_;
  Xyz pace_{};
  std::array<std::size_t, 3> near_{};
};

// The watertight test of Woop, Benthin and Wald, 2013. Space is sheared so that the segment runs
// along an axis, and two triangles then get the same number, negated, for their common edge.
class ShearedSegment {
 public:
  ShearedSegment(const Xyz& from, const Xyz& along) : from_(from) {
    if (std::abs(along[1]) > std::abs(along[w_])) w_ = 1;
    if (std::abs(along[2]) > std::abs(along[w_])) w_ = 2;
    u_ = (w_ + 1) % 3;
    v_ = (w_ + 2) % 3;
    shear_.w = 1.0 / along[w_];
    shear_.u = along[u_] * shear_.w;
    shear_.v = along[v_] * shear_.w;
  }

  bool meets(const std::array<Xyz, 3>& triangle) const {
    const Sheared a = sheared(triangle[0]);
    const Sheared b = sheared(triangle[1]);
    const Sheared c = sheared(triangle[2]);
    const double of_a = b.u * c.v - b.v * c.u;
    const double of_b = c.u * a.v - c.v * a.u;
    const double of_c = a.u * b.v - a.v * b.u;
    if (std::min({of_a, of_b, of_c}) * std::max({of_a, of_b, of_c}) < 0) return false;
    const double share = (of_a * a.w + of_b * b.w + of_c * c.w) * shear_.w / (of_a + of_b + of_c);
    return share >= 0 && share <= 1;  // NaN for a triangle that is seen edge on
  }

 private:
  struct Sheared {
    double u;
    double v;
    double w;
  };

  Sheared sheared(const Xyz& corner) const {
    const auto offset = [&](std::size_t axis) { return double{corner[axis]} - from_[axis]; };
    return {offset(u_) - shear_.u * offset(w_), offset(v_) - shear_.v * offset(w_), offset(w_)};
  }

  Xyz from_;
  std::size_t u_ = 0;
  std::size_t v_ = 0;
  std::size_t w_ = 0;
  Sheared shear_{};
};

}  // namespace

class Occluders::Builder {
 public:
  explicit Builder(std::vector<Node>& nodes) : nodes_(nodes) {}

  std::int32_t add(Pile pile, std::size_t depth) {
    const std::array<Pile, kWidth> parts = divided(pile, depth < kDeepestByArea);
    const std::size_t index = nodes_.size();
    nodes_.emplace_back();
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      const Pile part = parts[lane];
      set_box(nodes_[index], lane, volume_of(part));
      // An unused lane has an empty box, and any triangle.
      const std::int32_t child =
          part.size() > 1 ? add(part, depth + 1)
                          : ~static_cast<std::int32_t>((part.empty() ? pile : part)[0].index);
      nodes_[index].children[lane] = child;
    }
    return static_cast<std::int32_t>(index);
  }

 private:
  // Splits the widest part again and again, but none that could be a leaf of its own.
  static std::array<Pile, kWidth> divided(Pile pile, bool by_area) {
    const bool is_leaf = pile.size() <= kWidth;
    const auto urge = [&](Pile part) {
      return part.size() > (is_leaf ? 1 : kWidth) ? volume_of(part).area() : -1;
    };
    std::array<Pile, kWidth> parts{pile};
    std::array<float, kWidth> urges{};
    for (std::size_t count = 1; count < std::min(kWidth, pile.size()); ++count) {
      const std::size_t widest =
          std::max_element(urges.begin(), urges.begin() + count) - urges.begin();
      if (urges[widest] < 0) break;
      const Pile whole = parts[widest];
      const std::size_t first = by_area && !is_leaf ? split_by_area(whole) : whole.size() / 2;
      parts[widest] = whole.first(first);
      parts[count] = whole.subspan(first);
      for (const std::size_t part : {widest, count}) urges[part] = urge(parts[part]);
    }
    return parts;
  }

  // Grown a little, so that a segment within one of its faces is inside it.
  static void set_box(Node& node, std::size_t lane, const Volume& box) {
    constexpr float kMargin = 1e-12F;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      node.planes[axis][0][lane] = std::nextafter(box.low[axis] - kMargin, -kInfinity);
      node.planes[axis][1][lane] = std::nextafter(box.high[axis] + kMargin, kInfinity);
    }
  }

  std::vector<Node>& nodes_;
};

Occluders::Occluders(std::span<const Triangle> triangles) {
  std::vector<BoxedTriangle> pile(triangles.size());
  triangles_.resize(triangles.size());
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    pile[i].index = i;
    for (std::size_t corner = 0; const Vec3 at : triangles[i]) {
      const Xyz& point = triangles_[i][corner++] = {at.x, at.y, at.z};
      pile[i].box.include({point, point});
    }
  }
  if (!pile.empty()) Builder(nodes_).add(pile, 0);
}

bool Occluders::block(Vec3 from, Vec3 to) const {
  const Xyz start{from.x, from.y, from.z};
  const Xyz along{to.x - from.x, to.y - from.y, to.z - from.z};
  const SlabTest slabs(start, along);
  const ShearedSegment segment(start, along);
  std::array<std::int32_t, kDeepest * kWidth> stack;  // NOLINT(*-member-init)
  stack[0] = 0;
  for (std::size_t size = nodes_.empty() ? 0 : 1; size > 0;) {
    const std::int32_t next = stack[--size];
    if (next < 0) {
      if (segment.meets(triangles_[~next])) return true;
      continue;
    }
    const Node& node = nodes_[next];
    std::uint32_t entered = slabs.boxes_entered(node.planes);
    for (; entered != 0; entered &= entered - 1) {
      const std::int32_t child = stack[size++] = node.children[std::countr_zero(entered)];
      const Node& below = nodes_[std::max(child, 0)];
      for (const auto& planes : below.planes) __builtin_prefetch(&planes);
      __builtin_prefetch(&below.children);
      __builtin_prefetch(&triangles_[std::max(~child, 0)]);
    }
  }
  return false;
}

}  // namespace chase::agents
