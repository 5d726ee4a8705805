#include <algorithm>
#include <optional>
#include <utility>

#include "cpd/search/binary_heap.h"
#include "cpd/search/id_list.h"
#include "cpd/support/random.h"
#include "mts/registry.h"
#include "mts/search/pair_table.h"

namespace chase::mts {
namespace {

// Ishida and Korf's moving-target search of 1991, with the commitment and deliberation of 1995.
class RealTimeSearch final : public Hunter {
 public:
  RealTimeSearch(const SearchGrid& grid, const Arguments& arguments)
      : commitment_(arguments.whole("commit")),
        deliberation_(arguments.whole("deliberate")),
        learnt_(std::clamp<std::size_t>(64 * grid.cell_count(), 1 << 10, 1 << 21)),
        marks_(grid.cell_count()),
        rim_(grid.cell_count()),
        depression_(grid.cell_count()) {}

  void start() override {
    learnt_.clear();
    random_ = Random(0);
    goal_.reset();
    descents_ = 0;
  }

  Move decide(const View& view, Budget& budget) override {
    grid_ = &view.grid;
    if (std::ranges::any_of(view.changes, &Change::cheaper)) learnt_.clear();
    const CellId self = grid_->id(view.self);
    follow_target(view);
    if (view.self == *goal_) return Move::none;

    budget.count_search();
    budget.count_expansions(1);
    Option best = best_option(self);
    if (best.move == Move::none) return Move::none;
    const bool descending = estimate(grid_->after(self, best.move)) < estimate(self);
    descents_ = descending ? descents_ + 1 : 0;
    if (!descending && deliberation_ > 0) {
      fill_depression(self, budget);
      best = best_option(self);
    }
    raise(self, best.cost);
    return best.move;
  }

 private:
  struct Option {
    GridCost cost = kInfiniteCost;
    Move move = Move::none;
  };

  struct Mark {
    std::uint32_t stamp = 0;
    bool reached = false;
  };

  GridCost estimate(CellId id, Cell goal) {
    return std::max(learnt_.get(id, grid_->id(goal)), grid_->heuristic(grid_->cell(id), goal));
  }
  GridCost estimate(CellId id) { return estimate(id, *goal_); }

  void raise(CellId id, GridCost cost) {
    if (cost > estimate(id)) learnt_.set(id, grid_->id(*goal_), cost);
  }

  void follow_target(const View& view) {
    if (!goal_) goal_ = view.target;
    if (*goal_ == view.target) return;
    const bool attainable = view.self != *goal_ && !grid_->state(grid_->id(*goal_)).closed;
    if (descents_ < commitment_ && attainable) return;

    // What is known of the prey's new cell bounds the distance to its old one.
    const CellId self = grid_->id(view.self);
    const CellId old_goal = grid_->id(*goal_);
    grid_->for_each_neighbour(old_goal, [&](Move move, CellId neighbour) {
      if (neighbour != grid_->id(view.target)) return;
      const GridCost ahead = estimate(self, view.target);
      raise(self, ahead - std::min(ahead, grid_->cost(old_goal, move)));
    });
    goal_ = view.target;
  }

  Option best_option(CellId id) {
    Option best;
    std::uint64_t ties = 0;
    grid_->for_each_neighbour(id, [&](Move move, CellId neighbour) {
      const GridCost cost = grid_->cost(id, move) + estimate(neighbour);
      if (cost > best.cost) return;
      ties = cost < best.cost ? 1 : ties + 1;
      if (ties == 1 || random_.below(ties) == 0) best = {cost, move};
    });
    return best;
  }

  // Grows a region from its lowest rim cell until the rim leads downhill. Every path to the goal
  // crosses that rim, so the whole region can be raised above it.
  void fill_depression(CellId self, Budget& budget) {
    marks_.clear();
    rim_.clear();
    depression_.clear();
    marks_[self].reached = true;
    rim_.push_or_lower(self, estimate(self));
    for (GridCost level = 0; !rim_.empty() && rim_.top().key >= level && rim_.top().key > 0 &&
                             depression_.size() < deliberation_ && !budget.spent();) {
      const auto [height, id] = rim_.pop();
      level = height;
      depression_.push_back(id);
      budget.count_expansions(1);
      grid_->for_each_neighbour(id, [&](Move /*move*/, CellId neighbour) {
        if (std::exchange(marks_[neighbour].reached, true)) return;
        rim_.push_or_lower(neighbour, estimate(neighbour));
      });
    }
    if (rim_.empty()) return;
    for (const CellId id : depression_) raise(id, rim_.top().key + grid_->cost(Move::north));
  }

  std::uint32_t commitment_;
  std::uint32_t deliberation_;
  const SearchGrid* grid_ = nullptr;
  PairTable learnt_;
  Random random_{0};
  std::optional<Cell> goal_;    // the prey's cell when the hunter last heeded it
  std::uint32_t descents_ = 0;  // moves in a row that lowered the estimate
  NodePool<Mark> marks_;
  BinaryHeap<GridCost> rim_;
  IdList depression_;
};

}  // namespace

HunterRegistry::Entry mts_hunter() {
  return {"mts",
          "Ishida and Korf's real-time search: looks one step ahead, and learns",
          {{"commit", "downhill moves in a row before it heeds the prey's moves", 0, 0, 1'000'000},
           {"deliberate", "the most cells of a depression to fill at once", 0, 0, 1'000'000}},
          [](const World& world, const Arguments& arguments) {
            return std::make_unique<RealTimeSearch>(world.grid(), arguments);
          },
          {},
          Needs::nothing};
}

}  // namespace chase::mts
