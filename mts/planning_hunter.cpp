#include "mts/planning_hunter.h"

#include <algorithm>

#include "cpd/search/affects_path.h"

namespace chase::mts {
namespace {

// Whether the path may now be blocked, dearer, or no longer shortest.
bool changes_spoil(const PlannedPath& path, const View& view) {
  return std::ranges::any_of(view.changes, [&](const Change& change) {
    return change.cheaper || change.cell == view.grid.id(view.self) ||
           affects_path(view.grid, change.cell, [&](CellId id) { return path.leads_to(id); });
  });
}

}  // namespace

void PlanningHunter::start() {
  path_.clear();
  forget();
}

Move PlanningHunter::decide(const View& view, Budget& budget) {
  if (!view.changes.empty()) notice_changes(view);
  if (view.self != expected_ || !path_.leads_to(view.grid.id(view.target)) ||
      changes_spoil(path_, view)) {
    plan(view, budget, path_);
  }
  const Move move = path_.take_step();
  expected_ = step(view.self, move);
  return move;
}

}  // namespace chase::mts
