#include "agents/planners/mang.h"

#include <utility>

#include "agents/planners/navigation_graph.h"
#include "agents/roadmap/line_tests.h"
#include "agents/roadmap/path_search.h"
#include "agents/simulation/sketch.h"

namespace chase::agents {
namespace {

using Edge = NavigationGraph::Edge;
using GraphSearch = PathSearch<float>;

// In radii: a waypoint this near is passed, and a goal that has moved this far is a new one.
constexpr float kNear = 2.5F;

// Between two ways of like cost, an agent can turn back and forth for ever. So one that covers less
// than this share of so many radii, in the time for all of them, is left to the oracle for as long
// again.
constexpr float kLeastProgress = 0.3F;
constexpr float kPatience = 20;

class Progress {
 public:
  bool stalled(Vec2 at, float radius, float speed, float time) {
    const float patience = kPatience * radius / speed;
    if (const float span = time - since_; span >= patience) {
      // After a longer span the agent has been doing something else.
      stalled_ =
          !stalled_ && span < 2 * patience && distance(at, from_) < kLeastProgress * speed * span;
      from_ = at;
      since_ = time;
    }
    return stalled_;
  }

 private:
  Vec2 from_{};
  float since_ = -kInfinity;
  bool stalled_ = false;
};

// The sites are the agents by id, then the movers, then the walls.
SiteId first_wall(const Simulation& simulation) {
  return simulation.agents().size() + static_cast<SiteId>(simulation.movers().size());
}

// One agent's search of the graph.
class Query {
 public:
  Query(const Simulation& simulation, const VoronoiMap& map, const NavigationGraph& graph,
        AgentId id, const RoutePreferences& preferences)
      : simulation_(simulation),
        graph_(graph),
        preferences_(preferences),
        id_(id),
        group_(simulation.agents().group[id]),
        first_wall_(first_wall(simulation)),
        radius_(simulation.agents().radius[id]),
        at_(simulation.agents().position[id]),
        goal_(simulation.agents().route[id].goal.at),
        goal_node_(static_cast<std::uint32_t>(graph.vertices().size())) {
    const std::size_t pixel = map.pixel_at(goal_);
    goal_site_ = NavigationGraph::Side{map.nearest(pixel), map.second(pixel)}.without(id);
  }

  // Fills `path` with the waypoints, the goal last; or leaves it empty.
  void run(GraphSearch& search, Vec2 momentum, std::vector<Vec2>& path) const {
    path.clear();
    search.begin(goal_node_ + 1);
    enter(search, momentum);
    while (const std::optional<std::uint32_t> node = search.next()) {
      if (*node != goal_node_) {
        expand(search, *node);
        continue;
      }
      for (std::uint32_t at = *node; at != GraphSearch::kStart; at = search[at].via) {
        path.push_back(place(at));
      }
      std::ranges::reverse(path);
      return;
    }
  }

  // Whether the straight way to a point keeps as clear as is comfortable, or as its ends do.
  bool is_roomy(Vec2 to) const {
    const Agents& agents = simulation_.agents();
    const auto crowds = [&](Vec2 body, float radius) {
      const float wanted = std::min(
          {radius_ + radius + preferences_.comfort, distance(body, at_), distance(body, to)});
      return distance_to_segment(body, at_, to) < wanted * kSlimBody;
    };
    const auto agent_crowds = [&](AgentId other, Vec2 body) {
      return other != id_ && crowds(body, agents.radius[other]);
    };
    const auto mover_crowds = [&](const MovingObstacle& mover) {
      return crowds(mover.position, mover.radius);
    };
    const float reach = radius_ + simulation_.largest_radius() + preferences_.comfort;
    const WallGrid& walls = simulation_.world().walls();
    return walls.clear(at_, to,
                       body_with_margin(walls, at_, to, radius_, preferences_.comfort / 2)) &&
           !simulation_.neighbours().any_along(at_, to, reach, agent_crowds) &&
           std::ranges::none_of(simulation_.movers(), mover_crowds) &&
           !trespasses(simulation_.group(group_).steering, at_, to);
  }

  // The farthest waypoint within the aim distance that has a roomy straight way, or else the next.
  std::optional<Vec2> short_cut(std::span<const Vec2> path) const {
    std::size_t first = 0;
    while (first + 1 < path.size() && distance(at_, path[first]) < kNear * radius_) ++first;
    std::size_t last = first;
    while (last + 1 < path.size() && distance(at_, path[last]) < preferences_.aim_distance) ++last;
    for (; last > first; --last) {
      if (is_roomy(path[last])) return path[last];
    }
    if (path.empty() || !simulation_.world().walls().clear(at_, path[first], 0)) return {};
    return path[first];
  }

 private:
  Vec2 place(std::uint32_t node) const {
    return node == goal_node_ ? goal_ : graph_.vertices()[node].at;
  }

  bool sees(Vec2 from, Vec2 to) const {
    return simulation_.world().walls().clear(from, to, radius_ * kSlimBody);
  }

  void reach(GraphSearch& search, std::uint32_t node, std::uint32_t parent, float cost) const {
    search.reach(node, parent, cost, [&](std::uint32_t id) { return distance(place(id), goal_); });
  }

  // The cost of a unit of an edge's length. Bodies will move, so only walls close an edge.
  float penalty(const Edge& edge) const {
    const float gap = edge.clearance_for(id_) - radius_;
    if (gap < 0 && edge.sides[0].without(id_) >= first_wall_ &&
        edge.sides[1].without(id_) >= first_wall_) {
      return kInfinity;
    }
    const float squeeze = std::max(1 - gap / preferences_.comfort, 0.0F);
    return (1 + preferences_.shyness * square(squeeze)) * zone_cost(edge);
  }

  float zone_cost(const Edge& edge) const {
    float cost = 1;
    for (const Zone& zone : simulation_.scene().zones) {
      if (std::ranges::count(zone.avoided_by, group_) > 0 &&
          overlaps(zone.outline, place(edge.from), place(edge.to))) {
        cost = std::max(cost, zone.cost);
      }
    }
    return cost;
  }

  // An agent sees all of its own cell, so it may start at any vertex there.
  void enter(GraphSearch& search, Vec2 momentum) const {
    for (const std::uint32_t index : graph_.edges_round(id_)) {
      const Edge& edge = graph_.edges()[index];
      for (const std::uint32_t end : {edge.from, edge.to}) {
        const Vec2 way = place(end) - at_;
        const float turn = (length(momentum) - dot(momentum, unit(way))) / 2;
        reach(search, end, GraphSearch::kStart, length(way) * penalty(edge) + turn);
      }
    }
  }

  // The graph is left from the border of the cell that holds the goal.
  void expand(GraphSearch& search, std::uint32_t node) const {
    const float cost = search[node].cost;
    float exit_penalty = kInfinity;
    for (const std::uint32_t index : graph_.vertices()[node].edges()) {
      const Edge& edge = graph_.edges()[index];
      if (!edge.serves(id_)) continue;
      const float rate = penalty(edge);
      reach(search, edge.from == node ? edge.to : edge.from, node, cost + edge.length * rate);
      if (edge.sides[0].without(id_) == goal_site_ || edge.sides[1].without(id_) == goal_site_) {
        exit_penalty = std::min(exit_penalty, rate);
      }
    }
    if (exit_penalty < kInfinity && sees(place(node), goal_)) {
      reach(search, goal_node_, node, cost + distance(place(node), goal_) * exit_penalty);
    }
  }

  const Simulation& simulation_;
  const NavigationGraph& graph_;
  const RoutePreferences& preferences_;
  AgentId id_;
  GroupId group_;
  SiteId first_wall_;
  float radius_;
  Vec2 at_;
  Vec2 goal_;
  std::uint32_t goal_node_;
  SiteId goal_site_ = kNoSite;
};

class Mang final : public Planner {
 public:
  Mang(const Simulation& simulation, std::vector<RoutePreferences> preferences,
       const MangOptions& options)
      : preferences_(std::move(preferences)),
        options_(options),
        map_(simulation.world(), options.pixel),
        walls_(wall_sites(simulation.world().walls(), first_wall(simulation))),
        courses_(simulation.agents().size()),
        progress_(courses_.size()),
        workers_(simulation.workers()) {}

  void prepare(const Simulation& simulation) override {
    const Agents& agents = simulation.agents();
    pieces_.clear();
    for (AgentId id = 0; id < agents.size(); ++id) {
      if (!agents.present(id)) continue;
      pieces_.push_back({agents.position[id], agents.position[id], agents.radius[id], id});
    }
    for (SiteId site = agents.size(); const MovingObstacle& mover : simulation.movers()) {
      pieces_.push_back({mover.position, mover.position, mover.radius, site++});
    }
    pieces_.insert(pieces_.end(), walls_.begin(), walls_.end());
    map_.label(pieces_, simulation.threads());
    graph_.extract(map_, agents.size());
  }

  std::optional<Vec2> aim(const Simulation& simulation, AgentId id, unsigned worker) override {
    const Vec2 at = simulation.agents().position[id];
    const Vec2 goal = simulation.agents().route[id].goal.at;
    const float radius = simulation.agents().radius[id];
    if (progress_[id].stalled(at, radius, simulation.agents().speed[id], simulation.time()))
      return {};
    Course& course = courses_[id];
    const bool passed =
        course.aim && course.aim != course.goal && distance(at, *course.aim) < kNear * radius;
    if (simulation.steps() >= course.due || passed ||
        distance(goal, course.goal) > kNear * radius) {
      plan(simulation, id, workers_[worker]);
    }
    return course.aim == course.goal ? goal : course.aim;
  }

  void world_changed(const Simulation& simulation) override {
    map_ = VoronoiMap(simulation.world(), options_.pixel);
    walls_ = wall_sites(simulation.world().walls(), first_wall(simulation));
    std::ranges::fill(courses_, Course{});
  }

  void renew(const Simulation& /*simulation*/, AgentId id) override {
    if (id == courses_.size()) {
      for (SitePiece& wall : walls_) ++wall.site;  // they follow the agents
    }
    renew_entries(id, courses_, progress_);
  }

  void report(Report& report) const override {
    double searches = 0;
    double expansions = 0;
    for (const Worker& worker : workers_) {
      searches += static_cast<double>(worker.search.searches());
      expansions += static_cast<double>(worker.search.expansions());
    }
    report.set("plans", searches);
    report.set("plan_expansions", expansions / searches);
  }

  void draw(const Simulation& /*simulation*/, Sketch& sketch) const override {
    std::vector<Vec2> first;
    std::vector<Vec2> second;
    for (const Edge& edge : graph_.edges()) {
      std::vector<Vec2>& ends = edge.first_order() ? first : second;
      ends.push_back(graph_.vertices()[edge.from].at);
      ends.push_back(graph_.vertices()[edge.to].at);
    }
    sketch.mark("first-order graph", Sketch::Kind::segments, first);
    sketch.mark("second-order graph", Sketch::Kind::segments, second);
  }

 private:
  struct Course {
    Vec2 goal{};
    std::optional<Vec2> aim{};
    std::uint32_t due = 0;
  };

  struct alignas(64) Worker {
    GraphSearch search;
    std::vector<Vec2> path;
  };

  void plan(const Simulation& simulation, AgentId id, Worker& worker) {
    const Agents& agents = simulation.agents();
    const RoutePreferences& preferences = preferences_[agents.group[id]];
    const Query query(simulation, map_, graph_, id, preferences);
    const Vec2 at = agents.position[id];
    const Vec2 goal = agents.route[id].goal.at;
    Course& course = courses_[id];
    const Vec2 heading = course.aim ? unit(*course.aim - at) : Vec2{};
    course = {goal, goal, next_turn(simulation, id, options_.replan_interval)};
    if (query.is_roomy(goal)) return;
    query.run(worker.search, heading * options_.inertia, worker.path);
    course.aim = query.short_cut(worker.path);
  }

  std::vector<RoutePreferences> preferences_;
  MangOptions options_;
  VoronoiMap map_;
  NavigationGraph graph_;
  std::vector<SitePiece> walls_;
  std::vector<SitePiece> pieces_;
  std::vector<Course> courses_;
  std::vector<Progress> progress_;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Planner> make_mang(const Simulation& simulation,
                                   std::vector<RoutePreferences> preferences,
                                   const MangOptions& options) {
  return std::make_unique<Mang>(simulation, std::move(preferences), options);
}

}  // namespace chase::agents
