#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "agents/world/terrain.h"

namespace chase::agents {

/// Triangles that block sight, in a bounding volume hierarchy. Queries are thread-safe.
class Occluders {
 public:
  explicit Occluders(std::span<const Triangle> triangles);

  /// Whether the segment meets a triangle, from either side. None slips between two that touch.
  bool block(Vec3 from, Vec3 to) const;

 private:
  class Builder;

  static constexpr std::size_t kWidth = 8;
  using Coordinates = std::array<float, 3>;
  using Lanes = std::array<float, kWidth>;

  // The children's boxes lie side by side, so that the compiler tests them in vectors.
  struct alignas(sizeof(Lanes)) Node {
    std::array<std::array<Lanes, 2>, 3> planes;  // by axis, then low and high
    std::array<std::int32_t, kWidth> children;   // a node, or the complement of a triangle
  };

  std::vector<Node> nodes_;
  std::vector<std::array<Coordinates, 3>> triangles_;
};

}  // namespace chase::agents
