#include "agents/crowds/clusters.h"

#include <array>
#include <bit>
#include <utility>

#include "agents/crowds/coasting.h"

namespace chase::agents {
namespace {

// Fewer would save less than it costs to find their contacts.
constexpr std::size_t kFewestMembers = 6;

float half_side(const Box& box) { return std::max(box.size().x, box.size().y) / 2; }

float gap_squared(const Box& box, Vec2 point) {
  return square(std::max({box.low.x - point.x, point.x - box.high.x, 0.0F})) +
         square(std::max({box.low.y - point.y, point.y - box.high.y, 0.0F}));
}

// Whether an agent walks as it prefers, and will not come to its goal or a turn within the period.
bool cruises(const Agents& agents, AgentId id, const ClusterOptions& options) {
  return length_squared(agents.chosen[id] - agents.velocity[id]) < square(options.tolerance) &&
         !turns_within(agents, id, agents.speed[id] * options.period);
}

// The members' positions side by side, so that the search for the nearest can use vectors.
class Huddle {
 public:
  Huddle(const Agents& agents, std::span<const AgentId> members) : members_(members) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      x_[i] = agents.position[members[i]].x;
      y_[i] = agents.position[members[i]].y;
    }
  }

  Clusters::Contact contact(AgentId other, Vec2 at) const {
    // Squares compare as their bits do, and their last bits make room for a member's place.
    static_assert(std::has_single_bit(kMostNeighbours));
    constexpr auto kPlace = static_cast<std::int32_t>(kMostNeighbours - 1);
    std::int32_t least = std::numeric_limits<std::int32_t>::max();
    const auto count = static_cast<std::int32_t>(members_.size());
    for (std::int32_t i = 0; i < count; ++i) {
      const float squared = square(x_[i] - at.x) + square(y_[i] - at.y);
      least = std::min(least, (std::bit_cast<std::int32_t>(squared) & ~kPlace) | i);
    }
    return {members_[least & kPlace], other, std::bit_cast<float>(least)};
  }

 private:
  std::span<const AgentId> members_;
  std::array<float, kMostNeighbours> x_{};
  std::array<float, kMostNeighbours> y_{};
};

}  // namespace

Clusters::Clusters(ClusterOptions options, AgentId agents)
    : options_(std::move(options)), held_(agents), places_(agents), marks_(agents) {}

void Clusters::form(Simulation& simulation, const Proxies& proxies, std::span<const Body> bodies) {
  bodies_ = bodies;
  const Agents& agents = simulation.agents();
  members_.reserve(agents.size());
  items_.clear();
  for (AgentId id = 0; id < agents.size(); ++id) {
    if (!agents.present(id) || !admits(agents, id) || !cruises(agents, id, options_)) continue;
    const Vec2 at = agents.position[id] / options_.width;
    const Vec2 preferred = agents.chosen[id] / options_.tolerance;
    items_.push_back(
        {{at.x, at.y, preferred.x, preferred.y, 2 * static_cast<float>(agents.group[id])}, id});
  }
  split(simulation, proxies, items_);
}

void Clusters::split(Simulation& simulation, const Proxies& proxies, std::span<Item> items) {
  if (items.size() < std::min(kFewestMembers, options_.most)) return;
  auto low = items.front().key;
  auto high = low;
  for (const Item& item : items) {
    for (std::size_t axis = 0; axis < low.size(); ++axis) {
      low[axis] = std::min(low[axis], item.key[axis]);
      high[axis] = std::max(high[axis], item.key[axis]);
    }
  }
  std::size_t widest = 0;
  for (std::size_t axis = 1; axis < low.size(); ++axis) {
    if (high[axis] - low[axis] > high[widest] - low[widest]) widest = axis;
  }
  const bool coherent = high[widest] - low[widest] <= 1 && items.size() <= options_.most;
  if (coherent && adopt(simulation, proxies, items)) return;

  // A partition without a branch, whose order is the same with every standard library.
  const float middle = (low[widest] + high[widest]) / 2;
  std::size_t below = 0;
  for (Item& item : items) {
    const bool is_below = item.key[widest] < middle;
    std::swap(item, items[below]);
    below += is_below ? 1 : 0;
  }
  if (below == 0) return;
  split(simulation, proxies, items.first(below));
  split(simulation, proxies, items.subspan(below));
}

bool Clusters::adopt(Simulation& simulation, const Proxies& proxies, std::span<const Item> items) {
  Agents& agents = simulation.agents();
  const AgentId leader = items.front().id;
  Box box;
  Vec2 preferred;
  float max_speed = kInfinity;
  ++trial_;
  for (const Item& item : items) {
    if (agents.surface[item.id] != agents.surface[leader]) return false;
    box.include(agents.position[item.id]);
    preferred += agents.chosen[item.id] / static_cast<float>(items.size());
    max_speed = std::min(max_speed, agents.max_speed[item.id]);
    marks_[item.id] = trial_;
  }
  if (!way_is_open(simulation, proxies, agents.clearing[leader],
                   {box.middle(), agents.surface[leader]}, preferred * options_.period,
                   length(box.size()) / 2 + agents.radius[leader], options_.period)) {
    return false;
  }
  if (meets_other_flow(simulation, leader, box, capped(preferred, max_speed))) return false;
  for (const Item& item : items) members_.push_back(item.id);
  const std::span<const AgentId> members = std::span(members_).last(items.size());
  const std::size_t first = contacts_.size();
  add_contacts(simulation, members, box);
  clusters_.push_back({members, preferred - agents.chosen[leader], max_speed,
                       static_cast<std::uint32_t>(first),
                       static_cast<std::uint32_t>(contacts_.size() - first)});
  for (const AgentId id : members) {
    held_[id] = agents.asleep[id] = 1;
    places_[id] = static_cast<std::uint32_t>(clusters_.size() - 1);
  }
  agents.asleep[leader] = 0;
  return true;
}

bool Clusters::is_outsider(const Simulation& simulation, AgentId leader, std::uint32_t slot) const {
  const AgentId other = simulation.neighbours().ids()[slot];
  return marks_[other] != trial_ && simulation.agents().level_with(leader, other);
}

// Whether one of another flow could reach the node on trial within the period.
bool Clusters::meets_other_flow(const Simulation& simulation, AgentId leader, const Box& box,
                                Vec2 preferred) const {
  const NeighbourGrid& grid = simulation.neighbours();
  const float touch = simulation.agents().radius[leader] + simulation.largest_radius();
  const float range = half_side(box) + touch +
                      std::max(2 * length(preferred), options_.tolerance) * options_.period;
  const float other_flow = square(1.5F * options_.tolerance);
  bool meets = false;
  grid.for_each_stretch(box.middle(), range, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end && !meets; ++slot) {
      const Vec2 closing = bodies_[slot].velocity - preferred;
      if (length_squared(closing) <= other_flow) continue;
      const Vec2 at = grid.at(slot);
      const Vec2 passes = nearest_on_segment(box.middle(), at, at + closing * options_.period);
      meets = gap_squared(box, passes) <= square(touch) && is_outsider(simulation, leader, slot);
    }
  });
  return meets;
}

// The nearest of those who could drift into a member within the period.
void Clusters::add_contacts(const Simulation& simulation, std::span<const AgentId> members,
                            const Box& box) {
  const NeighbourGrid& grid = simulation.neighbours();
  const float drift = simulation.agents().radius[members.front()] + simulation.largest_radius() +
                      options_.tolerance * options_.period;
  const Huddle huddle(simulation.agents(), members);
  const std::size_t first = contacts_.size();
  const auto scan = [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end; ++slot) {
      if (gap_squared(box, grid.at(slot)) > square(drift)) continue;
      if (!is_outsider(simulation, members.front(), slot)) continue;
      const Contact contact = huddle.contact(grid.ids()[slot], grid.at(slot));
      if (contact.distance_squared < square(drift)) contacts_.push_back(contact);
    }
  };
  grid.for_each_stretch(box.middle(), half_side(box) + drift, scan);
  if (contacts_.size() - first <= options_.contacts) return;
  std::ranges::sort(std::span(contacts_).subspan(first), {}, [](const Contact& contact) {
    return std::pair(contact.distance_squared, contact.other);
  });
  contacts_.resize(first + options_.contacts);
}

void Clusters::dissolve(Agents& agents, Cluster& cluster) {
  for (const AgentId id : cluster.members) {
    held_[id] = agents.asleep[id] = 0;
    agents.route[id].wait = 0;  // it has not looked for a while
  }
  cluster.members = {};
}

void Clusters::dissolve_all(Agents& agents) {
  for (Cluster& cluster : clusters_) dissolve(agents, cluster);
  clusters_.clear();
  members_.clear();
  contacts_.clear();
}

}  // namespace chase::agents
