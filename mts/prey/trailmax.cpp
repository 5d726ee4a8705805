#include <vector>

#include "mts/registry.h"
#include "mts/search/scratch.h"
#include "mts/search/territory.h"

namespace chase::mts {
namespace {

// Moldenhauer and Sturtevant, 2009.
class TrailMax final : public Prey {
 public:
  TrailMax(const World& world, Pace pace, std::uint32_t plan_steps)
      : Prey(pace), plan_steps_(plan_steps), territory_(world.shared<Scratch<Territory>>()) {}

  void start(Cell /*cell*/, std::uint64_t /*seed*/) override {
    trail_.clear();
    timing_ = {pace(), 0, 0};
  }

  Move decide(const View& view) override {
    if (view.round != timing_.round) timing_ = {pace(), view.round, pace().steps_in(view.round)};
    Move move = take_step();
    if (steps_on_plan_ == plan_steps_ ||
        !contains(view.grid.legal_moves(view.grid.id(view.self)), move)) {
      territory_.use([&](Territory& territory) {
        territory.survey(view.grid, view.hunters, view.self, timing_);
        territory.trace_to_refuge(view.grid, trail_);
      });
      steps_on_plan_ = 0;
      move = take_step();
    }
    ++steps_on_plan_;
    --timing_.steps_left;
    return move;
  }

 private:
  Move take_step() {
    if (trail_.empty()) return Move::none;
    const Move move = trail_.back();
    trail_.pop_back();
    return move;
  }

  std::uint32_t plan_steps_;
  std::uint32_t steps_on_plan_ = 0;
  Territory::Timing timing_;
  Scratch<Territory>& territory_;
  std::vector<Move> trail_;  // from the refuge back
};

}  // namespace

PreyRegistry::Entry trailmax_prey() {
  return {"trailmax", "heads for the safe cell that the hunters reach last",
          with_pace({{"replan", "the steps that it takes on one plan", 1, 1, 100'000}}),
          [](const World& world, const Arguments& arguments) {
            return std::make_unique<TrailMax>(world, pace_of(arguments), arguments.whole("replan"));
          }};
}

}  // namespace chase::mts
