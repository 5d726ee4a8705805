#include "mts/planning_hunter.h"
#include "mts/registry.h"
#include "mts/search/incremental_ara.h"

namespace chase::mts {
namespace {

enum class Tree : std::uint8_t { dropped, kept };

// I-ARA* (Sun, Yeoh, Uras and Koenig, 2012). Without its tree it is repeated ARA* (Likhachev,
// Gordon and Thrun, 2003).
class AraHunter final : public PlanningHunter {
 public:
  AraHunter(const SearchGrid& grid, IncrementalAra::Schedule schedule, Tree tree)
      : PlanningHunter(grid), search_(grid, schedule), tree_(tree) {}

 private:
  void forget() override { search_.forget(); }

  void plan(const View& view, Budget& budget, PlannedPath& path) override {
    if (tree_ == Tree::dropped) forget();
    search_.use(view.grid);
    search_.find_path(view.self, view.target, budget, path);
  }

  IncrementalAra search_;
  Tree tree_;
};

HunterRegistry::Entry entry(std::string name, std::string summary, Tree tree) {
  constexpr double kMostWeight = double{kMostInflation} / kNoInflation;
  return {std::move(name),
          std::move(summary),
          {{"eps", "the heuristic's first weight", 2, 1, kMostWeight, 2},
           {"step", "its fall between repair iterations; 0 keeps it", 0.1, 0, kMostWeight, 2}},
          [tree](const World& world, const Arguments& arguments) {
            const IncrementalAra::Schedule schedule{.first = arguments.hundredths("eps"),
                                                    .step = arguments.hundredths("step")};
            return std::make_unique<AraHunter>(world.grid(), schedule, tree);
          },
          {},
          Needs::nothing};
}

}  // namespace

HunterRegistry::Entry ara_hunter() {
  return entry("ara", "ARA*, an anytime search, from scratch each time", Tree::dropped);
}

HunterRegistry::Entry iara_hunter() {
  return entry("iara", "Incremental ARA*: an anytime search that keeps its tree from move to move",
               Tree::kept);
}

}  // namespace chase::mts
