// Rodriguez, Denny, Burgos, Mahadevan, Manavi, Murray, Kodochygov, Zourntos and Amato, "Toward
// Realistic Pursuit-Evasion Using a Roadmap-Based Approach": Algorithm 2 and its enhancements.
#include <array>
#include <utility>

#include "agents/pursuit/sides.h"
#include "agents/pursuit/tactics.h"
#include "agents/simulation/queries.h"
#include "agents/simulation/sketch.h"

namespace chase::agents {
namespace {

constexpr std::size_t kNodesToChooseFrom = 64;
constexpr std::size_t kNodesOfAVisit = 16;

// A slot lies at this share of a pursuer's range, so that it closes in as it spreads out.
constexpr float kSlotShare = 0.5F;

// A plan stands until its end is off by this share of the range, if that is less than
// `replan_distance`.
constexpr float kReplanShare = 0.05F;

class Pursue final : public Behaviour {
 public:
  Pursue(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        targets_(Side::targets_of(context.simulation.scene(), group_)),
        heads_off_(arguments.flag("heading")),
        flanks_(arguments.flag("flank")),
        sends_(arguments.flag("send_target")),
        follows_(arguments.flag("follow")),
        at_random_(arguments.choice("search") == "random"),
        horizon_(arguments.real("horizon")),
        arc_(radians(arguments.real("flank_arc"))),
        message_range_(arguments.real("message_range")),
        spacing_(arguments.real("follow_distance")),
        replan_(arguments.real("replan_distance")),
        memory_(steps_in(context.simulation, arguments.real("memory"))),
        searching_(context.simulation.state_named("searching")),
        following_(context.simulation.state_named("following")),
        chasing_(context.simulation.state_named("chasing")),
        beliefs_(context.simulation.agents().size()),
        visits_(context.simulation.roadmap_of(group_).node_count()),
        scratch_(context.simulation.workers()) {}

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    Beliefs& beliefs = beliefs_[turn.id];
    choose_target(simulation, turn, beliefs);
    if (beliefs.target.id != kNoAgent) {
      chase(simulation, turn, beliefs);
    } else if (is_called(simulation, turn)) {
      follow_leader(simulation, turn);
    } else {
      search(simulation, turn, beliefs);
    }
    return simulation.follow(turn);
  }

  void after_step(Simulation& simulation) override {
    const Group& group = simulation.group(group_);
    for (const AgentId id : group.members) {
      if (const auto place = std::exchange(beliefs_[id].visited, std::nullopt)) {
        count_visit(simulation.roadmap_of(group_), *place);
      }
    }
    if (sends_) post_messages(simulation);
    if (follows_) post_call(simulation);
    if (flanks_ && simulation.steps() % group.steering.interval == 0) deal_slots(simulation);
  }

  void world_changed(Simulation& simulation) override {
    visits_.resize(simulation.roadmap_of(group_).node_count());
  }

  void agent_joined(Simulation& /*simulation*/, AgentId id) override {
    renew_entries(id, beliefs_);
  }
  void agent_removed(Simulation& /*simulation*/, AgentId id) override {
    renew_entries(id, beliefs_);
  }

  void report(const Simulation& simulation, Report& report) const override {
    const std::vector<AgentId> team = present_members(simulation, group_);
    report.set("team_size", static_cast<double>(team.size()));
    if (team.empty()) return;
    const auto chased = [&](AgentId id) { return beliefs_[id].steps_chasing; };
    const auto [least, most] = std::ranges::minmax(team, {}, chased);
    report.set("least_steps_chasing", chased(least));
    report.set("most_steps_chasing", chased(most));
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    const Agents& agents = simulation.agents();
    for (const AgentId id : simulation.group(group_).members) {
      if (beliefs_[id].target.id == kNoAgent) continue;
      sketch.mark("aims", Sketch::Kind::segments,
                  std::array{agents.position[id], agents.route[id].goal.at}, 0, agents.z[id],
                  group_);
    }
  }

 private:
  struct Beliefs {
    Sighting target{};  // the one that it is after
    Sighting seen{};    // the nearest in its own sight
    std::uint32_t forgets_at = 0;
    std::uint32_t gives_up_at = 0;  // the place that it searches
    std::uint32_t steps_chasing = 0;
    Vec2 slot{};  // zero if it has none
    std::optional<Place> visited{};
  };

  // A leader's request to search with it.
  struct Call {
    AgentId id = kNoAgent;
    Place place{};
    Vec2 facing{};
  };

  void choose_target(const Simulation& simulation, const Turn& turn, Beliefs& beliefs) {
    const Agents& agents = simulation.agents();
    beliefs.seen = {};
    spot(simulation, turn.id, targets_, {&beliefs.seen, 1}, scratch_[turn.worker]);
    Sighting nearest = beliefs.seen;
    const Vec2 at = agents.position[turn.id];
    if (!messages_.empty()) {
      senders_.for_each_near(at, message_range_, [&](const Neighbour& sender) {
        const Sighting& told = messages_[sender.id];
        if (told.id == beliefs.seen.id || !targets_.has(agents, told.id)) return;
        if (nearest.id == kNoAgent ||
            distance(told.place.at, at) < distance(nearest.place.at, at)) {
          nearest = told;
        }
      });
    }
    if (nearest.id != kNoAgent) {
      if (nearest.id != beliefs.target.id) beliefs.slot = {};
      beliefs.target = nearest;
      beliefs.forgets_at = simulation.steps() + memory_;
    } else if (beliefs.target.id != kNoAgent && (simulation.steps() >= beliefs.forgets_at ||
                                                 !targets_.has(agents, beliefs.target.id))) {
      beliefs.target = {};
      beliefs.slot = {};
    }
  }

  void chase(const Simulation& simulation, Turn& turn, Beliefs& beliefs) const {
    const Agents& agents = simulation.agents();
    const Sighting& target = beliefs.target;
    const Vec2 offset = target.place.at - agents.position[turn.id];
    Vec2 shift = beliefs.slot * (kSlotShare * length(offset));
    if (heads_off_) {
      shift +=
          target.velocity * lead_time(offset, target.velocity, agents.speed[turn.id], horizon_);
    }
    const float radius = agents.radius[target.id] * (1 - 2 * World::kSkin);
    const Place aim =
        shift == Vec2{} ? target.place
                        : simulation.world().advance(target.place, target.place.at + shift, radius);
    const float tolerance = std::min(replan_, kReplanShare * length(offset));
    if (turn.state != chasing_ || aim.surface != turn.route.goal.surface ||
        distance(aim.at, turn.route.goal.at) > tolerance) {
      turn.route.go_to(aim);
    }
    // It keeps its eyes on the target, wherever it runs.
    turn.gaze = offset;
    turn.state = chasing_;
    ++beliefs.steps_chasing;
  }

  bool is_called(const Simulation& simulation, const Turn& turn) const {
    return call_.id != kNoAgent && call_.id != turn.id &&
           distance(call_.place.at, simulation.agents().position[turn.id]) < message_range_;
  }

  // Followers keep a wedge behind the leader, on alternate sides.
  void follow_leader(const Simulation& simulation, Turn& turn) const {
    const std::uint32_t row = (turn.rank + 1) / 2;
    const Vec2 post =
        unit({-1, turn.rank % 2 == 0 ? 1.0F : -1.0F}) * (static_cast<float>(row) * spacing_);
    const float radius = simulation.agents().radius[turn.id] * (1 - 2 * World::kSkin);
    const Place aim = simulation.world().advance(
        call_.place, call_.place.at + rotated(post, call_.facing), radius);
    if (turn.state != following_ || distance(aim.at, turn.route.goal.at) > replan_) {
      turn.route.go_to(aim);
    }
    turn.gaze = {};
    turn.state = following_;
  }

  void search(const Simulation& simulation, Turn& turn, Beliefs& beliefs) const {
    const Agents& agents = simulation.agents();
    const Place here = agents.place(turn.id);
    const bool arrived = distance(here.at, turn.route.goal.at) < 3 * agents.radius[turn.id] &&
                         here.surface == turn.route.goal.surface;
    if (turn.state == searching_ && !arrived && !turn.route.unreachable() &&
        simulation.steps() < beliefs.gives_up_at) {
      return;
    }
    const Roadmap& roadmap = simulation.roadmap_of(group_);
    const Place goal =
        at_random_ ? roadmap.world().random_place(roadmap.clearance(), turn.random).value_or(here)
                   : roadmap.place(least_visited(roadmap, here, turn.random));
    turn.route.go_to(goal);
    // Somebody may be standing there.
    const float patience = 2 * length(roadmap.world().bounds().size()) / agents.speed[turn.id];
    beliefs.gives_up_at = simulation.steps() + steps_in(simulation, patience);
    beliefs.visited = goal;
    turn.gaze = {};
    turn.state = searching_;
  }

  NodeId least_visited(const Roadmap& roadmap, Place here, Random& random) const {
    std::array<NodeId, kNodesToChooseFrom> room;
    const std::span<const NodeId> nodes = roadmap.nearest(here, room);
    NodeId best = nodes.front();
    std::uint64_t ties = 0;
    for (const NodeId node : nodes) {
      if (visits_[node] > visits_[best]) continue;
      ties = visits_[node] < visits_[best] ? 1 : ties + 1;
      if (random.below(ties) == 0) best = node;
    }
    return best;
  }

  // It counts when it is chosen, so that no team-mate chooses it too.
  void count_visit(const Roadmap& roadmap, Place place) {
    std::array<NodeId, kNodesOfAVisit> room;
    const std::size_t count = std::clamp<std::size_t>(roadmap.node_count() / 8, 1, room.size());
    for (const NodeId node : roadmap.nearest(place, {room.data(), count})) ++visits_[node];
  }

  // Only what a pursuer saw itself is sent, so no rumour outlives the sighting.
  void post_messages(const Simulation& simulation) {
    messages_.clear();
    sent_from_.clear();
    for (const AgentId id : simulation.group(group_).members) {
      if (beliefs_[id].seen.id == kNoAgent) continue;
      messages_.push_back(beliefs_[id].seen);
      sent_from_.push_back(simulation.agents().position[id]);
    }
    senders_.rebuild(sent_from_, {}, simulation.world());
  }

  void post_call(const Simulation& simulation) {
    const std::vector<AgentId> team = present_members(simulation, group_);
    call_ = {};
    if (team.empty() || beliefs_[team.front()].target.id != kNoAgent) return;
    const Agents& agents = simulation.agents();
    call_ = {team.front(), agents.place(team.front()), agents.facing[team.front()]};
  }

  void deal_slots(const Simulation& simulation) {
    const auto target_of = [&](AgentId id) { return beliefs_[id].target.id; };
    pack_ = simulation.group(group_).members;
    std::ranges::sort(pack_, {}, [&](AgentId id) { return std::pair(target_of(id), id); });
    for (auto first = pack_.begin(); first != pack_.end() && target_of(*first) != kNoAgent;) {
      const auto last =
          std::ranges::upper_bound(first, pack_.end(), target_of(*first), {}, target_of);
      deal_slots(simulation.agents(), {first, last});
      first = last;
    }
  }

  // Among those that are after one target. One that is alone has nobody to flank with.
  void deal_slots(const Agents& agents, std::span<const AgentId> pack) {
    beliefs_[pack.front()].slot = {};
    if (pack.size() < 2) return;
    const auto freshest =
        std::ranges::max(pack, {}, [&](AgentId id) { return beliefs_[id].forgets_at; });
    const Sighting& target = beliefs_[freshest].target;
    std::vector<Vec2> offsets;
    Vec2 toward_pack;
    for (const AgentId id : pack) {
      toward_pack += unit(offsets.emplace_back(agents.position[id] - target.place.at));
    }
    const Vec2 behind = unit(target.velocity != Vec2{} ? -target.velocity : toward_pack);
    const std::vector<Vec2> slots = flank_slots(offsets, behind, arc_);
    for (std::size_t i = 0; i < pack.size(); ++i) beliefs_[pack[i]].slot = slots[i];
  }

  GroupId group_;
  Side targets_;
  bool heads_off_;
  bool flanks_;
  bool sends_;
  bool follows_;
  bool at_random_;
  float horizon_;
  float arc_;
  float message_range_;
  float spacing_;
  float replan_;
  std::uint32_t memory_;
  std::uint8_t searching_;
  std::uint8_t following_;
  std::uint8_t chasing_;
  std::vector<Beliefs> beliefs_;  // by id, since evaders may join
  std::vector<std::uint32_t> visits_;
  std::vector<Scratch<Neighbour>> scratch_;
  std::vector<Sighting> messages_;
  std::vector<Vec2> sent_from_;
  NeighbourGrid senders_;
  Call call_;
  std::vector<AgentId> pack_;
};

}  // namespace

BehaviourRegistry::Entry pursue_behaviour() {
  constexpr Physique kPursuer{.radius = 1, .speed = 4};
  return {kPursue,
          "searches, and chases the nearest evader that it knows of",
          {group_names_parameter("targets", "the groups that it hunts; without it, all that evade"),
           Parameter::flag("heading", "go to intercept the target", false),
           Parameter::flag("flank", "spread out behind the target", false),
           Parameter::flag("send_target", "tell the team where the target is", false),
           Parameter::flag("follow", "search together, behind the first of the group", false),
           Parameter::choice("search", "where to look", {"least-visited", "random"}),
           Parameter::real("horizon", "the longest time to look ahead, when heading", 3, 0, 1e5)
               .scaled(kTime, kPursuer),
           Parameter::real("flank_arc", "degrees that the slots span", 180, 0, 360),
           Parameter::real("message_range", "how far messages carry", 100, 0, 1e6)
               .scaled(kLength, kPursuer),
           Parameter::real("follow_distance", "between rows of followers", 5, 0.01, 1e5)
               .scaled(kLength, kPursuer),
           Parameter::real("replan_distance",
                           "plan again when the aim is this far from the plan's end", 2, 0, 1e5)
               .scaled(kLength, kPursuer),
           Parameter::real("memory", "how long a lost target is still chased", 2, 0, 1e5)
               .scaled(kTime, kPursuer)},
          [](const GroupContext& context, const Arguments& arguments) {
            return std::make_unique<Pursue>(context, arguments);
          },
          {{"team_size", "with the evaders that have joined"},
           {"least_steps_chasing", "of any one pursuer"},
           {"most_steps_chasing", "likewise"}}};
}

}  // namespace chase::agents
