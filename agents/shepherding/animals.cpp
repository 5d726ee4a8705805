#include "agents/shepherding/animals.h"

#include "agents/flocking/boid_rules.h"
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
        wanders_(context.simulation.group(context.group).members.size()) {
    rules_.cohesion *= temper_of(arguments).cohesion;
    if (const Setting* lure = arguments.given("lure")) lure_ = read_point(*lure);
  }

  void before_step(Simulation& simulation) override {
    threats_.clear();
    for (const Group& group : simulation.groups()) {
      if (grazes(group.plan)) continue;
      for (const AgentId id : group.members) {
        if (simulation.agents().present(id)) threats_.push_back(id);
      }
    }
  }

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    constexpr float kWandersPerSecond = 0.5F;
    Vec2& wander = wanders_[turn.rank];
    if (turn.random.chance(kWandersPerSecond * simulation.dt())) {
      wander = random_direction(turn.random) * restlessness_;
    }
    const Vec2 fright = from_threats(simulation, turn.id);
    const Vec2 hunger =
        lure_ ? unit(*lure_ - simulation.agents().position[turn.id]) * appetite_ : Vec2{};
    return rules_.steer(simulation, turn.id, {}, fright + wander + hunger);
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

  BoidRules rules_;
  float flight_;
  float fear_;
  float restlessness_;
  float appetite_;
  std::optional<Vec2> lure_;
  std::vector<Vec2> wanders_;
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
           Parameter::real("flight", "it flees from a threat within this", 8, 0.01, 1e4),
           Parameter::real("fear", "the push of a threat at no distance", 5, 0, 1e4),
           Parameter::real("restlessness", "a push at random, drawn about every 2 s", 0.4, 0, 1e4),
           Parameter::value("lure", "a point that draws it", "[X, Y]", read_point, false),
           Parameter::real("appetite", "the pull of the lure", 0.3, 0, 1e4)}),
      [](const GroupContext& context, const Arguments& arguments) {
        return std::make_unique<Animals>(context, arguments);
      }};
}

}  // namespace chase::agents
