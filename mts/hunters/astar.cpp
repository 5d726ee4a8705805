#include "cpd/search/astar.h"

#include "mts/planning_hunter.h"
#include "mts/registry.h"

namespace chase::mts {
namespace {

class RepeatedAStar final : public PlanningHunter {
 public:
  explicit RepeatedAStar(const SearchGrid& grid)
      : PlanningHunter(grid), search_(grid.cell_count()) {}

 private:
  void plan(const View& view, Budget& budget, PlannedPath& path) override {
    budget.count_search();
    budget.count_expansions(search_.find_path(view.grid, view.self, view.target, path));
  }

  AStar search_;
};

}  // namespace

HunterRegistry::Entry astar_hunter() {
  return {"astar",
          "A* from scratch whenever the prey leaves the path",
          {},
          [](const World& world, const Arguments& /*arguments*/) {
            return std::make_unique<RepeatedAStar>(world.grid());
          },
          {},
          Needs::nothing};
}

}  // namespace chase::mts
