#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "agents/simulation/scene.h"

namespace chase::agents {

/// A scene's world and roadmaps, in a version for each span of time in which no obstacle comes or
/// goes. Any number of runs may share it.
class Timeline {
 public:
  struct Version {
    float begins;
    std::shared_ptr<const World> world;
    std::shared_ptr<const Roadmap> roadmap;  ///< The one with the greatest clearance.

    /// By group. Groups of one clearance share theirs.
    std::vector<std::shared_ptr<const Roadmap>> roadmaps;

    /// The one with the least clearance that is enough for a body; `roadmap` if none is.
    const Roadmap& roadmap_for(float radius) const;
  };

  /// `seed` is the run's, and counts only if the scene asks for that. Throws InputError.
  Timeline(const Scene& scene, std::uint64_t seed, unsigned threads);

  /// Whether it is the same for every seed.
  static bool serves_all_runs(const Scene& scene) { return scene.world_seed && scene.roadmap_seed; }

  const std::vector<Version>& versions() const { return versions_; }

  /// A version with another world, of the same surfaces. Its roadmaps are repaired from this
  /// timeline's, so nodes do not pile up however often the world is amended.
  Version amended(const Scene& scene, std::size_t version, std::shared_ptr<const World> world,
                  unsigned threads) const;

  double build_seconds() const { return build_seconds_; }

 private:
  std::vector<Version> versions_;
  double build_seconds_ = 0;
};

}  // namespace chase::agents
