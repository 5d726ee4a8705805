#include "tests/support/samples.h"

#include <random>

#include "cpd/support/random.h"

namespace chase::testing {

Map drawn_map(const std::vector<std::string>& rows) {
  Map map(static_cast<int>(rows.front().size()), static_cast<int>(rows.size()));
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) map.set_passable({x, y}, rows[y].at(x) == '.');
  }
  return map;
}

Map seeded_map(std::uint64_t seed, int longest_side) {
  Random random(seed);
  const auto draw = [&](int bound) { return static_cast<int>(random.below(bound)); };
  const int width = 1 + draw(longest_side);
  const int height = 1 + draw(longest_side);
  const double density = 0.1 * draw(5);
  Map map(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) map.set_passable({x, y}, !random.chance(density));
  }
  for (int walls = draw(6); walls > 0; --walls) {
    const Move direction = kAllMoves[draw(8)];
    Cell at{draw(width), draw(height)};
    for (int length = draw(longest_side); length > 0 && map.contains(at); --length) {
      map.set_passable(at, false);
      at = step(at, direction);
    }
  }
  map.set_passable({draw(width), draw(height)}, true);
  return map;
}

ScratchFolder::ScratchFolder() {
  std::random_device device;
  do {
    path_ = std::filesystem::temp_directory_path() / ("chase-test-" + std::to_string(device()));
  } while (!std::filesystem::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace chase::testing
