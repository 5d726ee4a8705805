#include "agents/planners/planning.h"

#include <utility>

#include "agents/crowds/physique.h"

namespace chase::agents {
namespace {

// In the smallest body's radii.
constexpr float kWidestGap = 15;
constexpr float kCloseCall = 1.25F;
constexpr float kTouch = 0.25F;

bool is_under_way(const Agents& agents, AgentId id) {
  const Route::State state = agents.route[id].state;
  return agents.follows_route[id] != 0 && agents.preferred[id] != Vec2{} &&
         (state == Route::State::by_roadmap || state == Route::State::direct);
}

// One agent's own sums, so that threads cannot change their order.
struct Record {
  double steps = 0;
  double planned = 0;
  double lost = 0;
  double gaps = 0;
  double close_calls = 0;
  double mover_contacts = 0;
  double ascent = 0;
  double steep = 0;
};

class Planning final : public Stage {
 public:
  Planning(const Simulation& simulation, std::unique_ptr<Planner> planner,
           std::vector<RoutePreferences> preferences)
      : planner_(std::move(planner)),
        preferences_(std::move(preferences)),
        radius_(static_cast<float>(finest_physique(simulation.scene()).radius)),
        records_(simulation.agents().size()),
        agents_(simulation.agents().size()) {}

  Phase phase() const override { return Phase::planning; }

  void adjust(Simulation& simulation) override {
    constexpr std::size_t kBlock = 32;
    if (planner_) planner_->prepare(simulation);
    const Agents& agents = simulation.agents();
    const auto job = [&](std::size_t begin, std::size_t end, unsigned worker) {
      for (auto id = static_cast<AgentId>(begin); id < end; ++id) {
        if (!agents.present(id) || agents.asleep[id] != 0 || !is_under_way(agents, id)) continue;
        measure(simulation, id);
        if (planner_ && preferences_[agents.group[id]].planned) redirect(simulation, id, worker);
      }
    };
    simulation.parallel(agents.size(), job, kBlock);
  }

  void world_changed(Simulation& simulation) override {
    if (planner_) planner_->world_changed(simulation);
  }

  void agent_added(Simulation& simulation, AgentId id) override {
    records_.resize(simulation.agents().size());
    ++agents_;
    agent_changed(simulation, id);
  }

  void agent_changed(Simulation& simulation, AgentId id) override {
    if (planner_) planner_->renew(simulation, id);
  }

  void report(const Simulation& /*simulation*/, Report& report) const override {
    const auto total = [&](double Record::*field) {
      double sum = 0;
      for (const Record& record : records_) sum += record.*field;
      return sum;
    };
    const double steps = total(&Record::steps);
    report.set("mean_gap", total(&Record::gaps) / steps);
    report.set("close_calls", total(&Record::close_calls) / steps);
    report.set("mover_contacts", total(&Record::mover_contacts) / steps);
    report.set("ascent", total(&Record::ascent) / agents_);
    report.set("too_steep", total(&Record::steep) / steps);
    if (!planner_) return;
    report.set("no_plan", total(&Record::lost) / total(&Record::planned));
    planner_->report(report);
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    if (planner_) planner_->draw(simulation, sketch);
  }

 private:
  void redirect(Simulation& simulation, AgentId id, unsigned worker) {
    Agents& agents = simulation.agents();
    if (agents.chosen[id] != agents.preferred[id]) return;  // it is sitting out an overrun
    const std::optional<Vec2> aim = planner_->aim(simulation, id, worker);
    ++records_[id].planned;
    if (!aim) {
      ++records_[id].lost;
      return;
    }
    // The behaviour may be hurrying or dawdling.
    const float pace =
        length(agents.preferred[id]) / length(simulation.toward(id, agents.route[id].aim));
    agents.chosen[id] = agents.preferred[id] = simulation.toward(id, *aim) * pace;
  }

  void measure(const Simulation& simulation, AgentId id) {
    const Agents& agents = simulation.agents();
    const Vec2 at = agents.position[id];
    float gap = kWidestGap * radius_;
    const float reach = gap + agents.radius[id] + simulation.largest_radius();
    simulation.neighbours().for_each_near(at, reach, [&](const Neighbour& other) {
      if (other.id == id || !agents.level_with(id, other.id)) return;
      gap = std::min(
          gap, std::sqrt(other.distance_squared) - agents.radius[id] - agents.radius[other.id]);
    });
    const auto touches = [&](const MovingObstacle& mover) {
      return distance(mover.position, at) < mover.radius + agents.radius[id] + kTouch * radius_ &&
             agents.z[id] < mover.base + mover.height && mover.base < agents.eye(id).z;
    };
    const Vec2 stride = agents.velocity[id] * simulation.dt();
    const float rise =
        agents.z[id] - simulation.world().height_at({at - stride, agents.surface[id]});
    Record& record = records_[id];
    ++record.steps;
    record.gaps += gap;
    record.close_calls += gap < kCloseCall * radius_ ? 1 : 0;
    record.mover_contacts += std::ranges::any_of(simulation.movers(), touches) ? 1 : 0;
    record.ascent += std::max(rise, 0.0F);
    record.steep +=
        std::abs(rise) > preferences_[agents.group[id]].steepest * length(stride) ? 1 : 0;
  }

  std::unique_ptr<Planner> planner_;
  std::vector<RoutePreferences> preferences_;
  float radius_;
  std::vector<Record> records_;
  double agents_;  // that there have been
};

}  // namespace

std::unique_ptr<Stage> make_planning(const Simulation& simulation, std::unique_ptr<Planner> planner,
                                     std::vector<RoutePreferences> preferences) {
  return std::make_unique<Planning>(simulation, std::move(planner), std::move(preferences));
}

}  // namespace chase::agents
