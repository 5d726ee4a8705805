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
  if (senses_.unexplored && !senses_.sensor) {
    throw std::invalid_argument("hunters need a sensor to explore the map");
  }
  if (senses_.sight) tracker_.emplace(world, Range{*senses_.sight, senses_.line_of_sight}, prey);
  if (conditions.upheaval.any())
    known_ = &map_.emplace(world, conditions.upheaval, prey, seed).now();
  if (!senses_.sensor || !conditions.map_changes()) return;
  using enum SearchGrid::Walls;
  const SearchGrid& grid = world.grid();
  known_ = &sensed_.emplace(senses_.unexplored || truth().diggable()
                                ? grid.diggable_copy(senses_.unexplored ? open : closed)
                                : grid.changeable_copy());
}

const std::shared_ptr<KnownOracle>& Environment::oracle() {
  if (!oracle_) oracle_ = std::make_shared<KnownOracle>(world_, oracle_start());
  return oracle_;
}

bool Environment::change_map(std::uint64_t round, std::span<const Cell> hunters,
                             std::span<const Cell> prey) {
  if (!map_ || proven_for_ == prey.size()) return true;
  map_->advance(round, prey);
  if (!map_->settled()) return true;
  // A hunter on a closed cell may yet step off it on the wrong side.
  const auto is_closed = [&](Cell hunter) { return truth().state(truth().id(hunter)).closed; };
  if (std::ranges::none_of(hunters, is_closed)) proven_for_ = prey.size();
  // Hunters of short sight cannot tell which prey are worth seeking, and might seek one for ever.
  return count_walled_in(hunters, prey) < (tracker_ ? 1 : prey.size());
}

std::size_t Environment::count_walled_in(std::span<const Cell> hunters,
                                         std::span<const Cell> prey) const {
  if (!map_) return 0;
  Wavefront wave(truth().cell_count());
  wave.start(truth(), hunters, Wavefront::Metric::steps);
  return std::ranges::count_if(
      prey, [&](Cell cell) { return wave.distance(truth().id(cell)) == kInfiniteCost; });
}

// Where walls can be forgotten too, much is lost, so a wrong guess at a prey is no reason.
bool Environment::should_forget(bool stuck) const {
  if (!known().diggable()) return stuck;
  if (!map_ || !map_->reopens()) return false;
  return tracker_ ? tracker_->searched_everywhere() || (stuck && tracker_->sees_any()) : stuck;
}

void Environment::sense(std::span<const Cell> hunters, bool stuck) {
  if (!sensed_) return;
  std::vector<CellId> in_range;
  list_in_range(truth(), hunters, {*senses_.sensor, senses_.line_of_sight}, in_range);
  if (should_forget(stuck)) {
    // A cell that they remember as closed may have reopened, so they forget what they cannot sense.
    std::ranges::sort(in_range);
    for (CellId id = 0; id < truth().cell_count(); ++id) {
      if (known().state(id).closed && !std::ranges::binary_search(in_range, id)) {
        sensed_->set_state(id, {});
      }
    }
  }
  for (const CellId id : in_range) {
    CellState state = truth().state(id);
    if (known().diggable()) state.closed = truth().blocked(id);
    sensed_->set_state(id, state);
  }
}

}  // namespace chase::mts
