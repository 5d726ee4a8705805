#include "agents/crowds/coasting.h"

#include "agents/simulation/prefetch.h"

namespace chase::agents {

bool turns_within(const Agents& agents, AgentId id, float way) {
  const Route& route = agents.route[id];
  return route.has_goal() && length_squared(route.aim - agents.position[id]) <= square(way);
}

bool way_is_open(const Simulation& simulation, const Proxies& proxies, const Clearing& clearing,
                 Place from, Vec2 way, float radius, float time) {
  const auto threatens = [&](const MovingObstacle& mover) {
    return length(simulation.world().offset(from.at, mover.position)) <
           radius + length(way) + mover.radius + 2 * length(mover.velocity) * time;
  };
  const Place to{from.at + way, from.surface};
  const bool in_clearing = clearing.holds(from, radius) && clearing.holds(to, radius);
  return (in_clearing || simulation.world().clear(from, to, radius)) &&
         std::ranges::none_of(simulation.movers(), threatens) &&
         !proxies.any_near(from.at, radius + 2 * length(way));
}

bool passes_clear(const Surroundings& around, Vec2 velocity, float time) {
  unsigned touched = 0;
  for (std::size_t i = 0; i < around.count; ++i) {
    // No branch and no division, so that the compiler can use vectors.
    const Vec2 offset = around.offset_of(i);
    const Vec2 way = (velocity - around.velocity_of(i)) * time;
    const float touch = square(around.touch[i]);
    const float along = dot(offset, way);
    const float span = length_squared(way);
    const auto bit = [](bool holds) { return static_cast<unsigned>(holds); };
    touched |=
        bit(length_squared(offset) < touch) | bit(length_squared(offset - way) < touch) |
        (bit(along > 0) & bit(along < span) & bit(square(cross(offset, way)) < touch * span));
  }
  return touched == 0;
}

std::size_t Coasting::carry_on(Agents& agents, std::span<const std::uint8_t> held) {
  std::size_t count = 0;
  const auto alone = [&](AgentId id) { return static_cast<int>(coasts(id)) > held[id]; };
  for_each_looking_ahead(0, agents.size(), alone, [&](AgentId id, AgentId /*later*/) {
    if (!agents.present(id) || agents.led[id] != 0) {
      wake(agents, id);
    } else {
      agents.chosen[id] = agents.velocity[id];
      ++count;
    }
  });
  return count;
}

void Coasting::tick(Simulation& simulation, bool all) {
  const std::uint32_t phase = simulation.steps() % steps_;
  if (all || phase == 0) {
    wake_all(simulation.agents());
  } else if (to_beat_ == 1) {
    wake_all(simulation.agents(), Until::beat);
  }
  const std::uint32_t next_beat = ((phase + 1) * beats_ + steps_ - 1) / steps_;
  to_beat_ = next_beat * steps_ / beats_ - phase;
  to_period_ = steps_ - phase;
}

void Coasting::wake_all(Agents& agents, Until end) {
  const std::span<std::uint8_t> asleep = agents.asleep;
  const std::span<Until> sleeps = sleeps_;
  for (std::size_t id = 0; id < sleeps.size(); ++id) {
    const bool wakes = sleeps[id] != Until::now && sleeps[id] <= end;
    asleep[id] = wakes ? 0 : asleep[id];
    sleeps[id] = wakes ? Until::now : sleeps[id];
  }
}

}  // namespace chase::agents
