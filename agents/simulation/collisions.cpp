#include "agents/simulation/collisions.h"

namespace chase::agents {
namespace {

constexpr float kGive = 0.2F;  // of a radius, from each of two bodies

// The way from one agent to another. Two at one point get opposite ways, from their ids.
Vec2 way_to(AgentId own, const Neighbour& other) {
  if (other.distance_squared > 1e-12F) return other.offset / std::sqrt(other.distance_squared);
  const Vec2 way = direction(static_cast<float>((own + other.id) % 1024) * 2.4F);
  return own < other.id ? way : -way;
}

// Takes out what a step has beyond `room` toward something. Some of that goes to the right, or two
// that meet head on would stand for ever.
Vec2 give_way(Vec2 step, Vec2 toward, float room) {
  constexpr float kSidestep = 0.3F;
  const float excess = dot(step, toward) - room;
  if (excess <= 0) return step;
  const float side = cross(toward, step) > 0.1F * excess ? 1 : -1;
  return step - toward * excess + left_of(toward) * (side * kSidestep * excess);
}

// Whether an agent is in a heap, as when many start at one point. To look at all pairs in it would
// take the square of their number.
bool is_buried(const Simulation& simulation, AgentId id) {
  constexpr std::uint32_t kFewToLookAt = 32;
  constexpr int kHeap = 8;
  const Agents& agents = simulation.agents();
  const Vec2 at = agents.position[id];
  const float core = agents.radius[id] / 2;
  std::uint32_t near = 0;
  simulation.neighbours().for_each_stretch(
      at, core, [&](std::uint32_t begin, std::uint32_t end) { near += end - begin; });
  int inside = 0;
  return near > kFewToLookAt &&
         simulation.neighbours().any_along(at, at, core, [&](AgentId other, Vec2 position) {
           return length_squared(position - at) < square(core) && agents.level_with(id, other) &&
                  ++inside > kHeap;
         });
}

// Of two streams that meet or cross, one must push through. All who go one way agree on which.
bool has_right_of_way(Vec2 own, Vec2 other) {
  constexpr Vec2 kFavoured{0.8F, 0.6F};  // few streets lie square to it
  return dot(unit(own), unit(other)) < 0.2F && dot(unit(own) - unit(other), kFavoured) > 0;
}

bool has_room_to_pass(const Simulation& simulation, AgentId id, std::size_t contacts) {
  const Agents& agents = simulation.agents();
  const Vec2 at = agents.position[id];
  return contacts < 3 && length(agents.velocity[id]) > length(agents.preferred[id]) / 4 &&
         simulation.world().walls(agents.surface[id]).clear(at, at, 2 * agents.radius[id]);
}

void find_contacts(const Simulation& simulation, const Guard* guard, AgentId id, float stride,
                   std::vector<Contact>& contacts) {
  const Agents& agents = simulation.agents();
  const float radius = agents.radius[id];
  const float reach = radius + simulation.largest_radius() + 2 * stride;
  AgentId last = kNoAgent;
  contacts.clear();
  simulation.neighbours().for_each_near(agents.position[id], reach, [&](const Neighbour& other) {
    if (other.id == id || !agents.level_with(id, other.id)) return;
    const float gap = std::sqrt(other.distance_squared) - radius - agents.radius[other.id];
    if (gap >= 2 * stride) return;
    if (guard != nullptr && guard->covers(agents.group[id], agents.group[other.id])) return;
    last = other.id;
    contacts.push_back({way_to(id, other), gap / 2,
                        kGive * std::min(radius, agents.radius[other.id]),
                        has_right_of_way(agents.preferred[id], agents.preferred[other.id])});
  });
  // Two at a corner keep changing their ways, and would take turns to push for ever.
  if (contacts.size() == 1) {
    contacts[0].yields = id < last && dot(agents.preferred[last], contacts[0].toward) < 0;
  }
}

// One who is squeezed stops pressing, and then backs off. That passes the pressure on to the back
// of a crowd, and so breaks up the arches that would block a door for ever.
Vec2 eased(Vec2 step, std::span<const Contact> contacts) {
  constexpr float kBearable = 0.2F;  // of its give
  constexpr float kRecoil = 1.6F;
  const auto room_at = [](const Contact& other) {
    return other.yields ? other.room + 0.9F * other.give : other.room;
  };
  float squeeze = 0;
  Vec2 relief;
  for (const Contact& other : contacts) {
    const float overlap = std::max(-room_at(other), 0.0F);
    squeeze = std::max(squeeze, overlap / other.give);
    relief -= other.toward * overlap;
  }
  step *= 1 - kRecoil * (std::clamp(squeeze, kBearable, 1.0F) - kBearable);
  for (const Contact& other : contacts) step = give_way(step, other.toward, room_at(other));
  return step + relief;
}

float most_toward(const Contact& other, float share_of_give = 1) {
  // Those who began deep inside one another could never part if none might come any nearer.
  if (other.room < -1.5F * other.give && other.give > 0) return kInfinity;
  return std::max(other.room + other.give * share_of_give, 0.0F);
}

// The nearest step that presses on no contact beyond its give. Standing still is always allowed.
Vec2 nearest_allowed(Vec2 wanted, std::span<const Contact> contacts) {
  Vec2 step = wanted;
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    const Contact& bound = contacts[i];
    if (dot(step, bound.toward) <= most_toward(bound)) continue;
    const Vec2 foot = bound.toward * most_toward(bound);
    const Vec2 side = left_of(bound.toward);
    float along = dot(wanted, side);
    for (const Contact& earlier : contacts.first(i)) {
      const float rate = dot(side, earlier.toward);
      const float left = most_toward(earlier) - dot(foot, earlier.toward);
      if (rate * along > left && std::abs(rate) > 1e-4F) along = left / rate;
    }
    step = foot + side * along;
  }
  return step;
}

// The same beside a wall, which could otherwise turn the step into a body.
Vec2 nearest_allowed(const World& world, Place place, float radius, Vec2 wanted,
                     std::vector<Contact>& contacts) {
  const auto slid = [&](Vec2 step) {
    return world.offset(place.at, world.slide(place, step, radius).at);
  };
  const Vec2 free = nearest_allowed(wanted, contacts);
  Vec2 step = slid(free);
  if (distance(step, free) <= 0.01F * length(free)) return step;
  const Vec2 toward = unit(free - step);
  contacts.push_back({toward, dot(step, toward), 0});
  step = slid(nearest_allowed(wanted, contacts));
  contacts.pop_back();
  return step;
}

}  // namespace

Vec2 past_agents(const Simulation& simulation, const Guard* guard, AgentId id, Vec2 step,
                 std::vector<Contact>& contacts) {
  const Agents& agents = simulation.agents();
  const float radius = agents.radius[id];
  const float longest = agents.max_speed[id] * simulation.dt();
  if (is_buried(simulation, id)) {
    Random random(id, simulation.steps());
    return step + random_in_disc(random, 2 * longest);
  }
  const float stride = std::min(longest, length(step) + kGive * radius);
  find_contacts(simulation, guard, id, stride, contacts);
  if (contacts.empty()) return step;
  if (std::ranges::any_of(contacts, &Contact::yields) &&
      has_room_to_pass(simulation, id, contacts.size())) {
    for (Contact& other : contacts) other.yields = false;
  }
  step = capped(eased(step, contacts), stride);
  step = agents.clearing[id].holds(agents.place(id), radius + stride)
             ? nearest_allowed(step, contacts)
             : nearest_allowed(simulation.world(), agents.place(id), radius, step, contacts);
  // The guarantee. It leaves a margin, or rounding would stop one who slides along a contact.
  for (const Contact& other : contacts) {
    const float room = most_toward(other, 1.1F);
    if (dot(step, other.toward) > room) step *= room / dot(step, other.toward);
  }
  return step;
}

Vec2 past_movers(const Simulation& simulation, AgentId id, Vec2 step) {
  const Agents& agents = simulation.agents();
  for (const MovingObstacle& mover : simulation.movers()) {
    if (simulation.world().has_storeys() &&
        (agents.z[id] >= mover.base + mover.height || agents.eye(id).z <= mover.base)) {
      continue;
    }
    const Vec2 offset = mover.position + mover.velocity * simulation.dt() - agents.position[id];
    step = give_way(step, offset == Vec2{} ? Vec2{1, 0} : unit(offset),
                    length(offset) - mover.radius - agents.radius[id]);
  }
  return step;
}

}  // namespace chase::agents
