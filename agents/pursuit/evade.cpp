// Rodriguez and others, "Toward Realistic Pursuit-Evasion Using a Roadmap-Based Approach":
// Algorithm 3.
#include <array>

#include "agents/pursuit/hiding.h"
#include "agents/pursuit/referee.h"
#include "agents/simulation/queries.h"
#include "agents/simulation/sketch.h"

namespace chase::agents {
namespace {

constexpr std::size_t kMostThreats = 8;

// How fast one with a narrow view turns to look round, in radians for each unit of time.
constexpr float kLookingRate = kPi / 2;

class Evade final : public Behaviour {
 public:
  Evade(const GroupContext& context, const Arguments& arguments)
      : group_(context.group),
        hunters_(Side::hunters_of(context.simulation.scene(), group_)),
        referee_(context, arguments, hunters_),
        weights_{arguments.real("alpha"),   arguments.real("beta"),
                 arguments.real("gamma"),   arguments.real("delta"),
                 arguments.real("epsilon"), arguments.real("boundary_range")},
        range_(arguments.at("hiding_range") > 0 ? arguments.real("hiding_range")
                                                : arguments.real("sight")),
        caution_(arguments.real("caution")),
        foresight_(arguments.real("foresight")),
        samples_(arguments.whole("samples")),
        gain_(1 + arguments.real("improvement") / 100),
        flee_interval_(steps_in(context.simulation, arguments.real("flee_interval"))),
        hide_interval_(steps_in(context.simulation, arguments.real("hide_interval"))),
        memory_(steps_in(context.simulation, arguments.real("memory"))),
        hiding_(context.simulation.state_named("hiding")),
        fleeing_(context.simulation.state_named("fleeing")),
        beliefs_(context.simulation.agents().size()),
        neighbours_(context.simulation.workers()),
        places_(context.simulation.workers()) {
    for (GroupId id = 0; const Group& group : context.simulation.groups()) {
      if (hunters_.has_group(id++)) hunter_height_ = std::max(hunter_height_, group.plan.height);
    }
    if (hunter_height_ == 0) hunter_height_ = arguments.real("height");
  }

  Vec2 decide(const Simulation& simulation, Turn& turn) override {
    Beliefs& beliefs = beliefs_[turn.id];
    look_out(simulation, turn, beliefs);
    const std::uint8_t state = beliefs.threat_count > 0 ? fleeing_ : hiding_;
    if (turn.route.unreachable()) turn.route.stop();
    // One that has shaken off its pursuers runs on to the place that it chose, or it would often
    // turn straight back into their sight.
    if (state != turn.state && simulation.steps() > 0) {
      beliefs.thinks_at = simulation.steps() + (state == fleeing_ ? 0 : hide_interval_);
    }
    if (simulation.steps() >= beliefs.thinks_at) {
      choose_place(simulation, turn, {beliefs.threats.data(), beliefs.threat_count});
      beliefs.thinks_at =
          simulation.steps() + (state == fleeing_ ? flee_interval_ : hide_interval_);
    }
    turn.state = state;
    const Vec2 velocity = simulation.follow(turn);
    const bool looks_round = length(velocity) <= simulation.agents().speed[turn.id] / 1000 &&
                             simulation.group(group_).plan.view_angle < radians(360);
    turn.gaze = looks_round ? rotated(simulation.agents().facing[turn.id],
                                      direction(kLookingRate * simulation.dt()))
                            : Vec2{};
    return velocity;
  }

  void after_step(Simulation& simulation) override { referee_.judge(simulation); }

  void agent_joined(Simulation& simulation, AgentId id) override {
    renew_entries(id, beliefs_);
    referee_.add(id);
    simulation.agents().state[id] = hiding_;  // so that it chooses a place at once
  }

  void agent_removed(Simulation& /*simulation*/, AgentId id) override { referee_.remove(id); }

  Status status(const Simulation& /*simulation*/) const override {
    return referee_.all_caught() ? Status::done : Status::busy;
  }

  void report(const Simulation& /*simulation*/, Report& report) const override {
    referee_.report(report);
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    const Agents& agents = simulation.agents();
    for (const AgentId id : simulation.group(group_).members) {
      const Route& route = agents.route[id];
      if (!agents.present(id) || !route.has_goal()) continue;
      sketch.mark("hiding places", Sketch::Kind::rings, {&route.goal.at, 1}, agents.radius[id],
                  simulation.world().height_at(route.goal), group_);
    }
  }

 private:
  struct Beliefs {
    std::array<Sighting, kMostThreats> threats{};
    std::size_t threat_count = 0;
    std::uint32_t forgets_at = 0;
    std::uint32_t thinks_at = 0;
  };

  void look_out(const Simulation& simulation, const Turn& turn, Beliefs& beliefs) {
    const std::size_t count =
        spot(simulation, turn.id, hunters_, beliefs.threats, neighbours_[turn.worker]);
    if (count > 0) beliefs.forgets_at = simulation.steps() + memory_;
    if (count > 0 || simulation.steps() >= beliefs.forgets_at) beliefs.threat_count = count;
  }

  // The place that it has now comes first, and the others must beat it by the gain.
  void choose_place(const Simulation& simulation, Turn& turn, std::span<const Sighting> threats) {
    std::vector<Place>& places = places_[turn.worker];
    places.assign(1, turn.route.has_goal() ? turn.route.goal : simulation.agents().place(turn.id));
    sample_places(simulation, turn, places);
    const auto score = [&](std::size_t i) {
      turn.budget.count_expansions(1);
      const std::optional<Vec2> via = first_aim(simulation, turn, places[i]);
      if (!via) return -1.0F;
      if (threats.empty()) return seclusion(simulation, turn.id, places, i, hunter_height_);
      const Vec2 bearing = unit(*via - simulation.agents().position[turn.id]);
      const float risk = exposure(simulation, turn.id, {*via, places[i].at}, threats,
                                  referee_.capture_distance(), foresight_);
      return flight_score(simulation, turn.id, places[i], bearing, threats, weights_) *
             (1 - caution_ * risk);
    };
    std::size_t best = 0;
    float to_beat = std::max(score(0), 0.0F) * gain_;
    for (std::size_t i = 1; i < places.size() && !turn.budget.spent(); ++i) {
      const float value = score(i);
      if (value <= to_beat) continue;
      best = i;
      to_beat = value;
    }
    if (best > 0) turn.route.go_to(places[best]);
  }

  void sample_places(const Simulation& simulation, Turn& turn, std::vector<Place>& places) const {
    constexpr std::uint32_t kTriesEach = 8;
    const World& world = simulation.world();
    const Agents& agents = simulation.agents();
    for (std::uint32_t tries = 0; places.size() <= samples_ && tries < kTriesEach * samples_;
         ++tries) {
      const Vec2 point = agents.position[turn.id] + random_in_disc(turn.random, range_);
      if (!world.bounds().contains(point)) continue;
      const float rise = world.has_storeys() ? uniform(turn.random, -range_, range_) : 0;
      const std::optional<Place> place = world.locate(point, agents.z[turn.id] + rise);
      if (place && world.walls(place->surface).clear(point, point, agents.radius[turn.id])) {
        places.push_back(*place);
      }
    }
  }

  // Where the way to a place leads first; none if there is no way.
  std::optional<Vec2> first_aim(const Simulation& simulation, Turn& turn, Place place) const {
    const Place here = simulation.agents().place(turn.id);
    const float radius = simulation.agents().radius[turn.id];
    if (place.surface == here.surface && distance(place.at, here.at) < radius) return here.at;
    Route route;
    route.go_to(place);
    const Vec2 aim =
        turn.navigator.aim(route, here, radius, simulation.group(group_).steering, turn.budget);
    return route.unreachable() ? std::nullopt : std::optional(aim);
  }

  GroupId group_;
  Side hunters_;
  Referee referee_;
  HidingWeights weights_;
  float range_;
  float caution_;
  float foresight_;
  std::uint32_t samples_;
  float gain_;
  std::uint32_t flee_interval_;
  std::uint32_t hide_interval_;
  std::uint32_t memory_;
  std::uint8_t hiding_;
  std::uint8_t fleeing_;
  float hunter_height_ = 0;
  std::vector<Beliefs> beliefs_;  // by id, since ranks change when one joins its captor
  std::vector<Scratch<Neighbour>> neighbours_;
  std::vector<Scratch<Place>> places_;
};

}  // namespace

BehaviourRegistry::Entry evade_behaviour() {
  constexpr Physique kEvader{.radius = 1, .speed = 6};
  return {
      kEvade,
      "hides, and flees from the pursuers that it sees",
      {Parameter::real("alpha", "weight of the distance from pursuers", 1, 0, 1000),
       Parameter::real("beta", "weight of the direction away from them", 1, 0, 1000),
       Parameter::real("gamma", "weight of the distance from the boundary", 0.5, 0, 1000),
       Parameter::real("delta", "weight of cover by surfaces and walls", 0.5, 0, 1000),
       Parameter::real("epsilon", "weight of cover by other agents", 0.5, 0, 1000),
       Parameter::real("caution",
                       "the share of its score that a place loses if the way can be cut at once",
                       0.5, 0, 1),
       Parameter::real("foresight", "a way that can be cut only later than this is safe", 2, 0, 1e5)
           .scaled(kTime, kEvader),
       Parameter::real("boundary_range", "farther from the boundary is no better", 10, 0.01, 1e5)
           .scaled(kLength, kEvader),
       Parameter::real("hiding_range", "how far hiding places are sought; 0 is as far as it sees",
                       0, 0, 1e5),
       {"samples", "hiding places tried at a time", 10, 1, 1000},
       Parameter::real("improvement", "the percentage by which a new place must be better", 10, 0,
                       1e4),
       Parameter::real("flee_interval", "time between choices, with pursuers in sight", 1, 0, 1e5)
           .scaled(kTime, kEvader),
       Parameter::real("hide_interval", "the same without", 10, 0, 1e5).scaled(kTime, kEvader),
       Parameter::real("memory", "how long it flees from pursuers that are out of sight", 2, 0, 1e5)
           .scaled(kTime, kEvader),
       Parameter::real("capture_distance", "between the middles of two bodies", 3, 0, 1e5)
           .scaled(kLength, kEvader),
       {"captors", "pursuers that must be so near, and see it", 1, 1, 1000},
       Parameter::choice("when_caught", "whether it joins its captor's group", {"out", "join"})},
      [](const GroupContext& context, const Arguments& arguments) {
        return std::make_unique<Evade>(context, arguments);
      },
      {{"captured", "how many were caught"},
       {"share_captured", "their share"},
       {"left_evading", "how many were not"},
       {"steps_to_capture", "the mean, of those that were caught"},
       {"least_steps_hidden", "of any one evader: steps in which no pursuer saw it"},
       {"most_steps_hidden", "likewise"},
       {"share_hidden", "of all the steps that evaders were free"}}};
}

}  // namespace chase::agents
