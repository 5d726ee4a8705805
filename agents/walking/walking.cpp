#include "agents/simulation/queries.h"
#include "agents/simulation/sketch.h"
#include "agents/walking/behaviours.h"

namespace chase::agents {
namespace {

class Walk final : public Behaviour {
 public:
  Walk(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        goal_(*arguments.given("goal")),
        arrival_(arguments.real("arrival")),
        leaves_(arguments.choice("then") == "leave"),
        repeats_(arguments.choice("then") == "again"),
        arrived_(context.simulation.group(group_).members.size()),
        under_way_(arrived_.size()) {
    for (const AgentId id : context.simulation.group(group_).members) {
      choose_goal(context.simulation, id);
    }
  }

  Vec2 decide(const Simulation& simulation, Turn& turn) override { return simulation.follow(turn); }

  void after_step(Simulation& simulation) override {
    const Agents& agents = simulation.agents();
    under_way_ = 0;
    for (const AgentId id : simulation.group(group_).members) {
      if (!agents.present(id) || arrived_[agents.rank[id]] != 0) continue;
      if (has_reached(simulation, id, agents.route[id].goal, arrival_)) {
        arrive(simulation, id);
      } else if (may_yet_arrive(simulation, id)) {
        ++under_way_;
      } else if (repeats_) {
        choose_goal(simulation, id);
      }
    }
  }

  Status status(const Simulation& /*simulation*/) const override {
    if (repeats_) return Status::indifferent;
    return under_way_ > 0 ? Status::busy : Status::done;
  }

  void report(const Simulation& /*simulation*/, Report& report) const override {
    report.set("arrivals", arrivals_);
    if (!repeats_) report.set("travel_time", total_time_ / arrivals_);
  }

  void draw(const Simulation& /*simulation*/, Sketch& sketch) const override {
    if (sketch.first() && goal_.is_area() && !goal_.points().empty()) {
      sketch.shape(Trace::Shape::Kind::goal, goal_.points(), goal_.z(), group_);
    }
  }

 private:
  void choose_goal(Simulation& simulation, AgentId id) const {
    Agents& agents = simulation.agents();
    agents.route[id].go_to(goal_.place(simulation.roadmap(), agents.rank[id], arrived_.size(),
                                       agents.radius[id], agents.random[id]));
  }

  void arrive(Simulation& simulation, AgentId id) {
    ++arrivals_;
    total_time_ += simulation.time();
    if (repeats_) {
      choose_goal(simulation, id);
      return;
    }
    arrived_[simulation.agents().rank[id]] = 1;
    if (leaves_) simulation.set_presence(id, Presence::gone);
  }

  GroupId group_;
  Region goal_;
  float arrival_;
  bool leaves_;
  bool repeats_;
  std::vector<std::uint8_t> arrived_;
  std::size_t under_way_;
  double arrivals_ = 0;
  double total_time_ = 0;
};

}  // namespace

void add_walking(Catalogue& catalogue) {
  catalogue.behaviours.add(
      {"walk",
       "follows the roadmap to a goal of its own",
       {Region::parameter("goal", "where the goals are", true),
        Parameter::real("arrival", "it has arrived when this near", 0.5, 0.001, 1e5),
        Parameter::choice("then", "what it does there", {"stay", "leave", "again"})},
       [](const GroupContext& context, const Arguments& arguments) {
         return std::make_unique<Walk>(context, arguments);
       },
       {{"arrivals", "goals reached"}, {"travel_time", "the mean, of those that arrived"}}});
}

}  // namespace chase::agents
