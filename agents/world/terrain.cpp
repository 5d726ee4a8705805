#include "agents/world/terrain.h"

#include "agents/world/cells.h"

namespace chase::agents {

Vec3 Terrain::sample(std::uint32_t column, std::uint32_t row) const {
  return {box.low.x + spacing().x * static_cast<float>(column),
          box.low.y + spacing().y * static_cast<float>(row), heights[row * columns + column]};
}

float Terrain::height_at(Vec2 point) const {
  const Vec2 step = spacing();
  const float x = std::clamp((point.x - box.low.x) / step.x, 0.0F, static_cast<float>(columns - 1));
  const float y = std::clamp((point.y - box.low.y) / step.y, 0.0F, static_cast<float>(rows - 1));
  const std::uint32_t column = std::min(static_cast<std::uint32_t>(x), columns - 2);
  const std::uint32_t row = std::min(static_cast<std::uint32_t>(y), rows - 2);
  const float u = x - static_cast<float>(column);
  const float v = y - static_cast<float>(row);
  const float* const near = &heights[row * columns + column];
  const float corner = u > v ? near[1] : near[columns];
  return near[0] + std::max(u, v) * (corner - near[0]) +
         std::min(u, v) * (near[columns + 1] - corner);
}

std::vector<Triangle> Terrain::triangles() const {
  std::vector<Triangle> all;
  for (std::uint32_t row = 0; row + 1 < rows; ++row) {
    for (std::uint32_t column = 0; column + 1 < columns; ++column) {
      all.push_back({sample(column, row), sample(column + 1, row), sample(column + 1, row + 1)});
      all.push_back({sample(column, row), sample(column + 1, row + 1), sample(column, row + 1)});
    }
  }
  return all;
}

Terrain make_hills(const Box& box, const Hills& hills, Random& random) {
  constexpr float kSamplesAcrossARadius = 6;
  constexpr std::size_t kMostHillSamples = 1'000'000;
  const Cells cells(box, std::max(hills.least_radius / kSamplesAcrossARadius,
                                  Cells::about(box, kMostHillSamples).side()));
  Terrain terrain{box, static_cast<std::uint32_t>(cells.columns() + 1),
                  static_cast<std::uint32_t>(cells.rows() + 1)};
  terrain.heights.resize(std::size_t{terrain.columns} * terrain.rows);
  for (std::uint32_t hill = 0; hill < hills.count; ++hill) {
    const Vec2 top = random_in(box, random);
    const float radius = uniform(random, hills.least_radius, hills.most_radius);
    const float rise = uniform(random, 0.5F, 1);
    const float foot = 2 * radius;
    for (int row = cells.row(top.y - foot); row <= cells.row(top.y + foot) + 1; ++row) {
      for (int column = cells.column(top.x - foot); column <= cells.column(top.x + foot) + 1;
           ++column) {
        const Vec2 at = terrain.sample(column, row).plan();
        float& height = terrain.heights[row * terrain.columns + column];
        // A sum would pile them up.
        height =
            std::hypot(height, rise * std::exp(-3 * length_squared(at - top) / square(radius)));
      }
    }
  }
  const auto [lowest, highest] = std::ranges::minmax(terrain.heights);
  for (float& height : terrain.heights) {
    height = (height - lowest) * hills.height / std::max(highest - lowest, 1e-6F);
  }
  return terrain;
}

}  // namespace chase::agents
