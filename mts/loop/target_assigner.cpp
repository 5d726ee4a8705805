#include "mts/loop/target_assigner.h"

#include <algorithm>
#include <utility>

namespace chase::mts {

using Cost = Assigner::Cost;

TargetAssigner::TargetAssigner(const World& world, const Environment& environment,
                               const Teamwork& teamwork, std::span<const Cell> hunters,
                               std::span<const Cell> prey)
    : world_(world),
      environment_(environment),
      assigner_(teamwork.objective, hunters.size(), prey.size()),
      hunters_(hunters.begin(), hunters.end()),
      prey_(prey.begin(), prey.end()) {
  if (teamwork.by_search) return;
  if (environment.known().changeable()) {
    oracle_.emplace(world, environment.oracle_start());
  } else {
    database_ = &world.indexed_database();
  }
}

const std::vector<std::optional<std::size_t>>& TargetAssigner::assign(
    std::span<const Cell> hunters, std::span<const Cell> prey, std::span<const std::size_t> ids) {
  Cost hunters_drift = 0;
  Cost prey_drift = 0;
  for (std::size_t i = 0; i < hunters.size(); ++i) {
    hunters_drift = std::max(hunters_drift, move(hunters_[i], hunters[i]));
  }
  for (std::size_t i = 0; i < prey.size(); ++i) {
    prey_drift = std::max(prey_drift, move(prey_[ids[i]], prey[i]));
  }
  if (database_ != nullptr) {
    return assigner_.assign(
        [&](std::size_t hunter, std::size_t id) { return look_up(hunters_[hunter], prey_[id]); },
        hunters_drift + prey_drift);
  }
  distances_.resize(hunters_.size() * prey_.size());
  if (oracle_) {
    ask_oracle(ids);
  } else {
    for (const std::size_t id : ids) search_from(id);
  }
  return assigner_.assign(
      [&](std::size_t hunter, std::size_t id) { return distances_[id * hunters_.size() + hunter]; },
      std::nullopt);
}

Cost TargetAssigner::cost_of(std::optional<double> length) const {
  return length ? static_cast<Cost>(environment_.known().cost_of_length(*length))
                : Assigner::kUnreachable;
}

Cost TargetAssigner::look_up(Cell from, Cell to) const {
  return cost_of(database_->distance(from, to));
}

// Moves a cell, and returns how far, as the database has it.
Cost TargetAssigner::move(Cell& cell, Cell to) const {
  const Cell from = std::exchange(cell, to);
  if (database_ == nullptr) return 0;
  const bool beside =
      world_.grid().uniform() && std::abs(from.x - to.x) + std::abs(from.y - to.y) <= 1;
  return beside ? static_cast<Cost>(world_.grid().heuristic(from, to)) : look_up(from, to);
}

void TargetAssigner::search_from(std::size_t prey_id) {
  const SearchGrid& known = environment_.known();
  if (!wave_) wave_.emplace(known.cell_count());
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
    const GridCost distance = known.diggable() || world_.connected(hunters_[i], prey_[prey_id])
                                  ? distance_from(known.id(hunters_[i]))
                                  : kInfiniteCost;
    distances_[prey_id * hunters_.size() + i] =
        static_cast<Cost>(std::min<GridCost>(distance, Assigner::kUnreachable));
  }
}

void TargetAssigner::ask_oracle(std::span<const std::size_t> ids) {
  const std::span<const Change> changes = environment_.known_changes();
  oracle_->notice(environment_.known(),
                  changes.subspan(std::exchange(changes_noticed_, changes.size())));
  std::vector<CellPair> pairs(hunters_.size());
  std::vector<oracle::Route> routes(hunters_.size());
  for (const std::size_t id : ids) {
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {hunters_[i], prey_[id]};
    oracle_->paths().routes(pairs, routes);
    for (std::size_t i = 0; i < routes.size(); ++i) {
      distances_[id * routes.size() + i] =
          cost_of(routes[i].found ? std::optional(routes[i].cost()) : std::nullopt);
    }
  }
}

}  // namespace chase::mts
