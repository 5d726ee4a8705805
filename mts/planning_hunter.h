#pragma once

#include "cpd/search/planned_path.h"
#include "mts/agents.h"

namespace chase::mts {

/// A hunter that follows a path. It plans anew only when the target is no longer on the path, the
/// last move was not made, a change touches the path, or some cell has become cheaper.
class PlanningHunter : public Hunter {
 public:
  explicit PlanningHunter(const SearchGrid& grid) : path_(grid.cell_count()) {}

  void start() final;
  Move decide(const View& view, Budget& budget) final;

 private:
  /// Makes `path` lead from `view.self` to `view.target` on `view.grid`, or empty if nothing does.
  virtual void plan(const View& view, Budget& budget, PlannedPath& path) = 0;

  /// Drops all that earlier searches have left. Called at the start of each chase.
  virtual void forget() {}

  /// Called whenever the view has changes, before any plan().
  virtual void notice_changes(const View& /*view*/) { forget(); }

  PlannedPath path_;
  Cell expected_;
};

}  // namespace chase::mts
