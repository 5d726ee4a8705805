#include "agents/crowds/perception.h"

#include "agents/simulation/motion.h"

namespace chase::agents {
namespace {

// Agents at one point part as if they stood on a tiny circle, where nobody is surrounded.
Vec2 parting(AgentId id, AgentId other, float radius) {
  // Multiples of the golden ratio spread evenly at any count.
  const auto spot = [](AgentId of) {
    return direction(static_cast<float>(of * 0x9E3779B9U) * (2 * kPi * 0x1p-32F));
  };
  return unit(spot(other) - spot(id)) * (5e-4F * radius);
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
    inertial_.push_back(group.behaviour->has_inertia() ? 1 : 0);
  }
}

void Perception::begin(AgentId id, Surroundings& around) const {
  around.velocity = agents_.velocity[id];
  around.radius = agents_.radius[id];
  around.speed = agents_.speed[id];
  around.max_speed = agents_.max_speed[id];
  around.max_change = agents_.acceleration[id] * simulation_.dt();
  around.foresight = around.hold = 1;
  around.has_inertia = inertial_[agents_.group[id]] != 0 && agents_.led[id] == 0;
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
  if (attention_.unyielding[group] != 0 || !agents_.level_with(id, other) ||
      attention_.ignores(group, agents_.group[other])) {
    return false;
  }
  // What could be touched within a step is felt, seen or not.
  const float distance = length(offset);
  const float felt = agents_.radius[id] + agents_.radius[other] +
                     (agents_.max_speed[id] + agents_.max_speed[other]) * simulation_.dt();
  return distance < felt || dot(agents_.facing[id], offset) >= view_cosines_[group] * distance;
}

Other Perception::meet(AgentId id, AgentId other, Vec2 offset) const {
  if (length_squared(offset) == 0) offset = parting(id, other, agents_.radius[id]);
  // One who gives way to nobody will do as it prefers, even if it was held up in the last step.
  const Vec2 velocity =
      attention_.unyielding[agents_.group[other]] != 0
          ? within_limits(agents_, other, agents_.preferred[other], simulation_.dt())
          : agents_.velocity[other];
  return {offset, velocity, agents_.radius[other], heeds(other, id, -offset) ? 0.5F : 1};
}

inline void Perception::add_neighbour(AgentId id, std::uint32_t slot, Surroundings& around) {
  const NeighbourGrid& grid = simulation_.neighbours();
  const AgentId other = grid.ids()[slot];
  const Vec2 offset = grid.at(slot) - agents_.position[id];
  if (other == id || (around.wall_count > 0 && walled_off(around, offset))) return;
  met_[around.count] = other;
  if (selective_ || length_squared(offset) == 0) {
    Other met = meet(id, other, offset);
    met.share = std::max(met.share, bodies_[slot].share);
    around.add(met);
  } else {
    around.add(Other{offset, bodies_[slot].velocity, bodies_[slot].radius, bodies_[slot].share});
  }
}

// Those who share a place stand in slots near one another, so a glance at a few will tell.
bool Perception::in_heap(std::uint32_t own_slot, float reach) const {
  constexpr std::uint32_t kEachSide = 48;
  constexpr int kHeap = 7;  // itself included
  const NeighbourGrid& grid = simulation_.neighbours();
  const AgentId id = grid.ids()[own_slot];
  const float radius = bodies_[own_slot].radius;
  if (reach >= 2 * radius) return false;
  const std::size_t end = std::min<std::size_t>(own_slot + kEachSide, grid.ids().size());
  int count = 0;
  for (std::uint32_t slot = std::max(own_slot, kEachSide) - kEachSide; slot < end; ++slot) {
    const Vec2 offset = grid.at(slot) - grid.at(own_slot);
    if (length_squared(offset) < square(std::min(radius, bodies_[slot].radius)) &&
        heeds(id, grid.ids()[slot], offset) && ++count == kHeap) {
      return true;
    }
  }
  return false;
}

// The centre of a large body, or of a fast one, may be farther off than many small ones.
void Perception::add_within_a_step(AgentId id, std::span<const std::uint32_t> known,
                                   Surroundings& around) {
  const NeighbourGrid& grid = simulation_.neighbours();
  const Vec2 at = agents_.position[id];
  // It needs its half of a gap to brake in, and some to spare.
  const float braking = 1.5F * length_squared(around.velocity) / agents_.acceleration[id];
  const float reach =
      around.radius + around.max_speed * simulation_.dt() + simulation_.longest_stride() + braking;
  const float farthest = reach + simulation_.largest_radius();
  const float searched = known.size() > attention_.neighbours
                             ? length_squared(grid.at(known.back()) - at)
                             : square(attention_.range);
  if (searched >= square(farthest)) return;
  grid.for_each_stretch(at, farthest, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end && around.count < kMostNeighbours; ++slot) {
      const Vec2 offset = grid.at(slot) - at;
      if (length_squared(offset) >= searched &&
          length_squared(offset) < square(reach + bodies_[slot].radius) &&
          std::ranges::count(known, slot) == 0 && heeds(id, grid.ids()[slot], offset)) {
        add_neighbour(id, slot, around);
      }
    }
  });
}

void Perception::add_neighbours(std::uint32_t own_slot, float& reach, Surroundings& around) {
  const NeighbourGrid& grid = simulation_.neighbours();
  const AgentId id = grid.ids()[own_slot];
  const Vec2 at = agents_.position[id];
  const auto find = [&](auto wanted) {
    // One more, since the agent finds itself.
    return search_.find(grid, at, attention_.neighbours + 1, attention_.range, reach, wanted);
  };
  const auto heeded = [&](std::uint32_t slot) {
    return grid.ids()[slot] == id || heeds(id, grid.ids()[slot], grid.at(slot) - at);
  };
  const auto slots = selective_ ? find(heeded) : find(NearestSearch::All{});
  for (const std::uint32_t slot : slots) add_neighbour(id, slot, around);
  add_within_a_step(id, slots, around);
  met_count_ = around.solid = around.count;
}

bool Perception::opposed(Vec2 preferred, const Surroundings& around) const {
  unsigned opponents = 0;
  for (std::size_t i = 0; i < met_count_; ++i) {
    const Vec2 offset = around.offset_of(i);
    const float ahead =
        dot(offset, preferred) - std::abs(cross(offset, preferred));  // within 45 degrees
    const float against = -dot(agents_.preferred[met_[i]], preferred);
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
