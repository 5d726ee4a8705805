#include "agents/simulation/spawn.h"

#include "agents/world/cells.h"

namespace chase::agents {
namespace {

// Lower streams are the world's, the roadmap's and the loop's.
constexpr std::uint64_t kFirstStream = 16;

// The agents placed so far, in a list for each cell.
class Occupancy {
 public:
  Occupancy(const Agents& agents, const World& world)
      : agents_(agents),
        period_(world.period()),
        cells_(Cells::about(world.bounds(), 4 * std::size_t{agents.size()})),
        latest_(cells_.count(), kNoAgent),
        earlier_(agents.size()) {}

  bool has_room(Place place, float radius) const {
    const auto is_free_at = [&](float shift) {
      return is_free({place.at + Vec2{shift, 0}, place.surface}, radius);
    };
    return is_free_at(0) && (period_ == 0 || (is_free_at(period_) && is_free_at(-period_)));
  }

  void add(AgentId id) {
    AgentId& latest = latest_[cells_.index(agents_.position[id])];
    earlier_[id] = latest;
    latest = id;
    largest_ = std::max(largest_, agents_.radius[id]);
  }

 private:
  bool is_free(Place place, float radius) const {
    return !cells_.along(
        place.at, place.at, radius + largest_, [&](std::size_t first, std::size_t last) {
          for (std::size_t cell = first; cell <= last; ++cell) {
            for (AgentId id = latest_[cell]; id != kNoAgent; id = earlier_[id]) {
              if (agents_.surface[id] == place.surface &&
                  distance(agents_.position[id], place.at) < radius + agents_.radius[id]) {
                return true;
              }
            }
          }
          return false;
        });
  }

  const Agents& agents_;
  float period_;
  Cells cells_;
  std::vector<AgentId> latest_;
  std::vector<AgentId> earlier_;
  float largest_ = 0;
};

// Calls `visit(fields...)` with all but `random`, whose entries have no default.
template <class Visit>
void with_fields(Agents& agents, Visit visit) {
  visit(agents.position, agents.velocity, agents.facing, agents.z, agents.surface, agents.presence,
        agents.group, agents.rank, agents.radius, agents.height, agents.speed, agents.max_speed,
        agents.acceleration, agents.preferred, agents.follows_route, agents.chosen, agents.gaze,
        agents.asleep, agents.state, agents.route, agents.clearing, agents.led);
}

Agents blank_agents(const Scene& scene, std::uint64_t seed) {
  Agents agents;
  for (GroupId group = 0; const GroupPlan& plan : scene.groups) {
    for (std::uint32_t rank = 0; rank < plan.count; ++rank) {
      agents.random.emplace_back(seed, kFirstStream + agents.group.size());
      agents.group.push_back(group);
      agents.rank.push_back(rank);
    }
    ++group;
  }
  with_fields(agents, [&](auto&... fields) { (fields.resize(agents.random.size()), ...); });
  return agents;
}

}  // namespace

void renew_agent(Agents& agents, AgentId id, std::uint64_t seed, std::uint64_t serial) {
  with_fields(agents, [&](auto&... fields) { renew_entries(id, fields...); });
  const Random random(seed, kFirstStream + serial);
  agents.random.resize(agents.size(), random);
  agents.random[id] = random;
}

void drop_last_agent(Agents& agents) {
  with_fields(agents, [](auto&... fields) { (fields.pop_back(), ...); });
  agents.random.pop_back();
}

void stand_at(Agents& agents, AgentId id, const GroupPlan& plan, const World& world, Place place) {
  agents.position[id] = place.at;
  agents.surface[id] = place.surface;
  agents.z[id] = world.height_at(place);
  agents.facing[id] = plan.facing ? direction(*plan.facing) : random_direction(agents.random[id]);
}

void equip(Agents& agents, AgentId id, const GroupPlan& plan) {
  agents.radius[id] = plan.radius;
  agents.height[id] = plan.height;
  agents.speed[id] = plan.speed * (1 + plan.speed_spread * uniform(agents.random[id], -1, 1));
  agents.max_speed[id] = std::max(agents.speed[id], plan.max_speed);
  agents.acceleration[id] = plan.acceleration;
}

Agents spawn_agents(const Scene& scene, const Timeline::Version& version, std::uint64_t seed) {
  constexpr int kTriesForRoom = 50;
  Agents agents = blank_agents(scene, seed);
  Occupancy occupancy(agents, *version.world);
  for (AgentId id = 0; id < agents.size(); ++id) {
    const GroupPlan& plan = scene.groups[agents.group[id]];
    const Roadmap& roadmap = *version.roadmaps[agents.group[id]];
    Random& random = agents.random[id];
    equip(agents, id, plan);
    Place place;
    for (int tries = plan.start.is_area() ? kTriesForRoom : 1; tries > 0; --tries) {
      place = plan.start.place(roadmap, agents.rank[id], plan.count, plan.radius, random);
      if (tries == 1 || occupancy.has_room(place, plan.radius)) break;
    }
    stand_at(agents, id, plan, roadmap.world(), place);
    occupancy.add(id);
  }
  return agents;
}

}  // namespace chase::agents
