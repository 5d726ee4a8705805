#include "agents/shepherding/animals.h"

#include <array>

#include "agents/flocking/boid_rules.h"
#include "agents/roadmap/line_tests.h"
#include "agents/world/shapes_file.h"

namespace chase::agents {
namespace {

// Factors on the parameters.
struct Temper {
  float cohesion;
  float timidity;
};

Temper temper_of(const Arguments& arguments) {
  const std::string& animal = arguments.choice("animal");
  return {.cohesion = animal == "sheep" ? 1 : 0.4F, .timidity = animal == "cow" ? 0.6F : 1};
}

// A boid that wants to stand still, knows no roadmap, and flees from all that do not graze.
class Animals final : public Behaviour {
 public:
  Animals(const GroupContext& context, const Arguments& arguments)
      : rules_(BoidRules::read(arguments)),
        flight_(flight_distance(context.simulation.group(context.group).plan)),
        fear_(arguments.real("fear") * temper_of(arguments).timidity),
        restlessness_(arguments.real("restlessness")),
        appetite_(arguments.real("appetite")),
        wanders_(context.simulation.group(context.group).members.size()),
        frights_(wanders_.size()),
        last_frights_(wanders_.size()) {
    rules_.cohesion *= temper_of(arguments).cohesion;
    if (const Setting* lure = arguments.given("lure")) lure_ = read_point(*lure);
  }

  void before_step(Simulation& simulation) override {
    last_frights_ = frights_;
    threats_.clear();
    for (const Group& group : simulation.groups()) {
      if (grazes(group.plan)) continue;
      for (const AgentId id : group.members) {
        if (simulation.agents().present(id)) threats_.push_back(id);
      }
    }
  }

  bool has_inertia() const override { return true; }

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    // A whim lasts about as long as a run of this many radii would.
    constexpr float kWhim = 10;
    const Agents& agents = simulation.agents();
    Vec2& wander = wanders_[turn.rank];
    if (turn.random.chance(agents.speed[turn.id] * simulation.dt() /
                           (kWhim * agents.radius[turn.id]))) {
      wander = random_direction(turn.random) * restlessness_;
    }
    Vec2 fright = from_threats(simulation, turn.id);
    if (fright == Vec2{}) fright = from_frightened_mates(simulation, turn.id);
    frights_[turn.rank] = length(fright);
    fright = toward_an_opening(simulation, turn.id, fright);
    const Vec2 hunger = lure_ ? unit(*lure_ - agents.position[turn.id]) * appetite_ : Vec2{};
    return rules_.steer(simulation, turn.id, {}, fright, fright + wander + hunger);
  }

  void agent_joined(Simulation& simulation, AgentId id) override {
    renew_entries(simulation.agents().rank[id], wanders_, frights_);
  }

 private:
  Vec2 from_threats(const Simulation& simulation, AgentId id) const {
    const Agents& agents = simulation.agents();
    Vec2 push;
    for (const AgentId threat : threats_) {
      const Vec2 away = simulation.world().offset(agents.position[threat], agents.position[id]);
      if (length_squared(away) < square(flight_) &&
          simulation.world().clear(agents.place(id), agents.place(threat), 0)) {
        push += unit(away) * (fear_ * (1 - length(away) / flight_));
      }
    }
    return push;
  }

  // Alarm spreads, or those that are round a corner from the threat would block the way.
  Vec2 from_frightened_mates(const Simulation& simulation, AgentId id) const {
    constexpr float kPassedOn = 0.9F;
    constexpr float kFaintest = 0.05F;
    constexpr float kSpacings = 1.5F;
    const Agents& agents = simulation.agents();
    Vec2 push;
    float strongest = kFaintest * fear_;
    simulation.neighbours().for_each_near(
        agents.position[id], kSpacings * rules_.spacing, [&](const Neighbour& other) {
          if (other.id == id || agents.group[other.id] != agents.group[id]) return;
          const float fright = kPassedOn * last_frights_[agents.rank[other.id]];
          if (fright <= strongest ||
              !simulation.world().clear(agents.place(id), agents.place(other.id), 0))
            return;
          strongest = fright;
          push = unit(other.offset) * -fright;
        });
    return push;
  }

  // It does not run at a wall. It makes for a gap that it sees ahead, or else runs along the wall.
  Vec2 toward_an_opening(const Simulation& simulation, AgentId id, Vec2 fright) const {
    struct Look {
      float range;   // in wall ranges
      int bearings;  // to each side
    };
    constexpr std::array<Look, 2> kLooks{{{2, 8}, {0.5F, 12}}};
    constexpr float kApart = kPi / 24;
    if (fright == Vec2{}) return fright;
    const Agents& agents = simulation.agents();
    const float side = cross(fright, agents.velocity[id]) < 0 ? -1 : 1;
    for (const auto& [range, bearings] : kLooks) {
      // Straight ahead, and then by turns to either side.
      for (int i = 0; i <= 2 * bearings; ++i) {
        const int bearing = i % 2 == 0 ? -i / 2 : (i + 1) / 2;
        const Vec2 way = rotated(fright, direction(side * kApart * static_cast<float>(bearing)));
        const Vec2 end = agents.position[id] + unit(way) * (range * rules_.wall_range);
        if (simulation.world().walk(agents.place(id), end, agents.radius[id] * kSlimBody))
          return way;
      }
    }
    return fright;
  }

  BoidRules rules_;
  float flight_;
  float fear_;
  float restlessness_;
  float appetite_;
  std::optional<Vec2> lure_;
  std::vector<Vec2> wanders_;
  std::vector<float> frights_;
  std::vector<float> last_frights_;  // as the step began
  std::vector<AgentId> threats_;
};

}  // namespace

bool grazes(const GroupPlan& group) { return group.behaviour.entry.name == "graze"; }

float flight_distance(const GroupPlan& animals) {
  const Arguments& arguments = animals.behaviour.arguments;
  return arguments.real("flight") * temper_of(arguments).timidity;
}

BehaviourRegistry::Entry graze_behaviour() {
  constexpr BoidRules kGrazing{.neighbourhood = 5,
                               .spacing = 1.6F,
                               .separation = 6,
                               .alignment = 1,
                               .cohesion = 0.4F,
                               .wall_range = 3,
                               .wall_avoidance = 6,
                               .attraction = 0.5F};
  return {
      "graze", "animals that keep together, and flee from all that do not graze",
      kGrazing.parameters(
          {Parameter::choice("animal", "ducks and cows part easily, and cows are bold",
                             {"sheep", "duck", "cow"}),
           Parameter::real("flight", "it flees from a threat within this", 8, 0.01, 1e6)
               .scaled(kLength, kSheep),
           Parameter::real("fear", "the push of a threat at no distance", 5, 0, 1e6)
               .scaled(kAcceleration, kSheep),
           Parameter::real("restlessness", "a push at random, drawn anew now and then", 0.4, 0, 1e6)
               .scaled(kAcceleration, kSheep),
           Parameter::value("lure", "a point that draws it", "[X, Y]", read_point, false),
           Parameter::real("appetite", "the pull of the lure", 0.3, 0, 1e6)
               .scaled(kAcceleration, kSheep)},
          kSheep),
      [](const GroupContext& context, const Arguments& arguments) {
        return std::make_unique<Animals>(context, arguments);
      }};
}

}  // namespace chase::agents
