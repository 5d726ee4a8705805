#include <stdexcept>
#include <utility>

#include "cpd/search/cpd_search.h"
#include "mts/foresight.h"
#include "mts/registry.h"

namespace chase::mts {
namespace {

const Database& paths_without_terrain(const World& world) {
  if (!world.map().has_terrain()) return world.indexed_database();
  throw std::invalid_argument("the hunter cpdsearch takes no terrain costs");
}

class CpdSearchHunter final : public Hunter {
 public:
  CpdSearchHunter(const World& world, bool reuse) : search_(paths_without_terrain(world), reuse) {}

  void start() override { search_.forget(); }

  void foresee(const Foresight& foresight) override {
    if (!foresight.known().diggable()) return;
    throw std::invalid_argument(
        "the hunter cpdsearch needs the database's distances as lower bounds, so no wall may open "
        "or be unknown");
  }

  Move decide(const View& view, Budget& budget) override {
    for (const Change& change : view.changes) {
      search_.notice(view.grid, change.cell, change.cheaper);
    }
    search_.start_from(view.grid, view.self);
    if (!search_.leads_to(view.target)) {
      budget.count_search();
      std::uint64_t counted = 0;
      const auto out_of_time = [&](std::uint64_t expansions) {
        budget.count_expansions(expansions - std::exchange(counted, expansions));
        return budget.spent();
      };
      const std::uint64_t expansions = search_.search(view.target, out_of_time);
      budget.count_expansions(expansions - counted);
    }
    return view.self == view.target ? Move::none : search_.move_from(view.self);
  }

 private:
  CpdSearch search_;
};

}  // namespace

HunterRegistry::Entry cpdsearch_hunter() {
  return {"cpdsearch",
          "A* with the database as its heuristic: optimal on a map that has changed",
          {{"reuse", "1 builds on the last search; 0 starts afresh, as published", 1, 0, 1}},
          [](const World& world, const Arguments& arguments) {
            return std::make_unique<CpdSearchHunter>(world, arguments.whole("reuse") == 1);
          },
          {},
          Needs::distance_index};
}

}  // namespace chase::mts
