#include "agents/planners/journey.h"

#include <array>
#include <utility>

#include "agents/roadmap/line_tests.h"

namespace chase::agents {
namespace {

constexpr std::size_t kNearNodes = 6;
constexpr float kWorthSwitching = 0.95F;

using Traveller = Pilot::Traveller;

const World& world_of(const Traveller& traveller) {
  return traveller.costs.roadmap().roadmap().world();
}

bool can_walk(const Traveller& traveller, Vec2 to, float radius) {
  return world_of(traveller).walk(traveller.at, to, radius) &&
         !traveller.costs.roadmap().obstructed(traveller.at, to, radius);
}

bool is_short_cut(const Traveller& traveller, Vec2 to) {
  const WallGrid& walls = world_of(traveller).walls(traveller.at.surface);
  const float body =
      body_with_margin(walls, traveller.at.at, to, traveller.radius, traveller.steering.margin);
  return can_walk(traveller, to, body) &&
         !too_steep(world_of(traveller), traveller.at, to, traveller.costs.preferences()) &&
         !trespasses(traveller.steering, traveller.at.at, to);
}

// Links may graze walls, but lanes keep the group's margin from them.
Vec2 off_the_walls(const Traveller& traveller, Vec2 point) {
  if (traveller.steering.margin == 0) return point;
  const float room = traveller.radius + traveller.steering.margin;
  Vec2 push{};
  const WallGrid& walls = world_of(traveller).walls(traveller.at.surface);
  walls.for_each_near(point, room, [&](const Wall& /*wall*/, Vec2 nearest) {
    const Vec2 own = unit(point - nearest) * (room - distance(point, nearest));
    if (length_squared(own) > length_squared(push)) push = own;
  });
  return point + push;
}

// The nearest node that sees the goal and has a usable leg.
NodeId exit_for(const Traveller& traveller, Place goal) {
  const ElasticRoadmap& roadmap = traveller.costs.roadmap();
  std::array<NodeId, NodeIndex::kMostNearest> room;
  for (const std::size_t count : {std::size_t{2}, room.size()}) {
    for (const NodeId node : roadmap.roadmap().nearest(goal, std::span(room).first(count))) {
      const auto usable = [&](Leg leg) { return traveller.costs(leg.reversed()) < kInfinity; };
      if (std::ranges::any_of(roadmap.legs_from(node), usable) &&
          world_of(traveller).clear(goal, roadmap.roadmap().place(node),
                                    traveller.radius * kSlimBody)) {
        return node;
      }
    }
  }
  return kNoNode;
}

// Getting on to the roadmap must cost what its legs do, or the farthest start would always win.
float entry_cost(const Traveller& traveller, NodeId node) {
  const LegCosts& costs = traveller.costs;
  const Vec2 to = costs.roadmap().at(node);
  const Vec2 way = to - traveller.at.at;
  float crowding = 0;
  float best = -kInfinity;
  for (const Leg leg : costs.roadmap().legs_from(node)) {
    const float likeness = dot(way, unit(to - costs.roadmap().at(costs.roadmap().head(leg))));
    if (likeness > best) crowding = costs.traffic().crowding(leg.reversed());
    best = std::max(best, likeness);
  }
  return length(way) * (1 + costs.preferences().crowding * crowding) *
         slope_penalty(world_of(traveller), traveller.at, to, costs.preferences());
}

// From the head of the leg in hand, as the agent has come some way along that.
float remaining_cost(const Traveller& traveller, const LinkSearch::Path& path) {
  if (path.first == kNoNode || path.legs.empty()) return kInfinity;
  if (traveller.costs(path.legs.back()) == kInfinity) return kInfinity;
  float cost = entry_cost(traveller, traveller.costs.roadmap().head(path.legs.back()));
  for (const Leg leg : std::span(path.legs).first(path.legs.size() - 1)) {
    cost += traveller.costs(leg);
  }
  return cost;
}

struct Bearing {
  Vec2 at;
  Vec2 along;
  std::size_t segment = 0;
};

// Where one ends who goes so far along a polyline.
Bearing along_trail(std::span<const Vec2> trail, float span) {
  Bearing end{trail.front(), {}};
  for (std::size_t i = 0; i + 1 < trail.size(); ++i) {
    const Vec2 next = trail[i + 1];
    end.segment = i;
    const float step = distance(end.at, next);
    if (step == 0) continue;
    end.along = (next - end.at) / step;
    if (span < step) return {end.at + end.along * span, end.along, i};
    end.at = next;
    span -= step;
  }
  return end;
}

}  // namespace

bool Pilot::can_finish(const Traveller& traveller, Place goal) {
  return distance(traveller.at.at, goal.at) < 2 * traveller.costs.preferences().aim_distance &&
         is_short_cut(traveller, goal.at) &&
         (!world_of(traveller).has_storeys() || world_of(traveller).clear(traveller.at, goal, 0));
}

// The ends of the link whose band the agent is in, and the nearest nodes.
void Pilot::find_starts(const Traveller& traveller) {
  const ElasticRoadmap& roadmap = traveller.costs.roadmap();
  starts_.clear();
  const auto offer = [&](NodeId node) {
    const Place place = roadmap.roadmap().place(node);
    const float radius = traveller.radius * kThinBody;
    if (world_of(traveller).clear(traveller.at, place, radius) &&
        !roadmap.obstructed(traveller.at, place.at, radius)) {
      starts_.push_back({node, entry_cost(traveller, node)});
    }
  };
  if (const std::optional<LinkId> band = band_of(roadmap, traveller.at)) {
    offer(roadmap.links()[*band].from);
    offer(roadmap.links()[*band].to);
  }
  std::array<NodeId, kNearNodes> room;
  for (const NodeId node : roadmap.roadmap().nearest(traveller.at, room)) offer(node);
}

void Pilot::plan(const Traveller& traveller, Place goal, Journey& journey) {
  const float old_cost = goal == journey.goal ? remaining_cost(traveller, journey.path) : kInfinity;
  journey.goal = goal;
  const NodeId exit = exit_for(traveller, goal);
  find_starts(traveller);
  const std::optional<float> cost =
      exit == kNoNode ? std::nullopt : search_.find(traveller.costs, starts_, exit, found_);
  if (cost && *cost < old_cost * kWorthSwitching) {
    std::swap(journey.path, found_);
  } else if (old_cost == kInfinity) {
    journey.path.first = kNoNode;
  }
}

// Takes the leg in hand and twice the aim distance more. False if one of those legs is broken.
bool Pilot::lay_trail(const Traveller& traveller, const Journey& journey) {
  const ElasticRoadmap& roadmap = traveller.costs.roadmap();
  const std::vector<Leg>& legs = journey.path.legs;
  trail_.assign(1, roadmap.at(journey.path.first));
  leg_ends_.clear();
  levels_.clear();
  const World& world = world_of(traveller);
  Place tail = roadmap.roadmap().place(journey.path.first);
  const auto note_levels = [&](Place head) {
    if (!world.has_storeys()) return;
    const auto [low, high] = std::minmax({world.height_at(tail), world.height_at(head)});
    levels_.resize(trail_.size() - 1, {low, high});
    tail = head;
  };
  float span = 0;
  for (auto leg = legs.rbegin(); leg != legs.rend(); ++leg) {
    if (span > 2 * traveller.costs.preferences().aim_distance) return true;
    const ElasticRoadmap::Link& link = roadmap.links()[leg->link];
    if (link.state == ElasticRoadmap::State::broken) return false;
    span += leg == legs.rbegin() ? 0 : link.length;
    roadmap.append_points(*leg, trail_);
    leg_ends_.push_back(trail_.size() - 1);
    note_levels(roadmap.roadmap().place(roadmap.head(*leg)));
  }
  trail_.push_back(journey.goal.at);
  note_levels(journey.goal);
  return true;
}

// The trail is in plan, so a walk to a point of it may end on the storey above or below.
bool Pilot::leads_to_trail(const Traveller& traveller, Vec2 point, std::size_t segment) const {
  const World& world = world_of(traveller);
  const std::optional<Place> end = world.walk(traveller.at, point, 0);
  if (!end || !world.has_storeys()) return end.has_value();
  const float level = world.height_at(*end);
  const float slack = world.plan().headroom / 2;
  return level > levels_[segment].low - slack && level < levels_[segment].high + slack;
}

// Moves a point of the trail up to where the agent is abreast of it, and returns which.
std::size_t Pilot::pass_legs(const Traveller& traveller, Journey& journey) {
  const Vec2 at = traveller.at.at;
  std::size_t passed = 0;
  Vec2 foot = trail_.front();
  for (std::size_t i = 0; i + 1 < trail_.size(); ++i) {
    const Vec2 nearest = nearest_on_segment(at, trail_[i], trail_[i + 1]);
    if (length_squared(nearest - at) <= length_squared(foot - at) &&
        leads_to_trail(traveller, nearest, i)) {
      passed = i;
      foot = nearest;
    }
  }
  for (const std::size_t end : leg_ends_) {
    if (end > passed) break;
    journey.path.first = traveller.costs.roadmap().head(journey.path.legs.back());
    journey.path.legs.pop_back();
  }
  trail_[passed] = foot;
  return passed;
}

std::optional<Vec2> Pilot::aim(const Traveller& traveller, Journey& journey) {
  if (journey.path.first == kNoNode || !lay_trail(traveller, journey)) return std::nullopt;
  const std::size_t passed = pass_legs(traveller, journey);
  const std::span<const Vec2> ahead = std::span(trail_).subspan(passed);
  const auto is_on_its_storey = [&](const Bearing& point) {
    return !world_of(traveller).has_storeys() ||
           leads_to_trail(traveller, point.at, passed + point.segment);
  };
  const std::vector<Leg>& legs = journey.path.legs;
  const float oncoming = legs.empty() ? 0 : traveller.costs.traffic().oncoming(legs.back());
  const float lane = traveller.lane * std::min(oncoming / traveller.costs.preferences().busy, 1.0F);
  const float aim_distance = traveller.costs.preferences().aim_distance;
  for (const float share : {1.0F, 0.6F, 0.3F}) {
    const Bearing point = along_trail(ahead, aim_distance * share);
    if (!is_on_its_storey(point)) continue;
    for (const float aside : {lane, lane / 2, 0.0F}) {
      const Vec2 aim = off_the_walls(traveller, point.at - left_of(point.along) * aside);
      if (is_short_cut(traveller, aim)) return aim;
      if (lane == 0) break;
    }
  }
  for (const float span : {aim_distance / 5, traveller.radius, 0.0F}) {
    const Bearing point = along_trail(ahead, span);
    if (is_on_its_storey(point) && can_walk(traveller, point.at, traveller.radius * kThinBody))
      return point.at;
  }
  return std::nullopt;
}

}  // namespace chase::agents
