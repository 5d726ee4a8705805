#include "mts/loop/target_assigner.h"

#include <algorithm>
#include <utility>

namespace chase::mts {

using Cost = Assigner::Cost;

TargetAssigner::TargetAssigner(const World& world, const Teamwork& teamwork,
                               std::span<const Cell> hunters, std::span<const Cell> prey)
    : world_(world),
      assigner_(teamwork.objective, hunters.size(), prey.size()),
      hunters_(hunters.begin(), hunters.end()),
      prey_(prey.begin(), prey.end()) {
  if (!teamwork.by_search) database_ = &world.indexed_database();
}

const std::vector<std::optional<std::size_t>>& TargetAssigner::assign(
    const SearchGrid& known, std::span<const Cell> hunters, std::span<const Cell> prey,
    std::span<const std::size_t> ids) {
  Cost hunters_drift = 0;
  Cost prey_drift = 0;
  for (std::size_t i = 0; i < hunters.size(); ++i) {
    hunters_drift = std::max(hunters_drift, move(hunters_[i], hunters[i]));
  }
  for (std::size_t i = 0; i < prey.size(); ++i) {
    prey_drift = std::max(prey_drift, move(prey_[ids[i]], prey[i]));
  }
  const bool drift_holds = std::exchange(looked_up_, database_ != nullptr && !known.changed());
  if (looked_up_) {
    return assigner_.assign(
        [&](std::size_t hunter, std::size_t id) { return look_up(hunters_[hunter], prey_[id]); },
        drift_holds ? std::optional(hunters_drift + prey_drift) : std::nullopt);
  }
  for (const std::size_t id : ids) search_from(known, id);
  return assigner_.assign(
      [&](std::size_t hunter, std::size_t id) { return searched_[id * hunters_.size() + hunter]; },
      std::nullopt);
}

Cost TargetAssigner::look_up(Cell from, Cell to) const {
  const std::optional<double> length = database_->distance(from, to);
  return length ? static_cast<Cost>(world_.grid().cost_of_length(*length)) : Assigner::kUnreachable;
}

// Moves a cell, and returns how far, as the database has it.
Cost TargetAssigner::move(Cell& cell, Cell to) const {
  const Cell from = std::exchange(cell, to);
  if (database_ == nullptr) return 0;
  const bool beside = std::abs(from.x - to.x) + std::abs(from.y - to.y) <= 1;
  return beside ? static_cast<Cost>(world_.grid().heuristic(from, to)) : look_up(from, to);
}

void TargetAssigner::search_from(const SearchGrid& known, std::size_t prey_id) {
  if (!wave_) {
    wave_.emplace(known.cell_count());
    searched_.resize(hunters_.size() * prey_.size());
  }
  Wavefront& wave = *wave_;
  // A search cannot enter a closed cell, but a hunter may leave one.
  const auto distance_from = [&](CellId id) {
    if (!known.state(id).closed) return wave.distance(id);
    GridCost least = kInfiniteCost;
    known.for_each_neighbour(id, [&](Move move, CellId next) {
      least = std::min(least, known.cost(id, move) + wave.distance(next));
    });
    return least;
  };
  wave.start(known, {&prey_[prey_id], 1}, Wavefront::Metric::cost);
  for (std::size_t i = 0; i < hunters_.size(); ++i) {
    const GridCost distance = world_.connected(hunters_[i], prey_[prey_id])
                                  ? distance_from(known.id(hunters_[i]))
                                  : kInfiniteCost;
    searched_[prey_id * hunters_.size() + i] =
        static_cast<Cost>(std::min<GridCost>(distance, Assigner::kUnreachable));
  }
}

}  // namespace chase::mts
