#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "agents/world/polygon.h"
#include "agents/world/terrain.h"
#include "cpd/support/error.h"

namespace chase {
class Map;
}

namespace chase::agents {

/// A solid prism.
struct Obstacle {
  Polygon outline{};  ///< Anticlockwise.
  float base = 0;
  float height = kInfinity;
  float appears = 0;  ///< The times between which it stands.
  float vanishes = kInfinity;
  std::optional<std::size_t> table{};  ///< Which [[world.obstacle]] it is a part of.

  bool stands_at(float time) const { return appears <= time && time < vanishes; }
};

/// Obstacles of random shape, size and turn, at random places on the ground.
struct Scatter {
  enum class Shape : std::uint8_t { triangle, square, disc, bar, ell, cup };

  std::uint32_t count = 0;
  std::vector<Shape> shapes{};
  float least_size = 1;  ///< The diameter of the circle that holds one.
  float most_size = 1;
  float gap = 0;  ///< Between those circles.
  float height = kInfinity;
  Rings keep_clear{};
  Location location{};
};

struct Floor {
  Rings area{};
  float level = 0;
};

/// A rectangle that rises along its middle line: smoothly, or by steps.
struct Ramp {
  Vec3 foot{};
  Vec3 head{};
  float width = 1;
  std::uint32_t steps = 0;
};

/// Triangles, of which those that face up and are not too steep can be walked on.
struct Mesh {
  std::vector<Triangle> triangles{};
  float steepest = radians(45);
};

/// An upright cylinder that goes round a closed path, whatever is in its way.
struct Mover {
  std::vector<Vec2> path{};
  float base = 0;
  float radius = 1;
  float height = 2;
  float speed = 1;

  Vec2 position_at(float time) const;
};

/// What a world is made of. docs/reference/scenes.md has the rules by which the parts meet.
struct WorldPlan {
  float scale = 1;  ///< How many times a person's size its bodies are. Tolerances follow it.
  Rings ground{};   ///< Empty if floors and meshes are all there is.
  std::shared_ptr<const Map> map{};  ///< Where `ground` came from, if from a map.
  float cell_size = 1;
  Terrain terrain{};
  std::optional<Hills> hills{};
  bool periodic = false;  ///< What leaves at one end of x comes back at the other.
  float headroom = 2;
  std::vector<Obstacle> obstacles{};
  std::size_t obstacle_tables = 0;
  std::vector<Scatter> scatters{};
  std::vector<Floor> floors{};
  std::vector<Ramp> ramps{};
  std::vector<Mesh> meshes{};
  std::vector<Mover> movers{};
  std::vector<std::filesystem::path> files{};  ///< Those that the map and the meshes came from.
  Location location{};

  /// The most by which two surfaces may differ in height where they join.
  float highest_step() const { return 0.35F * scale; }

  /// The most by which two edges may lie apart in plan and still meet.
  float seam() const { return 0.01F * scale; }

  /// Heights that differ by less are the same.
  float level() const { return 1e-3F * scale; }

  /// How far a periodic world is built past each end.
  float overhang() const { return 50 * scale; }
};

/// The passable cells of a map as an area. Cell (x, y) spans x to x + 1, times `cell_size`.
Rings outline_map(const Map& map, float cell_size);

/// The same plan with its hills raised and its obstacles scattered. Throws InputError if they do
/// not fit.
WorldPlan settle(WorldPlan plan, std::uint64_t seed);

}  // namespace chase::agents
