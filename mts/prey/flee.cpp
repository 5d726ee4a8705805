#include "cpd/search/wavefront.h"
#include "mts/registry.h"
#include "mts/search/best_move.h"
#include "mts/search/scratch.h"

namespace chase::mts {
namespace {

// It searches, since lookups would warm a hunter's rows and know nothing of closed cells.
class FleeingPrey final : public Prey {
 public:
  FleeingPrey(const World& world, Pace pace)
      : Prey(pace), wave_(world.shared<Scratch<Wavefront>>()) {}

  Move decide(const View& view) override {
    return wave_.use([&](Wavefront& wave) {
      wave.start(view.grid, view.hunters, Wavefront::Metric::cost);
      return best_move(view.grid, view.self, Move::none,
                       [&](CellId id) { return wave.distance(id); });
    });
  }

 private:
  Scratch<Wavefront>& wave_;
};

}  // namespace

PreyRegistry::Entry flee_prey() {
  return {"flee", "steps to the neighbour that is farthest from the nearest hunter", with_pace(),
          [](const World& world, const Arguments& arguments) {
            return std::make_unique<FleeingPrey>(world, pace_of(arguments));
          }};
}

}  // namespace chase::mts
