#include <algorithm>
#include <stdexcept>

#include "mts/registry.h"
#include "mts/search/best_move.h"
#include "mts/search/solved_game.h"

namespace chase::mts {
namespace {

class OptimalPrey final : public Prey {
 public:
  OptimalPrey(const World& world, Pace pace) : Prey(pace), game_(SolvedGame::of(world, pace)) {}

  void start(Cell /*cell*/, std::uint64_t /*seed*/) override { steps_ = 0; }

  Move decide(const View& view) override {
    if (view.grid.diggable()) {
      throw std::invalid_argument("the prey optimal solves the game only for walls that stay");
    }
    const Move move = best_move(view.grid, view.self, Move::none, [&](CellId id) {
      SolvedGame::Plies soonest = SolvedGame::kEscape;
      for (const Cell hunter : view.hunters) {
        soonest = std::min(soonest, game_.after_prey(steps_, view.grid.id(hunter), id));
      }
      return soonest;
    });
    ++steps_;
    return move;
  }

 private:
  const SolvedGame& game_;
  std::uint64_t steps_ = 0;
};

}  // namespace

PreyRegistry::Entry optimal_prey() {
  return {"optimal", "holds out longest against one hunter, by the exact solver; for small maps",
          with_pace(), [](const World& world, const Arguments& arguments) {
            return std::make_unique<OptimalPrey>(world, pace_of(arguments));
          }};
}

}  // namespace chase::mts
