#pragma once

#include <utility>

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Draws goals from a region as a run goes on. While an obstacle covers the region, they lie where
/// it has room at another time.
class Goals {
 public:
  explicit Goals(Region region) : region_(std::move(region)) {}

  const Region& region() const { return region_; }

  /// As Region::place(), but it fails only if there is no room at any time.
  Place draw(const Simulation& simulation, std::size_t index, std::size_t count, float radius,
             Random& random) {
    const std::vector<Timeline::Version>& versions = simulation.timeline().versions();
    const std::size_t now = simulation.world_version();
    const std::size_t choices =
        versions.size() + (simulation.version().world == versions[now].world ? 0 : 1);
    if (std::exchange(asked_after_, simulation.world_changes()) != simulation.world_changes())
      choice_ = 0;
    const auto roadmap = [&]() -> const Roadmap& {
      return (choice_ == 0 ? simulation.version() : versions[(now + choice_) % versions.size()])
          .roadmap_for(radius);
    };
    for (std::size_t tried = 1; tried < choices; ++tried, choice_ = (choice_ + 1) % choices) {
      if (const auto place = region_.find(roadmap(), index, count, radius, random)) return *place;
    }
    return region_.place(roadmap(), index, count, radius, random);
  }

 private:
  Region region_;
  std::uint64_t asked_after_ = 0;  // so many changes of the world

  // The last world that had room, since finding none takes long. 0 is the present one, and those of
  // the timeline follow in a round.
  std::size_t choice_ = 0;
};

}  // namespace chase::agents
