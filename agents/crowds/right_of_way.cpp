#include "agents/crowds/right_of_way.h"

#include <cmath>

#include "agents/simulation/queries.h"

namespace chase::agents {
namespace {

// In the distance at which two bodies touch: how far a claim is heard, and how far to each side of
// its holder it clears the way.
constexpr float kEarshot = 3;
constexpr float kPath = 1.8F;

constexpr float kSameWay = 0.7F;  // a cosine

// One claims the way when it has lacked this share of its speed for so many beats, within so many
// radii of a wall.
constexpr float kHeldUp = 0.6F;
constexpr float kPatience = 2;
constexpr float kHemmedIn = 3;
constexpr std::uint32_t kStepsBetweenLooks = 4;

constexpr int kMostDoublings = 3;

// The cosine between the way that another goes, and the way that the walker would go from its
// place. Headings alone mislead: one flow comes to a door from both sides, and one who rounds an
// opposing queue goes its way for a while.
std::optional<float> agreement(const Simulation& simulation, const RightOfWay::Walker& walker,
                               AgentId other) {
  const Agents& agents = simulation.agents();
  const Route& own = agents.route[walker.id];
  if (!own.has_goal() || agents.follows_route[walker.id] == 0) return std::nullopt;
  Route route;
  route.go_to(own.goal);
  route.last = own.last;
  Budget unlimited(Limit{});
  const Vec2 aim =
      walker.navigator.aim(route, agents.place(other), walker.around.radius,
                           simulation.group(agents.group[walker.id]).steering, unlimited);
  if (route.unreachable()) return std::nullopt;
  return dot(unit(aim - agents.position[other]), unit(agents.preferred[other]));
}

// Back, and out of the path on the side of `aside`. With a wall there, that would only wedge it.
Vec2 retreat_from(const Simulation& simulation, const RightOfWay::Walker& walker, Vec2 back,
                  float aside) {
  const Vec2 side = left_of(back) * std::copysign(1.0F, aside);
  Place beside = simulation.agents().place(walker.id);
  beside.at += side * (2 * walker.around.radius);
  return simulation.world().fits(beside, walker.around.radius) ? unit(back + side) : back;
}

// Whether one ahead, who is free to give way, stands or must come the other way.
bool is_opposed(const Simulation& simulation, const RightOfWay::Walker& walker) {
  const Surroundings& around = walker.around;
  for (std::size_t i = 0; i < walker.others.size(); ++i) {
    const Vec2 offset = around.offset_of(i);
    if (length_squared(offset) > square(kEarshot * around.touch[i]) || around.share[i] == 1 ||
        dot(walker.preferred, offset) <= 0) {
      continue;
    }
    const Vec2 its = simulation.agents().preferred[walker.others[i]];
    if (its == Vec2{} ||
        (dot(walker.preferred, its) < 0 && dot(its, offset) < 0 &&
         agreement(simulation, walker, walker.others[i]).value_or(-1) < -kSameWay)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void RightOfWay::listen(const Simulation& simulation, const Walker& walker, Standing& own) const {
  const Agents& agents = simulation.agents();
  const Surroundings& around = walker.around;
  const Vec2 heading = unit(walker.preferred);
  for (std::size_t i = 0; i < walker.others.size(); ++i) {
    const AgentId id = walker.others[i];
    const Vec2 offset = around.offset_of(i);
    if (involved_[id] == 0 || length_squared(offset) > square(kEarshot * around.touch[i])) continue;
    const Standing& other = standings_[id];
    if (!is_live(simulation, other.heard)) continue;
    own.heard = std::max(own.heard, other.heard);
    const bool retreats = other.yielding > 0;
    const Vec2 push = retreats ? other.back : unit(agents.preferred[id]);
    if (!retreats && other.claim > own.claim && dot(heading, push) > kSameWay &&
        agreement(simulation, walker, id).value_or(1) > kSameWay) {
      own.claim = other.claim;
      own.yielding = 0;
    }
    // A retreat that is passed on is the shorter for it, so none goes round for ever.
    const float time = retreats ? other.yielding - simulation.dt() : beat_;
    const float aside = cross(offset, push);
    const bool in_its_path = dot(offset, push) < 0 && std::abs(aside) < kPath * around.touch[i];
    if ((retreats ? other.heard : other.claim) > own.claim && time >= own.yielding && in_its_path &&
        dot(heading, push) <= 0) {
      own.yielding = time;
      // Back is the way that it came, so a retreat follows a passage however long, and round bends.
      own.back = unit(push - heading);
      own.retreat = retreat_from(simulation, walker, own.back, aside);
    }
  }
}

std::optional<Vec2> RightOfWay::negotiate(const Simulation& simulation, const Walker& walker,
                                          News& news) const {
  const Agents& agents = simulation.agents();
  const AgentId id = walker.id;
  const float dt = simulation.dt() * walker.around.hold;
  const float patience = kPatience * beat_;
  Standing own = standings_[id];
  own.yielding = std::max(own.yielding - dt, 0.0F);
  own.stuck = std::clamp(own.stuck + (walker.frustration > kHeldUp ? dt : -dt), 0.0F, 2 * patience);
  if (own.heard != 0 && !is_live(simulation, own.heard)) {
    own.heard = 0;
    own.lapses = std::min(own.lapses + 1, kMostDoublings);
  }
  if (own.heard == 0 && own.stuck == 0) own.lapses = 0;
  if (!is_live(simulation, own.claim)) own.claim = 0;
  if (is_live(simulation, latest_)) listen(simulation, walker, own);
  // In the open, going round is quicker than taking turns.
  if (own.heard == 0 && own.stuck >= patience &&
      (walker.around.hold > 1 || (simulation.steps() + id) % kStepsBetweenLooks == 0) &&
      !simulation.world().fits(agents.place(id), kHemmedIn * walker.around.radius) &&
      is_opposed(simulation, walker)) {
    // A long passage takes a long turn to clear.
    const Claim steps = steps_in(simulation, std::ldexp(turn_, own.lapses));
    own.claim = own.heard = (simulation.steps() + steps) << 32 | id;
  }
  news.emplace_back(id, own);
  if (own.yielding == 0 || agents.led[id] != 0) return std::nullopt;
  return own.retreat * agents.speed[id];
}

void RightOfWay::take_in(News& news) {
  for (const auto& [id, standing] : news) {
    standings_[id] = standing;
    involved_[id] = standing.heard != 0 || standing.stuck > 0 || standing.yielding > 0 ? 1 : 0;
    latest_ = std::max(latest_, standing.claim);
  }
  news.clear();
}

}  // namespace chase::agents
