#include "agents/live_behaviour.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "agents/live/readings.h"
#include "agents/simulation/queries.h"
#include "agents/simulation/sight.h"
#include "cpd/support/text.h"

namespace chase::live {

struct detail::Ground {
  const agents::Simulation& simulation;
  agents::GroupId group;
  std::map<std::string, agents::Region, std::less<>> regions{};
  bool in_step = false;  // between steps, the neighbour grid lags behind the host's changes
};

struct detail::Decision {
  agents::Turn& turn;
  std::optional<Vector>& goal;  // of the agent's route, as it was asked for
  bool routed = false;
  std::optional<Vector> followed{};
};

namespace {

// Stands in the loop for a user's behaviour.
class Guest final : public agents::Behaviour {
 public:
  Guest(const BehaviourEntry& entry, const agents::GroupContext& context,
        const Arguments& arguments)
      : ground_{context.simulation, context.group}, view_(ground_) {
    for (const Parameter& parameter : entry.parameters) {
      const Setting* value = arguments.given(parameter.name);
      if (parameter.scene.check && value != nullptr)
        ground_.regions.emplace(parameter.name, *value);
    }
    own_ = entry.make(view_, arguments);
    if (!own_) throw std::invalid_argument(concat("no behaviour was made for ", quote(entry.name)));
    for (const agents::AgentId id : context.simulation.group(context.group).members) {
      agent_joined(context.simulation, id);
    }
  }

  void agent_joined(agents::Simulation& /*simulation*/, agents::AgentId id) override {
    agents::renew_entries(id, goals_);
    ground_.in_step = false;  // the last one may have ended in an exception
    own_->start(view_, id);
  }

  void before_step(agents::Simulation& /*simulation*/) override { ground_.in_step = true; }

  agents::Vec2 decide(const agents::Simulation& /*simulation*/, agents::Turn& turn) override {
    detail::Decision decision{turn, goals_[turn.id]};
    Turn own_turn(ground_, decision);
    const Vector velocity = own_->decide(own_turn);
    if (!decision.routed) turn.route.stop();
    turn.follows_route = decision.followed == velocity;
    return agents::checked(velocity, "a behaviour's velocity").plan();
  }

  void after_step(agents::Simulation& /*simulation*/) override {
    own_->after_step(view_);
    ground_.in_step = false;
  }

  agents::Status status(const agents::Simulation& /*simulation*/) const override {
    const std::optional<bool> done = own_->done(view_);
    if (!done) return agents::Status::indifferent;
    return *done ? agents::Status::done : agents::Status::busy;
  }

  void report(const agents::Simulation& simulation, agents::Report& report) const override {
    for (const Metric& metric : simulation.group(ground_.group).plan.behaviour.entry.metrics) {
      report.set(metric.name, own_->metric(view_, metric.name));
    }
  }

 private:
  detail::Ground ground_;
  View view_;
  std::unique_ptr<live::Behaviour> own_;
  std::vector<std::optional<Vector>> goals_;  // by id
};

template <class Named>
void check_distinct(const BehaviourEntry& entry, std::string_view kind, std::set<std::string> taken,
                    const std::vector<Named>& own) {
  for (const Named& each : own) {
    if (!taken.insert(each.name).second) {
      throw std::invalid_argument(
          concat(entry.name, ": there is a ", kind, ' ', quote(each.name), " already"));
    }
  }
}

}  // namespace

double View::time() const { return ground_.simulation.steps() * step_time(); }
double View::step_time() const { return ground_.simulation.dt(); }
std::size_t View::agent_count() const { return ground_.simulation.agents().size(); }
Agent View::agent(std::size_t number) const {
  return agents::read_agent(ground_.simulation, number);
}

std::vector<std::size_t> View::members() const {
  const std::vector<agents::AgentId> ids =
      agents::present_members(ground_.simulation, ground_.group);
  return {ids.begin(), ids.end()};
}

std::vector<std::size_t> View::neighbours(std::size_t number, float range) const {
  const agents::AgentId id = agents::id_in_use(ground_.simulation, number);
  if (std::isnan(range) || range < 0) {
    throw std::invalid_argument(concat("a range must be at least 0, not ", range));
  }
  const agents::Agents& all = ground_.simulation.agents();
  const agents::World& world = ground_.simulation.world();
  std::vector<std::pair<float, std::size_t>> found;
  const auto consider = [&](agents::AgentId other) {
    const float squared = length_squared(world.offset(all.position[id], all.position[other]));
    if (other != id && all.present(other) && squared < range * range) {
      found.emplace_back(squared, other);
    }
  };
  if (ground_.in_step) {
    ground_.simulation.neighbours().for_each_near(
        all.position[id], range, [&](const agents::Neighbour& other) { consider(other.id); });
  } else {
    for (agents::AgentId other = 0; other < all.size(); ++other) consider(other);
  }
  std::ranges::sort(found);
  // In a periodic world, one agent may be found on both sides of the seam.
  found.erase(std::ranges::unique(found).begin(), found.end());
  std::vector<std::size_t> numbers(found.size());
  std::ranges::transform(found, numbers.begin(), [](const auto& other) { return other.second; });
  return numbers;
}

bool View::sees(std::size_t viewer, std::size_t target) const {
  const agents::Simulation& simulation = ground_.simulation;
  return agent(target).presence == LiveScene::Presence::present &&
         agents::sees(simulation, agents::id_in_use(simulation, viewer),
                      agents::id_in_use(simulation, target));
}

bool View::can_walk(std::size_t number, Vector to) const {
  const agents::AgentId id = agents::id_in_use(ground_.simulation, number);
  const agents::Agents& all = ground_.simulation.agents();
  const agents::World& world = ground_.simulation.world();
  const agents::Vec2 end = agents::checked(to, "a point").plan();
  return world.bounds().contains(end) &&
         world.walk(all.place(id), end, all.radius[id] * (1 - 2 * agents::World::kSkin));
}

std::size_t Turn::self() const { return decision_.turn.id; }
Random& Turn::random() { return decision_.turn.random; }
Budget& Turn::budget() { return decision_.turn.budget; }

std::optional<Vector> Turn::follow(Vector goal) {
  const agents::Simulation& simulation = ground().simulation;
  agents::Route& route = decision_.turn.route;
  const agents::Vec3 at = agents::checked(goal, "a goal");
  decision_.followed.reset();
  if (decision_.goal != goal || !route.has_goal()) {
    const std::optional<agents::Place> place = simulation.world().locate(at.plan(), at.z);
    decision_.routed = place.has_value();
    if (!place) return std::nullopt;
    decision_.goal = goal;
    route.go_to(*place);
  }
  decision_.routed = true;
  const agents::Vec2 velocity = simulation.along_route(decision_.turn);
  if (!route.unreachable()) decision_.followed = agents::at_height(velocity);
  return decision_.followed;
}

std::optional<Vector> Turn::place_in(std::string_view parameter) {
  const auto found = ground().regions.find(parameter);
  if (found == ground().regions.end()) {
    throw std::out_of_range(concat("no parameter named ", quote(parameter), " takes a region"));
  }
  const agents::Simulation& simulation = ground().simulation;
  const agents::Turn& turn = decision_.turn;
  const std::optional<agents::Place> place = found->second.find(
      turn.navigator.roadmap(), turn.rank, simulation.group(ground().group).members.size(),
      simulation.agents().radius[turn.id], turn.random);
  if (!place) return std::nullopt;
  return agents::at_height(place->at, simulation.world().height_at(*place));
}

Parameter region_parameter(std::string name, std::string help) {
  return agents::Region::parameter(std::move(name), std::move(help), true);
}

void register_behaviour(BehaviourEntry entry) {
  if (!entry.make) throw std::invalid_argument(concat(entry.name, ": a behaviour needs a make"));
  std::set<std::string> keys{"name", "behaviour"};
  for (const Parameter& parameter : agents::group_parameters()) keys.insert(parameter.name);
  check_distinct(entry, "key", keys, entry.parameters);
  check_distinct(entry, "metric", {}, entry.metrics);
  const auto shared = std::make_shared<const BehaviourEntry>(std::move(entry));
  const auto make = [shared](const agents::GroupContext& context, const Arguments& arguments) {
    return std::make_unique<Guest>(*shared, context, arguments);
  };
  agents::behaviour_registry().add(
      {shared->name, shared->summary, shared->parameters, make, shared->metrics});
}

}  // namespace chase::live
