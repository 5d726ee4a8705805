#include <bit>
#include <utility>

#include "agents/crowds/avoider.h"
#include "agents/crowds/linear_program.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agents/crowds/orca.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace chase::agents::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kLanes> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;

constexpr float kTiny = 1e-20F;

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }

HWY_INLINE Floats dots(Floats ax, Floats ay, Floats bx, Floats by) {
  return hn::Add(hn::Mul(ax, bx), hn::Mul(ay, by));
}

// The greatest speed at which an agent can go on toward something, and still stop within `room`.
HWY_INLINE Floats most_speed(const Surroundings& around, float step, Floats room) {
  constexpr float kBraking = 0.8F;  // of its acceleration; the rest is for steering
  if (around.max_change == kInfinity) return hn::Mul(room, all(1 / step));
  // The root of v step + v² / 2a = room.
  const Floats spread = hn::Mul(room, all(2 * step / (kBraking * around.max_change)));
  return hn::Div(hn::Add(room, room),
                 hn::Add(all(step), hn::Sqrt(hn::Add(all(square(step)), spread))));
}

// Two agents share the gap between them, so they never overlap, and standing still is always
// allowed. If they drift one way, the follower gets the leader's half too: even halves would hold a
// dense stream back. Against what does not give way, the gap moves with it.
HWY_INLINE void add_guards(const Surroundings& around, float step, float of_share,
                           HalfPlanes& planes) {
  for (std::size_t first = 0; first < around.solid; first += hn::Lanes(kFloats)) {
    const auto load = [&](const auto& column)
                          HWY_ATTR { return hn::LoadU(kFloats, &column[first]); };
    const auto wanted = hn::And(hn::Eq(load(around.share), all(of_share)),
                                hn::FirstN(kFloats, around.solid - first));
    if (hn::AllFalse(kFloats, wanted)) continue;
    const Floats x = load(around.x);
    const Floats y = load(around.y);
    const Floats distance = hn::Sqrt(hn::Max(dots(x, y, x, y), all(kTiny)));
    const Floats scale = hn::Div(all(-1), distance);
    const Floats nx = hn::Mul(x, scale);
    const Floats ny = hn::Mul(y, scale);
    const Floats gap = hn::Max(hn::Sub(distance, load(around.touch)), all(0));
    Floats least = hn::Neg(most_speed(around, step, hn::Mul(gap, all(of_share))));
    Floats drift = dots(nx, ny, load(around.vx), load(around.vy));
    if (of_share != 1) {
      const Floats own = dots(nx, ny, all(around.velocity.x), all(around.velocity.y));
      drift = hn::Min(hn::Max(hn::Mul(hn::Add(drift, own), all(0.5F)), least), hn::Neg(least));
    }
    least = hn::Add(least, drift);
    const auto binds = hn::And(hn::Gt(least, all(-around.max_speed)), wanted);
    hn::StoreU(nx, kFloats, &planes.x[planes.count]);
    hn::StoreU(ny, kFloats, &planes.y[planes.count]);
    hn::StoreU(hn::IfThenElse(binds, least, all(-2 * around.max_speed)), kFloats,
               &planes.least[planes.count]);
    // The nearest come first, so few that do not bind are kept.
    std::array<std::uint8_t, sizeof(std::uint64_t)> mask;
    hn::StoreMaskBits(kFloats, binds, mask.data());
    planes.count += std::bit_width(mask[0]);
  }
}

// The velocity obstacle is a cone, cut off by the disc of the velocities that touch at the horizon.
// Its legs are tangent to that disc, so only the normal depends on which part is nearest.
void add_reciprocal(const Surroundings& around, const Horizons& horizons, float comfort,
                    HalfPlanes& planes) {
  const float horizon = std::max(horizons.others * around.foresight, horizons.step);
  const Floats own_x = all(around.velocity.x);
  const Floats own_y = all(around.velocity.y);
  for (std::size_t first = 0; first < around.count; first += hn::Lanes(kFloats)) {
    const auto load = [&](const auto& column)
                          HWY_ATTR { return hn::LoadU(kFloats, &column[first]); };
    const Floats x = load(around.x);
    const Floats y = load(around.y);
    const Floats touch = hn::Add(load(around.touch), all(comfort));
    const Floats distance_squared = dots(x, y, x, y);
    const Floats leg_squared = hn::Sub(distance_squared, hn::Mul(touch, touch));
    const auto overlaps = hn::Le(leg_squared, all(0));
    const Floats rate = hn::IfThenElse(overlaps, all(1 / horizons.step), all(1 / horizon));

    // w runs from the middle of the disc to the relative velocity.
    const Floats wx = hn::Sub(hn::Sub(own_x, load(around.vx)), hn::Mul(x, rate));
    const Floats wy = hn::Sub(hn::Sub(own_y, load(around.vy)), hn::Mul(y, rate));
    const Floats w_squared = hn::Max(dots(wx, wy, wx, wy), all(kTiny));
    const Floats ahead = dots(wx, wy, x, y);
    const auto on_disc = hn::Or(
        overlaps,
        hn::Lt(hn::Mul(ahead, hn::Abs(ahead)), hn::Neg(hn::Mul(hn::Mul(touch, touch), w_squared))));
    const Floats root = hn::Sqrt(hn::IfThenElse(on_disc, w_squared, leg_squared));
    const Floats leg = hn::IfThenElse(hn::Gt(hn::Mul(x, wy), hn::Mul(y, wx)), root, hn::Neg(root));
    const Floats scale = hn::Div(all(1), hn::IfThenElse(on_disc, root, distance_squared));
    const Floats nx = hn::Mul(hn::IfThenElse(on_disc, wx, hn::Neg(dots(y, x, leg, touch))), scale);
    const Floats ny = hn::Mul(hn::IfThenElse(on_disc, wy, dots(x, y, leg, hn::Neg(touch))), scale);

    const Floats correction = hn::Sub(hn::Mul(touch, rate), dots(nx, ny, wx, wy));
    const std::size_t at = planes.count + first;
    hn::StoreU(nx, kFloats, &planes.x[at]);
    hn::StoreU(ny, kFloats, &planes.y[at]);
    hn::StoreU(hn::Add(dots(nx, ny, own_x, own_y), hn::Mul(load(around.share), correction)),
               kFloats, &planes.least[at]);
  }
  planes.count += around.count;
}

}  // namespace

void add_all_guards(const Surroundings& around, float step, HalfPlanes& planes) {
  // In this order, one who is caught between the two pushes its fellows.
  add_guards(around, step, 1, planes);
  add_guards(around, step, 0.5F, planes);
}

void add_others(const Surroundings& around, const Horizons& horizons, bool guard, float comfort,
                HalfPlanes& planes) {
  if (guard) add_all_guards(around, horizons.step, planes);
  planes.hard = planes.count;
  add_reciprocal(around, horizons, comfort, planes);
}

}  // namespace chase::agents::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace chase::agents {

HWY_EXPORT(add_all_guards);
HWY_EXPORT(add_others);

namespace {

// An octagon within the disc of velocities that one step can reach. A corner points to the wanted
// velocity, so that a free agent has all of its acceleration.
void add_reachable(const Surroundings& around, Vec2 wanted, HalfPlanes& planes) {
  if (around.max_change >= 2 * around.max_speed) return;
  const Vec2 eighth = direction(kPi / 4);
  const Vec2 sixteenth = direction(kPi / 8);
  const Vec2 corner = unit(wanted - around.velocity);
  Vec2 normal = rotated(corner == Vec2{} ? Vec2{1, 0} : corner, sixteenth);
  for (int side = 0; side < 8; ++side, normal = rotated(normal, eighth)) {
    planes.add(normal, dot(normal, around.velocity) - around.max_change * sixteenth.x);
  }
}

// The tangent to each wall's velocity obstacle that is nearest to standing still.
void add_walls(const Surroundings& around, float horizon, HalfPlanes& planes) {
  for (const NearWall& wall : around.walls()) {
    const float gap = std::max(length(wall.nearest) - around.radius, 0.0F);
    planes.add(-unit(wall.nearest), -gap / horizon);
  }
}

class Orca final : public Avoider {
 public:
  Orca(const Horizons& horizons, bool guard, float comfort)
      : horizons_(horizons), guard_(guard), comfort_(comfort) {}

  float wall_range(float max_speed) const override { return max_speed * horizons_.walls; }

  Vec2 choose(const Surroundings& around, Random& /*random*/) override {
    planes_.count = 0;
    add_reachable(around, around.preferred, planes_);
    add_walls(around, horizons_.walls, planes_);
    HWY_DYNAMIC_DISPATCH(add_others)(around, horizons_, guard_, comfort_, planes_);
    return best_velocity(planes_, around.preferred, around.max_speed, scratch_);
  }

 private:
  Horizons horizons_;
  bool guard_;
  float comfort_;
  HalfPlanes planes_;
  HalfPlanes scratch_;
};

class Guarded final : public Avoider {
 public:
  Guarded(std::unique_ptr<Avoider> avoider, float step)
      : avoider_(std::move(avoider)), step_(step) {}

  float wall_range(float max_speed) const override {
    return std::max(avoider_->wall_range(max_speed), max_speed * step_);
  }

  Vec2 choose(const Surroundings& around, Random& random) override {
    const Vec2 wanted = avoider_->choose(around, random);
    planes_.count = 0;
    add_reachable(around, wanted, planes_);
    add_walls(around, step_, planes_);
    HWY_DYNAMIC_DISPATCH(add_all_guards)(around, step_, planes_);
    planes_.hard = planes_.count;
    return best_velocity(planes_, wanted, around.max_speed, scratch_);
  }

 private:
  std::unique_ptr<Avoider> avoider_;
  float step_;
  HalfPlanes planes_;
  HalfPlanes scratch_;
};

}  // namespace

std::unique_ptr<Avoider> make_orca(const Horizons& horizons, bool guard, float comfort) {
  return std::make_unique<Orca>(horizons, guard, comfort);
}

std::unique_ptr<Avoider> with_guard(std::unique_ptr<Avoider> avoider, float step) {
  return std::make_unique<Guarded>(std::move(avoider), step);
}

}  // namespace chase::agents
#endif
