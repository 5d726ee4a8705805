#include "agents/walking/walk.h"

#include <array>
#include <utility>

#include "agents/simulation/queries.h"
#include "agents/simulation/sketch.h"
#include "agents/world/shapes_file.h"

namespace chase::agents {
namespace {

constexpr std::array<std::string_view, 4> kThens{"stay", "leave", "again", "restart"};

// Whether an agent would touch another if it were put at a place.
bool would_touch(const Simulation& simulation, AgentId id, Place place, AgentId other) {
  const Agents& agents = simulation.agents();
  const Vec2 gap = simulation.world().offset(place.at, agents.position[other]);
  return other != id && length_squared(gap) < square(agents.radius[id] + agents.radius[other]) &&
         agents.level_with(id, place.surface, simulation.world().height_at(place), other);
}

// For how many a pattern is laid out. Those who join later take the same places in turn.
std::size_t pattern_count(const Group& group) {
  return group.plan.count > 0 ? group.plan.count : group.members.size();
}

}  // namespace

Walk::Walk(const GroupContext& context, const Arguments& arguments)
    : group_(context.group),
      arrival_(arguments.real("arrival")),
      then_(
          static_cast<Then>(std::ranges::find(kThens, arguments.choice("then")) - kThens.begin())),
      walkers_(context.simulation.agents().size()),
      goals_drawn_(walkers_.size()),
      unfinished_(context.simulation.group(group_).members.size()),
      busy_(unfinished_ > 0) {
  Simulation& simulation = context.simulation;
  const Setting& goal = *arguments.given("goal");
  if (const Setting* heading =
          goal.type() == Setting::Type::table ? goal.find("heading") : nullptr) {
    heading_ = direction(radians(read_real(*heading)));
    unfinished_ = 0;
  } else {
    const Region& region = goals_.emplace(Region(goal)).region();
    if (region.is_area()) {
      goal_box_ = bounds_of(region.points());
    } else if (then_ == Then::again && region.pattern_size(unfinished_) == 1) {
      goal.fail("with then = \"again\", the goal needs more than one place");
    }
  }
  const float period = arguments.real("enter_over");
  Agents& agents = simulation.agents();
  for (const AgentId id : simulation.group(group_).members) {
    Walker& walker = walkers_[id];
    if (period == 0) {
      set_out(simulation, id, walker);
    } else {
      walker = {.from = agents.place(id),
                .since = uniform(agents.random[id], 0, period),
                .phase = Phase::outside};
      simulation.set_presence(id, Presence::gone);
    }
  }
}

Vec2 Walk::decide(const Simulation& simulation, Turn& turn) {
  if (!goals_) return heading_ * simulation.agents().speed[turn.id];
  const Walker& walker = walkers_[turn.id];
  return walker.phase == Phase::arrived && rests(simulation, turn.id, walker.goal, arrival_)
             ? Vec2{}
             : simulation.follow(turn);
}

void Walk::after_step(Simulation& simulation) {
  new_trips_.clear();
  entered_.clear();
  busy_ = false;
  const Agents& agents = simulation.agents();
  const bool exits = then_ == Then::leave || then_ == Then::restart;
  for (const AgentId id : simulation.group(group_).members) {
    Walker& walker = walkers_[id];
    if (walker.phase == Phase::walking) {
      if (!agents.present(id)) continue;  // it has been caught
      if (agents.led[id] != 0) {          // an order replaces the trip until it is released
        busy_ = true;
        continue;
      }
      const Vec2 at = agents.position[id];
      const bool near = length_squared(walker.goal.at - at) <= square(arrival_) ||
                        (exits && goal_box_.contains(at));
      if (has_arrived(simulation, id, walker, near)) {
        arrive(simulation, id, walker);
      } else if (then_ == Then::again && !may_yet_arrive(simulation, id)) {
        set_out(simulation, id, walker);
      }
    } else if (walker.phase == Phase::outside && walker.since <= simulation.time()) {
      enter(simulation, id, walker);
    }
    busy_ = busy_ || (walker.phase != Phase::arrived && may_yet_arrive(simulation, id));
  }
}

void Walk::agent_joined(Simulation& simulation, AgentId id) {
  renew_entries(id, walkers_, goals_drawn_);
  set_out(simulation, id, walkers_[id]);  // it throws if the goal has no room
  if (goals_) ++unfinished_;
  busy_ = true;
}

void Walk::world_changed(Simulation& simulation) {
  for (const AgentId id : simulation.group(group_).members) {
    if (!keep_goal_free(simulation, id)) break;
  }
}

void Walk::agent_changed(Simulation& simulation, AgentId id) {
  const Agents& agents = simulation.agents();
  if (agents.group[id] != group_) return;
  Walker& walker = walkers_[id];
  // One who is carried off its goal has a new trip.
  if (goals_ && walker.phase == Phase::arrived && agents.present(id) &&
      !has_reached(simulation, id, walker.goal, huddle(simulation, id, arrival_))) {
    walker = {agents.place(id), walker.goal, simulation.time(), Phase::walking};
    ++unfinished_;
    busy_ = true;
  }
  keep_goal_free(simulation, id);
}

// One that no longer fits at its place in an area takes another. False if there is none.
bool Walk::keep_goal_free(Simulation& simulation, AgentId id) {
  Agents& agents = simulation.agents();
  Walker& walker = walkers_[id];
  if (!goals_ || !goals_->region().is_area()) return false;
  if (walker.phase != Phase::walking || simulation.world().fits(walker.goal, agents.radius[id])) {
    return true;
  }
  const std::optional<Place> place = goals_->region().find(
      simulation.navigator_for(id).roadmap(), 0, 1, agents.radius[id], agents.random[id]);
  if (!place) return false;
  walker.goal = *place;
  walker.approach = {};
  agents.route[id].go_to(*place);
  return true;
}

void Walk::agent_removed(Simulation& simulation, AgentId id) {
  if (simulation.agents().group[id] != group_) return;
  if (std::exchange(walkers_[id].phase, Phase::arrived) != Phase::arrived && goals_) --unfinished_;
}

// Like a person at a full doorway, it waits outside until its place is free.
void Walk::enter(Simulation& simulation, AgentId id, Walker& walker) {
  Agents& agents = simulation.agents();
  const Group& group = simulation.group(group_);
  // The start had room at first, for those who were there. An obstacle may stand on it now.
  const std::size_t count = pattern_count(group);
  const std::size_t index = agents.rank[id] % group.plan.start.pattern_size(count);
  const Roadmap& roadmap = *simulation.timeline().versions().front().roadmaps[group_];
  const Place place =
      group.plan.start.find(roadmap, index, count, agents.radius[id], agents.random[id])
          .value_or(walker.from);
  const auto touches = [&](AgentId other) { return would_touch(simulation, id, place, other); };
  bool taken = !simulation.world().fits(place, agents.radius[id] * (1 - World::kSkin)) ||
               std::ranges::any_of(entered_, touches);
  simulation.neighbours().for_each_near(
      place.at, agents.radius[id] + simulation.largest_radius(),
      [&](const Neighbour& other) { taken = taken || touches(other.id); });
  if (taken) return;
  entered_.push_back(id);
  simulation.put(id, place);
  simulation.set_presence(id, Presence::present);
  set_out(simulation, id, walker);
}

void Walk::set_out(Simulation& simulation, AgentId id, Walker& walker) {
  Agents& agents = simulation.agents();
  walker = {.from = agents.place(id), .since = simulation.time(), .phase = Phase::walking};
  if (!goals_) return;
  const Group& group = simulation.group(group_);
  const std::size_t count = pattern_count(group);
  // One who goes on takes a pattern's places in turn.
  const std::size_t index = agents.rank[id] + (then_ == Then::again ? goals_drawn_[id]++ : 0);
  // The region need have no room for one that has outgrown its group.
  walker.goal = goals_->draw(simulation, index % goals_->region().pattern_size(count), count,
                             std::min(agents.radius[id], group.plan.radius), agents.random[id]);
  agents.route[id].go_to(walker.goal);
  if (agents.radius[id] > group.plan.radius) keep_goal_free(simulation, id);
}

bool Walk::has_arrived(const Simulation& simulation, AgentId id, Walker& walker, bool near) const {
  if (!goals_) return false;
  if (near && is_there(simulation, id, walker)) return true;
  return then_ == Then::stay &&
         walker.approach.is_crowded_out(simulation, id, simulation.agents().route[id], arrival_);
}

// For one who is near its goal, or in the box round an exit.
bool Walk::is_there(const Simulation& simulation, AgentId id, const Walker& walker) const {
  const Agents& agents = simulation.agents();
  const Vec2 at = agents.position[id];
  if (length_squared(walker.goal.at - at) <= square(arrival_)) {
    return simulation.world().clear(agents.place(id), walker.goal, 0);
  }
  // Any part of an exit will do.
  return agents.surface[id] == walker.goal.surface && goals_->region().contains(at);
}

void Walk::arrive(Simulation& simulation, AgentId id, Walker& walker) {
  const float time = simulation.time() - walker.since;
  new_trips_.push_back({id, walker.from, simulation.agents().place(id), time});
  ++arrivals_;
  total_time_ += time;
  if (then_ == Then::again) {
    set_out(simulation, id, walker);
    return;
  }
  if (then_ != Then::stay) simulation.set_presence(id, Presence::gone);
  walker.phase = then_ == Then::restart ? Phase::outside : Phase::arrived;
  if (then_ != Then::restart) --unfinished_;
}

Status Walk::status(const Simulation& /*simulation*/) const {
  if (!goals_ || then_ == Then::again || then_ == Then::restart) return Status::indifferent;
  return busy_ ? Status::busy : Status::done;
}

void Walk::report(const Simulation& /*simulation*/, Report& report) const {
  report.set("arrivals", static_cast<double>(arrivals_));
  report.set("travel_time", total_time_ / static_cast<double>(arrivals_));
}

void Walk::draw(const Simulation& /*simulation*/, Sketch& sketch) const {
  if (!sketch.first() || !goals_) return;
  const Region& region = goals_->region();
  if (region.is_area() && !region.points().empty()) {
    sketch.shape(Trace::Shape::Kind::goal, region.points(), region.z(), group_);
  }
}

BehaviourRegistry::Entry walk_behaviour() {
  const auto check_goal = [](const Setting& goal) {
    if (goal.type() == Setting::Type::table && goal.find("heading") != nullptr) {
      goal.allow_only({"heading"});
      read_real(goal.at("heading"));
    } else {
      static_cast<void>(Region(goal));
    }
  };
  return {
      "walk",
      "enters, follows the roadmap to a goal of its own, and stays, leaves or goes on",
      {Parameter::value("goal", "a region, or { heading = DEGREES } to walk for ever", "REGION",
                        check_goal, true),
       Parameter::real("arrival", "it has arrived when this near", 0.5, 0.001, 1e5).scaled(kLength),
       Parameter::choice("then", "what it does there",
                         std::vector<std::string>(kThens.begin(), kThens.end())),
       Parameter::real("enter_over", "they enter at random times up to this", 0, 0, 1e9)},
      [](const GroupContext& context, const Arguments& arguments) {
        return std::make_unique<Walk>(context, arguments);
      },
      {{"arrivals", "goals reached"}, {"travel_time", "the mean of the trips that ended"}}};
}

}  // namespace chase::agents
