#include "agents/simulation/motion.h"

#include <array>

#include "agents/simulation/collisions.h"
#include "agents/simulation/prefetch.h"

namespace chase::agents {
namespace {

// What capped() gives. Most walk at their very limit, where rounding would decide its branch.
Vec2 held_to(Vec2 vector, float most) { return vector * std::min(1.0F, most / length(vector)); }

// The step that an agent would take if it were alone.
inline Vec2 free_stride(const Agents& agents, AgentId id, float dt) {
  return within_limits(agents, id, agents.chosen[id], dt) * dt;
}

// Bodies read one another's old places, so all find their strides before any moves.
void find_strides(const Simulation& simulation, const Guard* guard, std::vector<Vec2>& strides) {
  const Agents& agents = simulation.agents();
  const std::span<const AgentId> order = simulation.order();
  strides.resize(agents.size());
  const auto present = [&](std::size_t i) { return agents.present(order[i]); };
  simulation.parallel(order.size(), [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    std::vector<Contact> contacts;
    for_each_looking_ahead(begin, end, present, [&](std::size_t i, std::size_t later) {
      prefetch(order[later], agents.chosen, agents.max_speed, agents.acceleration, agents.position,
               strides);
      const AgentId id = order[i];
      strides[id] =
          past_agents(simulation, guard, id, free_stride(agents, id, simulation.dt()), contacts);
    });
  });
}

// It ends at the world's bounds, so that no step inside it passes the seam of a periodic world.
Clearing clearing_round(const World& world, Place place, float most) {
  const Box& box = world.bounds();
  const float room = std::min({most, place.at.x - box.low.x, box.high.x - place.at.x});
  return {place, room > 0 ? world.surfaces()[place.surface].edges.clearance(place.at, room) : 0};
}

// Not at every step, or one who walks beside a wall would pay more for it than it saves.
void keep_clearing(const World& world, Agents& agents, AgentId id, float longest_stride) {
  constexpr float kShareCrossed = 0.7F;
  constexpr float kFewestStrides = 4;
  constexpr float kMostStrides = 48;
  Clearing& clearing = agents.clearing[id];
  const float due = std::max(kShareCrossed * clearing.radius, kFewestStrides * longest_stride);
  if (length_squared(agents.position[id] - clearing.centre.at) <= square(due)) return;
  clearing =
      clearing_round(world, agents.place(id), agents.radius[id] + kMostStrides * longest_stride);
}

inline Place past_walls(const World& world, const Agents& agents, AgentId id, Vec2 stride,
                        float dt) {
  const Place from = agents.place(id);
  return agents.clearing[id].holds(from, agents.radius[id] + agents.max_speed[id] * dt)
             ? Place{from.at + stride, from.surface}
             : world.slide(from, stride, agents.radius[id]);
}

// Calls `visit(ids)` for a few agents at a time, of those that are present. Each of its passes
// takes them all before the next begins, so that the roots and divisions of one need not wait for
// those of another. They go by id, since most are in their clearings and read nothing but their own
// fields.
constexpr std::size_t kBatch = 128;

template <class Visit>
void for_each_batch(const Simulation& simulation, Visit visit) {
  const Agents& agents = simulation.agents();
  const auto job = [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    std::array<AgentId, kBatch> ids;
    for (auto next = static_cast<AgentId>(begin); next < end;) {
      std::size_t count = 0;
      for (; next < end && count < kBatch; ++next) {
        ids[count] = next;
        count += agents.present(next) ? 1 : 0;
      }
      visit(std::span<const AgentId>(ids.data(), count));
    }
  };
  simulation.parallel(agents.size(), job, 2 * kBatch);
}

// What end_of_stride() gives. Without `strides`, all take their free ones.
void find_ends(const Simulation& simulation, std::span<const AgentId> ids,
               std::span<const Vec2> strides, std::span<Place> ends) {
  const Agents& agents = simulation.agents();
  const float dt = simulation.dt();
  std::array<Vec2, kBatch> own;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    own[i] = strides.empty() ? free_stride(agents, ids[i], dt) : strides[ids[i]];
  }
  for (std::size_t i = 0; !simulation.movers().empty() && i < ids.size(); ++i) {
    own[i] = past_movers(simulation, ids[i], own[i]);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    own[i] = held_to(own[i], agents.max_speed[ids[i]] * dt);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ends[ids[i]] = past_walls(simulation.world(), agents, ids[i], own[i], dt);
  }
}

void go_to_ends(const World& world, Agents& agents, std::span<const AgentId> ids,
                std::span<const Place> ends, float dt) {
  const float per_time = 1 / dt;
  for (const AgentId id : ids) {
    agents.velocity[id] = world.offset(agents.position[id], ends[id].at) * per_time;
    agents.position[id] = ends[id].at;
    agents.surface[id] = ends[id].surface;
    agents.z[id] = world.height_at(ends[id]);
    keep_clearing(world, agents, id, agents.max_speed[id] * dt);
  }
}

void turn_faces(Agents& agents, std::span<const AgentId> ids) {
  for (const AgentId id : ids) {
    const Vec2 look = agents.gaze[id] != Vec2{} ? agents.gaze[id] : agents.velocity[id];
    if (length_squared(look) >
        (agents.gaze[id] != Vec2{} ? 0 : square(1e-3F * agents.max_speed[id])))
      agents.facing[id] = unit(look);
  }
}

}  // namespace

Vec2 within_limits(const Agents& agents, AgentId id, Vec2 velocity, float dt) {
  velocity = held_to(velocity, agents.max_speed[id]);
  if (!std::isfinite(velocity.x + velocity.y)) velocity = {};
  if (agents.acceleration[id] == kInfinity) return velocity;
  return agents.velocity[id] + capped(velocity - agents.velocity[id], agents.acceleration[id] * dt);
}

Place end_of_stride(const Simulation& simulation, AgentId id, Vec2 stride) {
  const Agents& agents = simulation.agents();
  stride = held_to(past_movers(simulation, id, stride), agents.max_speed[id] * simulation.dt());
  return past_walls(simulation.world(), agents, id, stride, simulation.dt());
}

void move_agents(Simulation& simulation, std::vector<Vec2>& strides) {
  Agents& agents = simulation.agents();
  auto* const guard = simulation.stage<Guard>();
  if (simulation.scene().collisions && (guard == nullptr || !guard->covers_all())) {
    find_strides(simulation, guard, strides);
  } else {
    strides.clear();
  }
  std::vector<Place> ends(agents.size());
  for_each_batch(simulation,
                 [&](std::span<const AgentId> ids) { find_ends(simulation, ids, strides, ends); });
  if (guard != nullptr) guard->keep_apart(simulation, ends);
  for_each_batch(simulation, [&](std::span<const AgentId> ids) {
    go_to_ends(simulation.world(), agents, ids, ends, simulation.dt());
    turn_faces(agents, ids);
  });
}

}  // namespace chase::agents
