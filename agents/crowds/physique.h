#pragma once

#include "agents/simulation/scene.h"

namespace chase::agents {

/// The body that keys shared by all groups follow: as small as the smallest, and as quick for its
/// size as the quickest. Gaps and times that suited a lorry would hold up the people round it.
inline Physique finest_physique(const Scene& scene) {
  float radius = kInfinity;
  double rate = 0;
  // If all groups are empty, a host program will fill them.
  const bool any = std::ranges::any_of(scene.groups, &GroupPlan::count);
  for (const GroupPlan& group : scene.groups) {
    if (any && group.count == 0) continue;
    radius = std::min(radius, group.radius);
    rate = std::max<double>(rate, group.speed / group.radius);
  }
  return {radius, rate * radius};
}

/// What a quantity that suits a person, in metres and seconds, is for another body.
inline float fitted(float quantity, Dimension dimension, Physique body) {
  return quantity * static_cast<float>(chase::detail::Scaling{dimension}.factor_for(body));
}

inline constexpr Dimension kArea{.length = 2};
inline constexpr Dimension kDensity{.length = -2};

}  // namespace chase::agents
