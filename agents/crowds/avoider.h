#pragma once

#include <cstdint>
#include <memory>

#include "agents/crowds/surroundings.h"

namespace chase::agents {

/// Turns a preferred velocity into a safe one. It may keep scratch memory, so each thread needs its
/// own.
class Avoider {
 public:
  virtual ~Avoider() = default;

  /// How far from its skin an agent of this top speed must know the walls.
  virtual float wall_range(float max_speed) const = 0;

  virtual Vec2 choose(const Surroundings& around, Random& random) = 0;
};

/// All are times.
struct Horizons {
  float step = 0.1F;
  float others = 2;
  float walls = 0.3F;
};

/// Van den Berg, Guy, Lin and Manocha, 2011. With `guard`, an agent keeps room to stop before
/// others as firmly as it keeps off walls, even where the half-planes leave no velocity. They keep
/// `comfort` more between bodies, which lets pressure pass through a jam.
std::unique_ptr<Avoider> make_orca(const Horizons& horizons, bool guard, float comfort);

/// Gives any avoider ORCA's guard: its choice becomes the nearest that rules out contact.
std::unique_ptr<Avoider> with_guard(std::unique_ptr<Avoider> avoider, float step);

/// Van den Berg, Lin and Manocha, 2008. `caution` is their w.
std::unique_ptr<Avoider> make_rvo(const Horizons& horizons, std::uint32_t samples, float caution);

/// The defaults are in metres and seconds.
struct SocialForces {
  float relaxation = 0.5F;
  float repulsion = 2.1F;
  float falloff = 0.3F;
  float wall_repulsion = 10;
  float wall_falloff = 0.2F;
  float radius = 0.2F;  ///< Of the bodies that these suit.
};

/// Helbing and Molnár, 1995. Their Δt is Horizons::others.
std::unique_ptr<Avoider> make_social_force(const Horizons& horizons, const SocialForces& forces);

}  // namespace chase::agents
