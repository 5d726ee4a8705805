#include "agents/planners/aero.h"

#include <deque>
#include <utility>

#include "agents/planners/journey.h"
#include "agents/simulation/sketch.h"

namespace chase::agents {
namespace {

using State = ElasticRoadmap::State;

constexpr float kSurveyBeats = 0.5F;

// An agent that has found no way searches again this soon.
constexpr float kRetryBeats = 0.5F;

// A goal that has moved by this share of its distance is a new one.
constexpr float kDrift = 0.1F;

// From a half to one and a half, evenly over the ids, so that a flow fills several lanes.
float lane_share(AgentId id) {
  constexpr std::uint32_t kLanes = 5;
  return 0.5F + static_cast<float>(id % kLanes) / (kLanes - 1);
}

struct Layer {
  Layer(const Roadmap& fixed, const Elasticity& elasticity, GroupId first)
      : roadmap(fixed, elasticity), group(first), drawn(roadmap.links().size(), State::bent) {}

  ElasticRoadmap roadmap;
  Traffic traffic;
  GroupId group;                     // one of those that use it
  mutable std::vector<State> drawn;  // as the trace has each link; bent ones are drawn anew
};

class Aero final : public Planner {
 public:
  Aero(const Simulation& simulation, std::vector<RoutePreferences> preferences,
       const AeroOptions& options)
      : preferences_(std::move(preferences)),
        options_(options),
        journeys_(simulation.agents().size()),
        groups_(simulation.agents().group),
        resized_(groups_.size()),
        workers_(simulation.workers()) {
    lay_out(simulation);
  }

  void prepare(const Simulation& simulation) override {
    const Agents& agents = simulation.agents();
    const bool surveys = simulation.steps() >= next_survey_;
    if (surveys) next_survey_ = next_turn(simulation, 0, kSurveyBeats * options_.elasticity.beat);
    const auto update = [&](Layer& layer) {
      layer.roadmap.update(obstacles_, simulation.dt());
      if (surveys) layer.traffic.survey(layer.roadmap, agents, options_.band / 2);
    };
    obstacles_.assign(simulation.movers().begin(), simulation.movers().end());
    std::ranges::for_each(driving_, update);
    for (const Group& group : simulation.groups()) {
      for (const AgentId id : group.members) {
        if (!preferences_[agents.group[id]].vehicle) break;
        if (!agents.present(id)) continue;
        obstacles_.push_back({agents.position[id], agents.velocity[id], agents.z[id],
                              agents.radius[id], agents.height[id]});
      }
    }
    std::ranges::for_each(walking_, update);
    for (GroupId group = 0; LegCosts & costs : costs_) {
      costs.refresh(simulation.group(group++).steering.weights);
    }
  }

  std::optional<Vec2> aim(const Simulation& simulation, AgentId id, unsigned worker) override {
    const Agents& agents = simulation.agents();
    const GroupId group = agents.group[id];
    // The links suit the group's size. One that was given another has a roadmap of its own.
    if (resized_[id] != 0 && groups_[id] == group) return std::nullopt;
    const Pilot::Traveller traveller{agents.place(id), agents.radius[id],
                                     preferences_[group].lane * lane_share(id), costs_[group],
                                     simulation.group(group).steering};
    const Place goal = agents.route[id].goal;
    Journey& journey = journeys_[id];
    if (groups_[id] != group) renew_in(id, group, false);  // it was of another roadmap
    if (Pilot::can_finish(traveller, goal)) {
      journey.path.first = kNoNode;
      journey.due = 0;
      return goal.at;
    }
    Pilot& pilot = workers_[worker].pilot;
    const bool same_goal =
        distance(goal.at, journey.goal.at) <= kDrift * distance(goal.at, traveller.at.at);
    if (same_goal && simulation.steps() < journey.due) {
      if (journey.path.first == kNoNode) return std::nullopt;
      if (const std::optional<Vec2> aim = pilot.aim(traveller, journey)) return aim;
      journey.path.first = kNoNode;
    }
    pilot.plan(traveller, goal, journey);
    const std::optional<Vec2> aim = pilot.aim(traveller, journey);
    if (!aim) journey.path.first = kNoNode;
    journey.due = next_turn(
        simulation, id, aim ? options_.replan_interval : kRetryBeats * options_.elasticity.beat);
    return aim;
  }

  void world_changed(const Simulation& simulation) override {
    past_ = events();
    lay_out(simulation);
    std::ranges::fill(journeys_, Journey{});
  }

  void renew(const Simulation& simulation, AgentId id) override {
    const GroupId group = simulation.agents().group[id];
    renew_in(id, group, simulation.agents().radius[id] != simulation.group(group).plan.radius);
  }

  void report(Report& report) const override {
    double searches = 0;
    double expansions = 0;
    double by_oracle = 0;
    for (const Worker& worker : workers_) {
      searches += static_cast<double>(worker.pilot.search().searches());
      expansions += static_cast<double>(worker.pilot.search().expansions());
      by_oracle += static_cast<double>(worker.pilot.search().oracle_searches());
    }
    report.set("plans", searches);
    report.set("plan_expansions", expansions / searches);
    report.set("cpd_guided", by_oracle / searches);
    report.set("links_bent", static_cast<double>(events().bent));
    report.set("links_broken", static_cast<double>(events().broken));
    report.set("links_restored", static_cast<double>(events().restored));
    report.set("links_added", static_cast<double>(events().added));
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    for (const Layer& layer : walking_) draw_layer(simulation, layer, sketch);
  }

 private:
  struct alignas(64) Worker {
    Pilot pilot;
  };

  void renew_in(AgentId id, GroupId group, bool resized) {
    renew_entries(id, journeys_, groups_, resized_);
    groups_[id] = group;
    resized_[id] = resized ? 1 : 0;
  }

  void draw_layer(const Simulation& simulation, const Layer& layer, Sketch& sketch) const {
    const ElasticRoadmap& roadmap = layer.roadmap;
    for (LinkId id = 0; id < roadmap.links().size(); ++id) {
      const ElasticRoadmap::Link& link = roadmap.links()[id];
      if (!roadmap.is_added(id)) {
        draw_change(layer, id, sketch);
      } else if (link.state == State::bent) {
        std::vector<Vec2> points{roadmap.at(link.from)};
        roadmap.append_points({id, false}, points);
        sketch.mark("added links", Sketch::Kind::polyline, points, 0,
                    simulation.world().height_at(link.chain.front()));
      }
    }
  }

  void draw_change(const Layer& layer, LinkId id, Sketch& sketch) const {
    const ElasticRoadmap::Link& link = layer.roadmap.links()[id];
    const bool looks_straight = link.sag < options_.elasticity.spacing / 10;
    const State state = link.state == State::bent && looks_straight ? State::straight : link.state;
    if (std::exchange(layer.drawn[id], state) == state && state != State::bent) return;
    const Roadmap& fixed = layer.roadmap.roadmap();
    Trace::LinkChange change{
        .link = sketch.link_of(fixed.arc_between(link.from, link.to), layer.group),
        .broken = state == State::broken,
        .weight = state == State::bent ? 1.0F : 0.0F};
    for (std::size_t i = 1; state == State::bent && i + 1 < link.chain.size(); ++i) {
      const Place particle = link.chain[i];
      change.bends.push_back({particle.at.x, particle.at.y, fixed.world().height_at(particle)});
    }
    sketch.frame().links.push_back(std::move(change));
  }

  // Vehicles have a roadmap of their own, since they would break the links that they are on.
  void lay_out(const Simulation& simulation) {
    costs_.clear();
    walking_.clear();
    driving_.clear();
    for (GroupId group = 0; const RoutePreferences& preferences : preferences_) {
      std::deque<Layer>& layers = preferences.vehicle ? driving_ : walking_;
      const Roadmap& fixed = simulation.roadmap_of(group);
      const auto found = std::ranges::find(
          layers, &fixed, [](const Layer& layer) { return &layer.roadmap.roadmap(); });
      const Layer& layer =
          found != layers.end() ? *found : layers.emplace_back(fixed, options_.elasticity, group);
      costs_.emplace_back(layer.roadmap, layer.traffic, preferences,
                          simulation.group(group++).plan.radius);
    }
    next_survey_ = 0;
  }

  ElasticRoadmap::Events events() const {
    ElasticRoadmap::Events all = past_;
    for (const Layer& layer : walking_) {
      const ElasticRoadmap::Events& now = layer.roadmap.events();
      all = {all.bent + now.bent, all.broken + now.broken, all.restored + now.restored,
             all.added + now.added};
    }
    return all;
  }

  std::vector<RoutePreferences> preferences_;
  AeroOptions options_;
  std::deque<Layer> walking_;  // one for each size of body
  std::deque<Layer> driving_;
  std::vector<LegCosts> costs_;  // by group
  std::vector<MovingObstacle> obstacles_;
  std::vector<Journey> journeys_;
  std::vector<GroupId> groups_;  // for which each journey was planned
  std::vector<std::uint8_t> resized_;
  std::vector<Worker> workers_;
  std::uint32_t next_survey_ = 0;
  ElasticRoadmap::Events past_;  // of earlier worlds
};

}  // namespace

std::unique_ptr<Planner> make_aero(const Simulation& simulation,
                                   std::vector<RoutePreferences> preferences,
                                   const AeroOptions& options) {
  return std::make_unique<Aero>(simulation, std::move(preferences), options);
}

}  // namespace chase::agents
