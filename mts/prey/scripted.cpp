#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "cpd/search/astar.h"
#include "cpd/support/random.h"
#include "mts/registry.h"
#include "mts/search/scratch.h"

namespace chase::mts {
namespace {

// The prey of Sun, Yeoh, Uras and Koenig, 2012, and of the MtsCopa paper. It finds its way by
// search: lookups would tie its route to the database's format, and warm a hunter's rows.
class ScriptedPrey final : public Prey {
 public:
  ScriptedPrey(const World& world, Pace pace, std::int32_t range)
      : Prey(pace), world_(world), search_(world.shared<Scratch<AStar>>()), range_(range) {}

  bool ignores_hunters() const override { return true; }

  void start(Cell cell, std::uint64_t seed) override {
    steps_taken_ = 0;
    home_ = cell;
    if (script_ == std::pair(cell, seed)) return;  // the next hunter meets the same route
    script_ = {cell, seed};
    random_ = Random(seed);
    restart_route(cell);
    add_leg(world_.grid());
  }

  Move decide(const View& view) override {
    if (view.grid.changeable()) avoid_changes(view);
    if (steps_taken_ == route_.size()) add_leg(view.grid);
    return steps_taken_ < route_.size() ? route_[steps_taken_++] : Move::none;
  }

 private:
  static constexpr int kMostDraws = 1000;

  void restart_route(Cell cell) {
    route_.clear();
    route_end_ = cell;
    steps_taken_ = 0;
  }

  void avoid_changes(const View& view) {
    if (script_) {  // that route was for the unchanged map
      random_ = Random(script_->second);
      script_.reset();
      restart_route(view.self);
    }
    const MoveMask legal = view.grid.legal_moves(view.grid.id(view.self));
    if (steps_taken_ < route_.size() && !contains(legal, route_[steps_taken_])) {
      restart_route(view.self);
    }
  }

  // Adds nothing if closed cells cut the destination off.
  void add_leg(const SearchGrid& grid) {
    if (grid.legal_moves(grid.id(route_end_)) == 0) return;
    Cell destination = route_end_;
    for (int draws = 0; destination == route_end_ || grid.state(grid.id(destination)).closed;
         ++draws) {
      if (grid.diggable() && draws == kMostDraws) return;  // its only way on may be an opened wall
      destination = draw_destination();
    }
    search_.use([&](AStar& search) {
      if (search.append_canonical_path(grid, route_end_, destination, route_))
        route_end_ = destination;
    });
  }

  // The prey's own cell for a miss.
  Cell draw_destination() {
    const std::span<const Cell> places = world_.components().around(home_);
    if (range_ == 0) return places[random_.below(places.size())];
    const auto near = [&](std::int32_t centre, std::int32_t side) {
      const std::int32_t first = std::max(centre - range_, 0);
      const std::int32_t last = std::min(centre + range_, side - 1);
      return first + static_cast<std::int32_t>(random_.below(last - first + 1));
    };
    const Map& map = world_.map();
    const Cell cell{near(route_end_.x, map.width()), near(route_end_.y, map.height())};
    return map.passable(cell) && world_.connected(cell, home_) ? cell : route_end_;
  }

  const World& world_;
  Scratch<AStar>& search_;
  std::int32_t range_;
  std::optional<std::pair<Cell, std::uint64_t>> script_;  // the start and seed of `route_`
  Random random_{0};
  std::vector<Move> route_;
  Cell route_end_;
  Cell home_;  // its destinations are in the component of this cell
  std::size_t steps_taken_ = 0;
};

}  // namespace

PreyRegistry::Entry scripted_prey() {
  return {"scripted", "walks shortest paths to random destinations, and ignores the hunters",
          with_pace({{"range", "the most columns and rows to a destination; 0 for any", 0, 0,
                      Map::kLongestSide}}),
          [](const World& world, const Arguments& arguments) {
            const auto range = static_cast<std::int32_t>(arguments.whole("range"));
            return std::make_unique<ScriptedPrey>(world, pace_of(arguments), range);
          }};
}

}  // namespace chase::mts
