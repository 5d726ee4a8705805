#pragma once

#include <algorithm>

#include "cpd/search/affects_path.h"
#include "cpd/search/planned_path.h"
#include "mts/agents.h"

namespace chase::mts {

/// A hunter that follows a path until the prey leaves it or a change spoils it.
class PlanningHunter : public Hunter {
 public:
  explicit PlanningHunter(const SearchGrid& grid) : path_(grid.cell_count()) {}

  void start() final {
    path_.clear();
    forget();
  }

  Move decide(const View& view, Budget& budget) final {
    if (!view.changes.empty()) notice_changes(view);
    if (view.self != expected_ || !path_.leads_to(view.grid.id(view.target)) ||
        changes_spoil_path(view)) {
      plan(view, budget, path_);
    }
    const Move move = path_.take_step();
    expected_ = step(view.self, move);
    return move;
  }

 private:
  /// Drops all that earlier searches have left.
  virtual void forget() = 0;

  /// Called whenever there are changes, before any plan().
  virtual void notice_changes(const View& /*view*/) { forget(); }

  /// Makes `path` lead to the target, or empty if nothing does.
  virtual void plan(const View& view, Budget& budget, PlannedPath& path) = 0;

  // Whether the path may now be blocked, dearer, or no longer shortest.
  bool changes_spoil_path(const View& view) const {
    return std::ranges::any_of(view.changes, [&](const Change& change) {
      return change.cheaper || change.cell == view.grid.id(view.self) ||
             affects_path(view.grid, change.cell, [&](CellId id) { return path_.leads_to(id); });
    });
  }

  PlannedPath path_;
  Cell expected_;
};

}  // namespace chase::mts
