#include "mts/loop/environment.h"

#include <algorithm>
#include <stdexcept>

namespace chase::mts {

Environment::Environment(const World& world, const Conditions& conditions,
                         std::span<const Cell> prey, std::uint64_t seed)
    : world_(world), senses_(conditions.senses) {
  if (senses_.sensor.value_or(1) < 1 || senses_.sight.value_or(1) < 1) {
    throw std::invalid_argument("hunters must sense and see at least one cell far");
  }
  if (senses_.sight) tracker_.emplace(world, *senses_.sight, prey);
  if (!conditions.upheaval.any()) return;
  map_.emplace(world, conditions.upheaval, prey, seed);
  known_ = senses_.sensor ? &sensed_.emplace(world.grid()) : &map_->now();
}

bool Environment::change_map(std::uint64_t round, std::span<const Cell> hunters,
                             std::span<const Cell> prey) {
  if (!map_ || proven_passable_) return true;
  map_->advance(round, prey);
  if (!map_->settled()) return true;
  // A hunter on a closed cell may yet step off it on the wrong side.
  proven_passable_ = std::ranges::none_of(
      hunters, [&](Cell hunter) { return truth().state(truth().id(hunter)).closed; });
  return !walls_in(hunters, prey);
}

bool Environment::walls_in(std::span<const Cell> hunters, std::span<const Cell> prey) const {
  if (!map_) return false;
  Wavefront wave(truth().cell_count());
  wave.start(truth(), hunters, Wavefront::Metric::steps);
  return std::ranges::any_of(
      prey, [&](Cell cell) { return wave.distance(truth().id(cell)) == kInfiniteCost; });
}

void Environment::sense(std::span<const Cell> hunters, bool stuck) {
  if (!sensed_) return;
  std::vector<CellId> in_range;
  for_each_in_range(world_.map(), hunters, *senses_.sensor,
                    [&](CellId id) { in_range.push_back(id); });
  if (stuck) {
    // A cell that they remember as closed may have reopened, so they forget what they cannot sense.
    std::ranges::sort(in_range);
    for (CellId id = 0; id < truth().cell_count(); ++id) {
      if (known().state(id).closed && !std::ranges::binary_search(in_range, id)) {
        sensed_->set_state(id, {});
      }
    }
  }
  for (const CellId id : in_range) sensed_->set_state(id, truth().state(id));
}

}  // namespace chase::mts
