// Groups of groups, after Rodriguez and others: a behaviour that was written for one
// agent drives a whole grouping, and this keeps the grouping together.
#include <stdexcept>
#include <utility>

#include "agents/roadmap/line_tests.h"
#include "agents/simulation/simulation.h"
#include "cpd/harness/setting.h"

namespace chase::agents {
namespace {

constexpr float kPlaceInRadii = 3.5F;

const Setting* leaders_of(const GroupPlan& plan) {
  return plan.behaviour.entry.name == "accompany" ? plan.behaviour.arguments.given("leaders")
                                                  : nullptr;
}

// The rows in which the members of one group go behind each of their leaders.
struct Rows {
  std::size_t members;
  std::size_t abreast;
  Vec2 pitch;  // along the way, and across it

  Vec2 size() const {
    const std::size_t count = (members + abreast - 1) / abreast;
    return {pitch.x * static_cast<float>(count), pitch.y * static_cast<float>(abreast)};
  }
};

// The room that an agent of each group takes, with all who go behind it.
class Formations {
 public:
  explicit Formations(const Scene& scene) : scene_(scene), behind_(scene.groups.size()) {
    // Leaders come before their members, so the innermost groups are measured first.
    for (std::size_t id = scene.groups.size(); id-- > 0;) {
      const Setting* name = leaders_of(scene.groups[id]);
      if (name == nullptr) continue;
      const GroupId leaders = find_group(scene, *name);
      if (leaders >= id) name->fail("the leaders' group must come before this one in the file");
      if (scene.groups[leaders].count == 0) name->fail("this group has no agent to lead");
      behind_[leaders].insert(behind_[leaders].begin(),
                              {static_cast<GroupId>(id), rows_of(id, leaders)});
    }
  }

  // A group's rows, and how far behind their leader they begin.
  std::pair<Rows, float> find(GroupId leaders, GroupId group) const {
    float depth = (spacing_of(leaders) + spacing_of(group)) / 2;
    auto each = behind_[leaders].begin();
    for (; each->first != group; ++each) depth += each->second.size().x;
    return {each->second, depth};
  }

 private:
  float spacing_of(std::size_t id) const {
    const GroupPlan& plan = scene_.groups[id];
    return leaders_of(plan) != nullptr ? plan.behaviour.arguments.real("spacing")
                                       : kPlaceInRadii * plan.radius;
  }

  Rows rows_of(std::size_t id, GroupId leaders) const {
    Vec2 pitch{spacing_of(id), spacing_of(id)};
    for (const auto& [group, rows] : behind_[id]) {
      pitch = {pitch.x + rows.size().x, std::max(pitch.y, rows.size().y)};
    }
    if (!behind_[id].empty()) pitch += Vec2{spacing_of(id), spacing_of(id)};
    const std::size_t heads = scene_.groups[leaders].count;
    const std::size_t members =
        std::max<std::size_t>((scene_.groups[id].count + heads - 1) / heads, 1);
    return {members, static_cast<std::size_t>(std::ceil(std::sqrt(members))), pitch};
  }

  const Scene& scene_;
  std::vector<std::vector<std::pair<GroupId, Rows>>> behind_;  // by the leaders' group
};

// A leader's share of its speed, for a lag in spacings. It does not stop for one who is near, or
// those who wait in a door would shut it.
float pace_for(float lag) { return lag > 12 ? 0.02F : std::clamp(1.5F - lag / 3, 0.2F, 1.0F); }

class Accompany final : public Behaviour {
 public:
  Accompany(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        spacing_(arguments.real("spacing")),
        members_(context.simulation.agents().size()) {
    const Simulation& simulation = context.simulation;
    const Agents& agents = simulation.agents();
    const GroupId leaders = find_group(simulation.scene(), *arguments.given("leaders"));
    const auto [rows, depth] = Formations(simulation.scene()).find(leaders, group_);
    tow_ = depth + rows.size().x;
    const std::vector<AgentId>& all = simulation.group(group_).members;
    const std::vector<AgentId>& heads = simulation.group(leaders).members;
    for (std::size_t head = 0; head < heads.size(); ++head) {
      const std::size_t first = (head * all.size() + heads.size() - 1) / heads.size();
      const std::size_t end = ((head + 1) * all.size() + heads.size() - 1) / heads.size();
      parties_.push_back({.leader = heads[head], .way = agents.facing[heads[head]]});
      parties_.back().tail = agents.position[heads[head]] - parties_.back().way * tow_;
      for (std::size_t i = 0; first + i < end; ++i) {
        const std::size_t row = i / rows.abreast;
        const std::size_t beside = std::min(rows.abreast, end - first - row * rows.abreast);
        const float across =
            static_cast<float>(i % rows.abreast) - static_cast<float>(beside - 1) / 2;
        members_[all[first + i]] = {
            .party = head,
            .offset = {-depth - rows.pitch.x * static_cast<float>(row), rows.pitch.y * across}};
      }
    }
    share_fates(context.simulation);
  }

  // A leader slows down for its stragglers, through the speed that every behaviour reads.
  void before_step(Simulation& simulation) override {
    Agents& agents = simulation.agents();
    for (Party& party : parties_) {
      party.group = agents.group[party.leader];
      party.speed = agents.speed[party.leader];
      party.intent = capped(agents.preferred[party.leader], party.speed);
      agents.speed[party.leader] *= pace_for(std::exchange(party.lag, 0) / spacing_);
    }
  }

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    Member& member = members_[turn.id];
    const Party& party = parties_[member.party];
    const Agents& agents = simulation.agents();
    const World& world = simulation.world();
    const Place here = agents.place(turn.id);
    const Place place = place_of(simulation, turn.id);
    const Vec2 offset = world.offset(here.at, place.at);
    const float radius = agents.radius[turn.id];
    const float speed = agents.speed[turn.id];
    const float rate = std::min(speed / spacing_, 0.5F / simulation.dt());
    member.lag = length(offset);
    // One who is in front makes way and lets its leader come up, for in a door it could not get by.
    const Place leader = agents.place(party.leader);
    const Vec2 way = unit(party.intent);
    const Vec2 ahead = world.offset(leader.at, here.at);
    if (dot(ahead, way) > radius && world.clear(leader, here, 0)) {
      turn.route.stop();
      member.lag = 0;
      const float touch = radius + agents.radius[party.leader];
      const float aside = cross(way, ahead);
      if (std::abs(aside) > touch || dot(ahead, way) > 2 * touch) return {};
      return unit(way + left_of(way) * std::copysign(0.5F, aside)) * speed;
    }
    const std::optional<Place> end = world.walk(here, here.at + offset, radius * kSlimBody);
    if (end && end->surface == place.surface) {
      turn.route.stop();
      return capped(party.intent + offset * rate, speed);
    }
    if (!turn.route.has_goal() || distance(turn.route.goal.at, place.at) > 2 * spacing_ ||
        turn.route.state == Route::State::direct) {
      turn.route.go_to(place);
    }
    const Vec2 velocity = simulation.along_route(turn);
    // Behind a wall or on another storey, it is farther than it seems.
    if (const Route& route = turn.route; route.state == Route::State::by_roadmap) {
      const auto cost = turn.navigator.roadmap().oracle().distance(route.next, route.last);
      member.lag = distance(here.at, route.aim) +
                   static_cast<float>(cost.value_or(0)) / Roadmap::kCostPerUnit;
    }
    return velocity;
  }

  void after_step(Simulation& simulation) override {
    Agents& agents = simulation.agents();
    for (Party& party : parties_) {
      // Of several groups that have slowed it, the first knows its own speed.
      float& speed = agents.speed[party.leader];
      if (agents.group[party.leader] == party.group) speed = std::max(speed, party.speed);
      // Rows swing round like a trailer, and not at each of the leader's sidesteps.
      const Vec2 at = agents.position[party.leader];
      party.way = unit(simulation.world().offset(party.tail, at) + party.way * (tow_ / 100));
      party.tail = at - party.way * tow_;
    }
    share_fates(simulation);
    for (const AgentId id : simulation.group(group_).members) {
      const Member& member = members_[id];
      if (member.party == kNoParty || !agents.present(id) || agents.led[id] != 0 ||
          agents.route[id].unreachable()) {
        continue;
      }
      parties_[member.party].lag = std::max(parties_[member.party].lag, member.lag);
      total_lag_ += member.lag;
      ++lags_;
    }
  }

  void agent_joined(Simulation& simulation, AgentId /*id*/) override {
    throw std::invalid_argument(
        concat("the group ", quote(simulation.group(group_).plan.name),
               " can take no more agents: it was shared out among its leaders at the start"));
  }

  // The members of a removed leader leave for good, since its id may go to a stranger.
  void agent_removed(Simulation& simulation, AgentId id) override {
    for (const AgentId member : simulation.group(group_).members) {
      std::size_t& party = members_[member].party;
      if (party == kNoParty || (member != id && parties_[party].leader != id)) continue;
      party = kNoParty;
      if (simulation.agents().present(member)) simulation.set_presence(member, Presence::gone);
    }
  }

  void report(const Simulation& /*simulation*/, Report& report) const override {
    report.set("lag", total_lag_ / static_cast<double>(lags_));
  }

 private:
  static constexpr std::size_t kNoParty = ~std::size_t{0};

  struct Party {
    AgentId leader;
    Vec2 way;
    Vec2 tail{};
    Vec2 intent{};      // the leader's last decision
    float lag = 0;      // of the farthest member
    float speed = 0;    // the leader's, before it was slowed
    GroupId group = 0;  // the leader's, when it had that speed
  };

  struct Member {
    std::size_t party = kNoParty;
    Vec2 offset{};  // from its leader, who faces along +x
    float lag = 0;
  };

  // Walls press the rows together.
  Place place_of(const Simulation& simulation, AgentId id) const {
    const Agents& agents = simulation.agents();
    const Party& party = parties_[members_[id].party];
    const Place leader = agents.place(party.leader);
    const float radius = std::min(agents.radius[id], agents.radius[party.leader]) * kSlimBody;
    const Vec2 offset = members_[id].offset;
    const World& world = simulation.world();
    const Place row = world.advance(leader, leader.at + party.way * offset.x, radius);
    return world.advance(row, row.at + left_of(party.way) * offset.y, radius);
  }

  // Members leave and are caught with their leader, and enter after it as soon as they have room.
  void share_fates(Simulation& simulation) {
    const Agents& agents = simulation.agents();
    bool refreshed = false;
    entered_.clear();
    for (const AgentId id : simulation.group(group_).members) {
      if (members_[id].party == kNoParty) continue;
      const Presence fate = agents.presence[parties_[members_[id].party].leader];
      if (fate == Presence::present && !agents.present(id)) {
        if (!std::exchange(refreshed, true)) simulation.refresh_neighbours();
        enter(simulation, id);
      } else if (fate != agents.presence[id] && agents.present(id)) {
        simulation.set_presence(id, fate);
      }
    }
  }

  void enter(Simulation& simulation, AgentId id) {
    Agents& agents = simulation.agents();
    const World& world = simulation.world();
    const Place place = place_of(simulation, id);
    const Place near = world.advance(place, place.at + random_in_disc(agents.random[id], spacing_),
                                     agents.radius[id] * kSlimBody);
    if (!world.fits(near, agents.radius[id])) return;
    const auto touches = [&](AgentId other) {
      return length(world.offset(near.at, agents.position[other])) <
                 agents.radius[id] + agents.radius[other] &&
             agents.level_with(id, near.surface, world.height_at(near), other);
    };
    if (std::ranges::any_of(entered_, touches) ||
        simulation.neighbours().any_along(near.at, near.at,
                                          agents.radius[id] + simulation.largest_radius(),
                                          [&](AgentId other, Vec2) { return touches(other); })) {
      return;
    }
    entered_.push_back(id);
    simulation.put(id, near);
    simulation.set_presence(id, Presence::present);
    members_[id].lag = 0;
  }

  GroupId group_;
  float spacing_;
  float tow_ = 0;
  std::vector<Party> parties_;
  std::vector<Member> members_;   // by id
  std::vector<AgentId> entered_;  // in this step, so not yet among the neighbours
  double total_lag_ = 0;
  std::uint64_t lags_ = 0;
};

}  // namespace

BehaviourRegistry::Entry accompany_behaviour() {
  return {
      "accompany",
      "shares itself out among the agents of another group, and each party acts as one agent",
      {Parameter::value("leaders", "an earlier group, which may itself accompany one", "NAME",
                        &Setting::text, true),
       Parameter::real("spacing", "from one member to the next", 0.7, 1e-3, 1e5).scaled(kLength)},
      [](const GroupContext& context, const Arguments& arguments) {
        return std::make_unique<Accompany>(context, arguments);
      },
      {{"lag", "the mean distance of members from their places"}}};
}

}  // namespace chase::agents
