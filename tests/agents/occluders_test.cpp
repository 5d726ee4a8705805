#include "agents/world/occluders.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "tests/agents/scene_run.h"

namespace chase::agents {
namespace {

// Six times the signed volume of a tetrahedron.
double turn_of(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const auto from_d = [&](Vec3 p) {
    return std::array{double{p.x} - d.x, double{p.y} - d.y, double{p.z} - d.z};
  };
  const auto [u, v, w] = std::array{from_d(a), from_d(b), from_d(c)};
  return u[0] * (v[1] * w[2] - v[2] * w[1]) + u[1] * (v[2] * w[0] - v[0] * w[2]) +
         u[2] * (v[0] * w[1] - v[1] * w[0]);
}

bool pierces(Vec3 from, Vec3 to, const Triangle& triangle) {
  const auto [a, b, c] = triangle;
  const double first = turn_of(from, to, a, b);
  return turn_of(a, b, c, from) * turn_of(a, b, c, to) < 0 && first * turn_of(from, to, b, c) > 0 &&
         first * turn_of(from, to, c, a) > 0;
}

Vec3 somewhere_near(Vec3 at, float reach, Random& random) {
  return {at.x + uniform(random, -reach, reach), at.y + uniform(random, -reach, reach),
          at.z + uniform(random, -reach, reach)};
}

TEST(Occluders, BlockWhatATestOfEveryTriangleBlocks) {
  Random random(1);
  int blocked = 0;
  for (const std::size_t count : {0, 1, 7, 9, 70, 1000}) {
    std::vector<Triangle> triangles(count);
    for (Triangle& triangle : triangles) {
      const Vec3 middle = somewhere_near({}, 10, random);
      const float size = random.chance(0.02) ? 30 : 2;
      for (Vec3& corner : triangle) corner = somewhere_near(middle, size, random);
    }
    if (count > 9) triangles.resize(count + 20, Triangle(triangles[0]));  // no plane parts these
    const Occluders occluders(triangles);
    for (int ray = 0; ray < 2000; ++ray) {
      const Vec3 from = somewhere_near({}, 10, random);
      Vec3 to = somewhere_near(from, 8, random);
      if (ray % 2 == 0) to.z = from.z;
      if (ray % 3 == 0) to.x = from.x;
      const bool expected = std::ranges::any_of(
          triangles, [&](const Triangle& triangle) { return pierces(from, to, triangle); });
      ASSERT_EQ(occluders.block(from, to), expected);
      blocked += expected ? 1 : 0;
    }
    EXPECT_FALSE(occluders.block({1, 2, 3}, {1, 2, 3}));
  }
  EXPECT_GT(blocked, 1000);
}

TEST(Occluders, LetNothingThroughACornerOrAnEdgeThatTrianglesShare) {
  Random random(1);
  Terrain ground{{{-8, -8}, {8, 8}}, 17, 17, std::vector<float>(std::size_t{17} * 17)};
  for (float& height : ground.heights) height = random.chance(0.5) ? 0 : 0.25F;
  const Occluders occluders(ground.triangles());
  for (int ray = 0; ray < 20000; ++ray) {
    const auto halves = [&](int most) {
      return static_cast<float>(static_cast<int>(random.below(2 * most + 1)) - most) / 2;
    };
    const Vec2 at{halves(8), halves(8)};
    const Vec2 slant{halves(3), halves(3)};
    const float z = ground.height_at(at);
    ASSERT_TRUE(occluders.block(lifted(at + slant, z + 3), lifted(at - slant, z - 3)));
  }
}

TEST(Occluders, AWorldWithHillsStartsNoThreadAndLoadsNoScheduler) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  const auto before = threads();
  SceneRun running(shipped_scene("terrain", {"steps=3"}));
  running.finish();
  EXPECT_LE(threads(), before);
  // Such libraries have settings for the whole process, which the host may depend on.
  for (const char* const symbol : {"TBB_runtime_interface_version", "omp_get_max_threads"})
    EXPECT_EQ(dlsym(RTLD_DEFAULT, symbol), nullptr) << symbol;
}

}  // namespace
}  // namespace chase::agents
