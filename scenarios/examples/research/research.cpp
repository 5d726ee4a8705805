// The chase program, with two more hunters. Try:
//   research sweep suite.toml -o results
//   research run arena.map --hunters astar,hasty
#include <iostream>
#include <utility>

#include "cpd/search/astar.h"
#include "cpd/search/binary_heap.h"
#include "cpd/search/node_pool.h"
#include "mts/planning_hunter.h"
#include "mts/registry.h"
#include "scenarios/program.h"

namespace {

using namespace chase;

// Heads for where it last saw the prey, and looks again every few rounds.
class Glance final : public mts::Hunter {
 public:
  Glance(const Database& paths, std::uint32_t period) : paths_(paths), period_(period) {}

  Move decide(const mts::View& view, Budget& /*budget*/) override {
    if ((view.round - 1) % period_ == 0 || view.self == goal_) goal_ = view.target;
    return paths_.first_move(view.self, goal_);
  }

 private:
  const Database& paths_;
  std::uint32_t period_;
  Cell goal_;
};

auto make_glance(const mts::World& world, const Arguments& arguments) {
  return std::make_unique<Glance>(world.database(), arguments.whole("period"));
}

// Plans by greedy best-first search, and by A* if that takes too long.
class Hasty final : public mts::PlanningHunter {
 public:
  Hasty(const SearchGrid& grid, std::uint32_t patience)
      : PlanningHunter(grid),
        patience_(patience),
        nodes_(grid.cell_count()),
        open_(grid.cell_count()),
        astar_(grid.cell_count()) {}

 private:
  struct Node {
    std::uint32_t stamp = 0;
    Move arrival = Move::none;
    bool reached = false;
  };

  void plan(const mts::View& view, Budget& budget, PlannedPath& path) override {
    const SearchGrid& grid = view.grid;
    const CellId goal = grid.id(view.target);
    budget.count_search();
    nodes_.clear();
    open_.clear();
    const auto reach = [&](Move move, CellId id) {
      if (std::exchange(nodes_[id].reached, true)) return;
      nodes_[id].arrival = move;
      open_.push_or_lower(id, grid.heuristic(grid.cell(id), view.target));
    };
    reach(Move::none, grid.id(view.self));
    for (auto left = patience_; left > 0 && !open_.empty() && !nodes_[goal].reached; --left) {
      budget.count_expansions(1);
      grid.for_each_neighbour(open_.pop().id, reach);
    }
    if (nodes_[goal].reached) {
      path.trace(grid, nodes_, goal);
    } else {
      budget.count_expansions(astar_.find_path(grid, view.self, view.target, path));
    }
  }

  std::uint32_t patience_;
  NodePool<Node> nodes_;
  BinaryHeap<GridCost> open_;
  AStar astar_;
};

auto make_hasty(const mts::World& world, const Arguments& arguments) {
  return std::make_unique<Hasty>(world.grid(), arguments.whole("patience"));
}

}  // namespace

int main(int argc, char** argv) try {
  const Parameter period{
      .name = "period", .help = "rounds between looks", .fallback = 5, .least = 1, .most = 1000};
  mts::hunter_registry().add({"glance", "looks up every few rounds", {period}, make_glance});
  const Parameter patience{
      .name = "patience", .help = "greedy expansions", .fallback = 200, .least = 0, .most = 1e9};
  mts::hunter_registry().add({"hasty", "searches greedily at first", {patience}, make_hasty});
  return run_program(argc, argv);
} catch (const std::exception& error) {  // a name is taken
  std::cerr << error.what() << '\n';
  return 1;
}
