#include "agents/simulation/orders.h"

#include <utility>

#include "agents/simulation/queries.h"

namespace chase::agents {
namespace {

Vec2 velocity_along(Simulation& simulation, AgentId id, Route& route, unsigned worker) {
  const Agents& agents = simulation.agents();
  const Steering& steering = simulation.group(agents.group[id]).steering;
  Budget unlimited(Limit{});
  return simulation.toward(
      id, simulation.navigator_for(id, worker)
              .aim(route, agents.place(id), agents.radius[id], steering, unlimited));
}

}  // namespace

void Orders::add_to(Scene& scene) {
  const auto make = [](const StageContext&, const Arguments&) {
    return std::make_unique<Orders>();
  };
  const StageRegistry::Entry entry{"orders", "of the host program", {}, make};
  scene.stages.push_back({entry, {}});
}

void Orders::give(Simulation& simulation, AgentId id, Order order) {
  renew_entries(id, orders_);
  orders_[id] = std::move(order);
  simulation.agents().led[id] = 1;
}

void Orders::steer(Simulation& simulation, AgentId id, Vec2 velocity) {
  constexpr float kMost = 1e18F;  // whose square is still finite
  const float size = std::max(std::abs(velocity.x), std::abs(velocity.y));
  give(simulation, id, {.velocity = size > kMost ? velocity * (kMost / size) : velocity});
}

bool Orders::send(Simulation& simulation, AgentId id, Place goal) {
  Route route;
  route.go_to(goal);
  velocity_along(simulation, id, route, 0);
  if (route.unreachable()) return false;
  give(simulation, id, {.route = std::move(route), .group = simulation.agents().group[id]});
  return true;
}

void Orders::adjust(Simulation& simulation) {
  Agents& agents = simulation.agents();
  simulation.parallel(orders_.size(), [&](std::size_t begin, std::size_t end, unsigned worker) {
    for (auto id = static_cast<AgentId>(begin); id < end; ++id) {
      if (agents.led[id] == 0 || !agents.present(id)) continue;
      Order& order = orders_[id];
      if (std::exchange(order.group, agents.group[id]) != agents.group[id]) order.plan_again();
      agents.chosen[id] = agents.preferred[id] =
          order.route.has_goal() && !is_at_rest(simulation, id)
              ? velocity_along(simulation, id, order.route, worker)
              : capped(order.velocity, agents.max_speed[id]);
      agents.follows_route[id] = 0;
      agents.gaze[id] = {};
    }
  });
}

bool Orders::is_sent(const Agents& agents, AgentId id) const {
  return agents.led[id] != 0 && agents.present(id) && orders_[id].route.has_goal();
}

bool Orders::is_at_rest(const Simulation& simulation, AgentId id) const {
  const Order& order = orders_[id];
  return order.arrived && rests(simulation, id, order.route.goal, simulation.agents().radius[id]);
}

void Orders::after_step(Simulation& simulation) {
  const Agents& agents = simulation.agents();
  for (AgentId id = 0; id < orders_.size(); ++id) {
    Order& order = orders_[id];
    if (order.arrived || !is_sent(agents, id)) continue;
    order.arrived = has_reached(simulation, id, order.route.goal, agents.radius[id]) ||
                    order.approach.is_crowded_out(simulation, id, order.route, agents.radius[id]);
  }
}

Status Orders::status(const Simulation& simulation) const {
  const Agents& agents = simulation.agents();
  for (AgentId id = 0; id < orders_.size(); ++id) {
    const Route& route = orders_[id].route;
    if (is_sent(agents, id) && !route.unreachable() && !is_at_rest(simulation, id) &&
        !has_reached(simulation, id, route.goal, agents.radius[id])) {
      return Status::busy;
    }
  }
  return Status::indifferent;
}

std::size_t Orders::cut_off(const Simulation& simulation) const {
  std::size_t count = 0;
  for (AgentId id = 0; id < orders_.size(); ++id) {
    if (is_sent(simulation.agents(), id) && orders_[id].route.unreachable()) ++count;
  }
  return count;
}

void Orders::world_changed(Simulation& /*simulation*/) {
  for (Order& order : orders_) order.plan_again();
}

void Orders::agent_changed(Simulation& /*simulation*/, AgentId id) {
  if (id >= orders_.size()) return;
  orders_[id].plan_again();
  orders_[id].approach = {};
  orders_[id].arrived = false;
}

}  // namespace chase::agents
