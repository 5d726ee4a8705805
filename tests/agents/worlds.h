#pragma once

#include <string>
#include <vector>

#include "tests/agents/scene_run.h"

namespace chase::agents {

/// A file of tests/stored/scene-1, by its name.
inline Setting stored_scene(const std::string& name,
                            const std::vector<std::string>& overrides = {}) {
  return shipped_scene(concat("../../tests/stored/scene-1/", name), overrides);
}

/// A world with one agent that stands somewhere in it.
inline Setting bare_world(const std::string& world,
                          const std::vector<std::string>& overrides = {}) {
  return scene_text(
      concat("world = ", world, "\ngroup = { behaviour = 'stand', start = 'anywhere' }"),
      overrides);
}

/// By looking at every wall.
inline float gap_to_walls(const World& world, Place place) {
  float least = kInfinity;
  for (const Wall& wall : world.walls(place.surface).all()) {
    least = std::min(least, distance(place.at, nearest_on_segment(place.at, wall.from, wall.to)));
  }
  return least;
}

}  // namespace chase::agents
