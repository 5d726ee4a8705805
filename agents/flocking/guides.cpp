#include "agents/flocking/guides.h"

#include <chrono>

#include "agents/flocking/ground_cells.h"
#include "agents/roadmap/line_tests.h"
#include "cpd/search/astar.h"

namespace chase::agents {
namespace {

class GoalAlone final : public Guide {
 public:
  Vec2 aim(const Simulation& /*simulation*/, Turn& turn) override { return turn.route.goal.at; }
  bool finds_way() const override { return false; }
  double setup_seconds(const Simulation& /*simulation*/) const override { return 0; }
};

class RoadmapGuide final : public Guide {
 public:
  Vec2 aim(const Simulation& simulation, Turn& turn) override {
    const Agents& agents = simulation.agents();
    return turn.navigator.aim(turn.route, agents.place(turn.id), agents.radius[turn.id],
                              simulation.group(agents.group[turn.id]).steering, turn.budget);
  }

  double setup_seconds(const Simulation& simulation) const override {
    return simulation.timeline().build_seconds();
  }
};

// A* on a grid with the roadmap's clearance. Its cells are followed as the Navigator follows nodes:
// with the group's reach, short cuts and margin, and a new search when the sub-goal is lost.
class GridGuide final : public Guide {
 public:
  GridGuide(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        side_(arguments.real("cell_size")),
        asker_(*arguments.given("method")),
        paths_(context.simulation.group(context.group).members.size()) {
    if (context.simulation.world().has_storeys())
      asker_.fail("the grid needs a world of one storey");
    build(context.simulation);
  }

  Vec2 aim(const Simulation& simulation, Turn& turn) override {
    Route& route = turn.route;
    const Vec2 at = simulation.agents().position[turn.id];
    const Steering& steering = simulation.group(simulation.agents().group[turn.id]).steering;
    const bool reached = paths_[turn.rank].size() > 1 && distance(at, route.aim) < steering.reach;
    if (route.state == Route::State::fresh || route.wait == 0 || reached) {
      look(simulation, turn, steering);
    } else {
      --route.wait;
    }
    return route.unreachable() ? at : route.aim;
  }

  void world_changed(const Simulation& simulation) override { build(simulation); }
  void renew(std::uint32_t rank) override { renew_entries(rank, paths_); }
  double setup_seconds(const Simulation& /*simulation*/) const override { return setup_seconds_; }

 private:
  struct Searcher {
    explicit Searcher(const SearchGrid& grid) : astar(grid.cell_count()), path(grid.cell_count()) {}
    AStar astar;
    PlannedPath path;
  };

  void build(const Simulation& simulation) {
    const auto started = std::chrono::steady_clock::now();
    // With less, a step from cell to cell could pass through a thin wall.
    clearance_ = std::max(simulation.roadmap_of(group_).clearance(), side_ * 0.51F);
    cells_.emplace(simulation.world(), side_, clearance_, asker_);
    grid_.emplace(cells_->map(), Moves::eight);
    searchers_.clear();
    for (unsigned i = 0; i < simulation.workers(); ++i) searchers_.emplace_back(*grid_);
    setup_seconds_ +=
        std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  }

  void look(const Simulation& simulation, Turn& turn, const Steering& steering) {
    Route& route = turn.route;
    std::vector<Vec2>& path = paths_[turn.rank];
    const WallGrid& walls = simulation.world().walls();
    const Vec2 at = simulation.agents().position[turn.id];
    const float radius = simulation.agents().radius[turn.id] * kSlimBody;
    const auto short_cut = [&](Vec2 to) {
      return steering.lookahead > 0 && walls.clear(at, to, radius + steering.margin);
    };
    const bool lost =
        route.state != Route::State::direct || !walls.clear(at, route.aim, radius * kThinBody);
    if (short_cut(route.goal.at)) {
      path = {route.goal.at};
    } else if (lost && !plan(walls, at, radius * kThinBody, turn)) {
      path.clear();
      route.state = Route::State::unreachable;
      route.wait = kStepsBetweenRetries;
      return;
    }
    for (std::uint32_t i = 0; i < std::max(steering.lookahead, 1U) && path.size() > 1; ++i) {
      const Vec2 after = path[path.size() - 2];
      const bool reached = distance(at, path.back()) < steering.reach;
      if (!(reached ? walls.clear(at, after, radius * kThinBody) : short_cut(after))) break;
      path.pop_back();
    }
    route.state = Route::State::direct;
    route.aim = path.back();
    route.wait = static_cast<std::uint16_t>(steering.interval - 1);
  }

  bool plan(const WallGrid& walls, Vec2 from, float radius, Turn& turn) {
    const std::optional<Cell> start = attach(walls, from, radius);
    const std::optional<Cell> goal = attach(walls, turn.route.goal.at, radius);
    if (!start || !goal) return false;
    Searcher& searcher = searchers_[turn.worker];
    turn.budget.count_search();
    turn.budget.count_expansions(searcher.astar.find_path(*grid_, *start, *goal, searcher.path));
    if (searcher.path.empty() && *start != *goal) return false;
    std::vector<Vec2>& path = paths_[turn.rank];
    path = {cells_->middle(*start)};
    for (Cell cell = *start; !searcher.path.empty();) {
      cell = step(cell, searcher.path.take_step());
      path.push_back(cells_->middle(cell));
    }
    path.push_back(turn.route.goal.at);
    std::ranges::reverse(path);
    return true;
  }

  std::optional<Cell> attach(const WallGrid& walls, Vec2 point, float radius) const {
    std::optional<Cell> best;
    float least = kInfinity;
    cells_->for_each_around(point, 4 * clearance_ + 2 * side_, [&](Cell cell) {
      const float range = distance(point, cells_->middle(cell));
      if (range < least && cells_->map().passable(cell) &&
          walls.clear(point, cells_->middle(cell), radius)) {
        best = cell;
        least = range;
      }
    });
    return best;
  }

  GroupId group_;
  float side_;
  float clearance_ = 0;
  Setting asker_;
  std::optional<GroundCells> cells_;
  std::optional<SearchGrid> grid_;
  std::vector<Searcher> searchers_;
  std::vector<std::vector<Vec2>> paths_;  // by rank; the sub-goal is last
  double setup_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Guide> make_guide(const GroupContext& context, const Arguments& arguments) {
  const std::string& method = arguments.choice("method");
  if (method == "local") return std::make_unique<GoalAlone>();
  if (method == "grid") return std::make_unique<GridGuide>(context, arguments);
  return std::make_unique<RoadmapGuide>();
}

}  // namespace chase::agents
