#include "agents/crowds/perception.h"

namespace chase::agents {
namespace {

// Two agents at one point part along a line that both work out from their ids.
Vec2 parting(AgentId id, AgentId other) {
  const Vec2 way = direction(static_cast<float>((id + other) % 1024)) * 1e-4F;
  return id < other ? way : -way;
}

// Whether a wall keeps the agent from what is at `offset`.
bool walled_off(const Surroundings& around, Vec2 offset) {
  return std::ranges::any_of(around.walls(), [&](const NearWall& wall) {
    if (cross(wall.to - wall.from, offset - wall.from) >= 0) return false;
    // Whoever is just round the end of a wall can still be met.
    const float margin = around.radius * length(offset);
    return cross(offset, wall.from) < -margin && cross(offset, wall.to) > margin;
  });
}

}  // namespace

void gather_bodies(const Simulation& simulation, std::vector<Body>& bodies) {
  constexpr std::size_t kLightBlock = 4096;
  const Agents& agents = simulation.agents();
  const std::span<const AgentId> ids = simulation.neighbours().ids();
  bodies.resize(ids.size());
  const auto gather = [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t slot = begin; slot < end; ++slot) {
      const AgentId id = ids[slot];
      bodies[slot] = {agents.velocity[id], agents.radius[id],
                      0.5F * static_cast<float>(1 + agents.asleep[id])};
    }
  };
  simulation.parallel(ids.size(), gather, kLightBlock);
}

Perception::Perception(const Simulation& simulation, const Attention& attention,
                       const std::vector<Body>& bodies)
    : simulation_(simulation),
      agents_(simulation.agents()),
      attention_(attention),
      bodies_(bodies),
      selective_(simulation.world().has_storeys() || !attention.ignored.empty() ||
                 std::ranges::count(attention.unyielding, 1) > 0) {
  for (const Group& group : simulation.groups()) {
    const bool all_round = group.plan.view_angle >= radians(360);
    view_cosines_.push_back(all_round ? -2 : std::cos(group.plan.view_angle / 2));
    selective_ = selective_ || !all_round;
  }
}

void Perception::begin(AgentId id, Surroundings& around) const {
  around.velocity = agents_.velocity[id];
  around.radius = agents_.radius[id];
  around.max_speed = agents_.max_speed[id];
  around.max_change = agents_.acceleration[id] * simulation_.dt();
  around.count = around.solid = around.wall_count = 0;
}

void Perception::add_walls(AgentId id, float range, Surroundings& around) const {
  if (agents_.clearing[id].holds(agents_.place(id), around.radius + range)) return;
  const Vec2 at = agents_.position[id];
  simulation_.world()
      .walls(agents_.surface[id])
      .for_each_near(at, around.radius + range, [&](const Wall& wall, Vec2 nearest) {
        // The back of a wall is behind the front of another.
        if (cross(wall.to - wall.from, at - wall.from) < 0) return;
        around.add(NearWall{wall.from - at, wall.to - at, nearest - at});
      });
}

bool Perception::heeds(AgentId id, AgentId other, Vec2 offset) const {
  if (!selective_) return true;
  const GroupId group = agents_.group[id];
  const std::pair<GroupId, GroupId> pair = std::minmax(group, agents_.group[other]);
  if (attention_.unyielding[group] != 0 || !agents_.level_with(id, other) ||
      std::ranges::count(attention_.ignored, pair) > 0) {
    return false;
  }
  // What could be touched within a step is felt, seen or not.
  const float distance = length(offset);
  const float felt = agents_.radius[id] + agents_.radius[other] +
                     (agents_.max_speed[id] + agents_.max_speed[other]) * simulation_.dt();
  return distance < felt || dot(agents_.facing[id], offset) >= view_cosines_[group] * distance;
}

Other Perception::meet(AgentId id, AgentId other, Vec2 offset) const {
  if (length_squared(offset) == 0) offset = parting(id, other);
  return {offset, agents_.velocity[other], agents_.radius[other],
          heeds(other, id, -offset) ? 0.5F : 1};
}

void Perception::add_neighbours(AgentId id, float& reach, Surroundings& around) {
  const NeighbourGrid& grid = simulation_.neighbours();
  const Vec2 at = agents_.position[id];
  const auto find = [&](auto wanted) {
    // One more, since the agent finds itself.
    return search_.find(grid, at, attention_.neighbours + 1, attention_.range, reach, wanted);
  };
  const auto heeded = [&](std::uint32_t slot) {
    const Vec2 offset = grid.at(slot) - at;
    return grid.ids()[slot] == id || heeds(id, grid.ids()[slot], offset);
  };
  slots_ = selective_ ? find(heeded) : find(NearestSearch::All{});
  for (const std::uint32_t slot : slots_) {
    const AgentId other = grid.ids()[slot];
    const Vec2 offset = grid.at(slot) - at;
    if (other == id || (around.wall_count > 0 && walled_off(around, offset))) continue;
    if (selective_ || length_squared(offset) == 0) {
      Other met = meet(id, other, offset);
      met.share = std::max(met.share, bodies_[slot].share);
      around.add(met);
    } else {
      around.add(Other{offset, bodies_[slot].velocity, bodies_[slot].radius, bodies_[slot].share});
    }
  }
  around.solid = around.count;
}

bool Perception::opposed(AgentId id, Vec2 preferred) const {
  const NeighbourGrid& grid = simulation_.neighbours();
  unsigned opponents = 0;
  for (const std::uint32_t slot : slots_) {
    const Vec2 offset = grid.at(slot) - agents_.position[id];
    const Vec2 other_preferred = agents_.preferred[grid.ids()[slot]];
    const float ahead =
        dot(offset, preferred) - std::abs(cross(offset, preferred));  // within 45 degrees
    const float against = -dot(other_preferred, preferred);
    opponents += std::min(ahead, against) > 0 ? 1 : 0;
  }
  return opponents > 0;
}

void Perception::add_movers(AgentId id, Surroundings& around) const {
  const World& world = simulation_.world();
  for (const MovingObstacle& mover : simulation_.movers()) {
    const Vec2 offset = world.offset(agents_.position[id], mover.position);
    const bool level = !world.has_storeys() || (agents_.z[id] < mover.base + mover.height &&
                                                agents_.eye(id).z > mover.base);
    // A fast one is noticed from farther off.
    const float range = attention_.range * (1 + length(mover.velocity) / around.max_speed);
    if (level && length_squared(offset) < square(range + mover.radius)) {
      around.add(Other{offset, mover.velocity, mover.radius, 1});
    }
  }
  around.solid = around.count;
}

}  // namespace chase::agents
