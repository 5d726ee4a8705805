// The stage that measures all agents as one crowd. It changes nothing.
#include "agents/crowds/gates.h"
#include "agents/crowds/measures.h"
#include "agents/crowds/physique.h"
#include "agents/simulation/sketch.h"
#include "agents/walking/walk.h"
#include "agents/world/shapes_file.h"

namespace chase::agents {
namespace {

// People a second through a metre of door.
constexpr float kDoorCapacity = 1.3F;

struct Mean {
  double sum = 0;
  double count = 0;

  void add(double value, double weight = 1) {
    sum += value * weight;
    count += weight;
  }
  double value() const { return sum / count; }
};

std::vector<Segment> read_segments(const Setting& list) {
  std::vector<Segment> segments;
  for (const Setting* item : list.items()) {
    const std::vector<float> ends = read_numbers(*item, 4, "[x0, y0, x1, y1]");
    segments.push_back({{ends[0], ends[1]}, {ends[2], ends[3]}});
    if (distance(segments.back().from, segments.back().to) < kShortest) {
      item->fail("a door needs two different ends");
    }
  }
  return segments;
}

std::vector<Box> read_boxes(const Setting& list) {
  std::vector<Box> boxes;
  for (const Setting* item : list.items()) boxes.push_back(bounds_of(read_box(*item)));
  return boxes;
}

class Crowd final : public Stage {
 public:
  Crowd(const StageContext& context, const Arguments& arguments)
      : warm_up_(arguments.real("warm_up")),
        strip_(arguments.fitted_to(finest_physique(context.simulation.scene())).real("strip")),
        door_capacity_(fitted(kDoorCapacity, {.length = -1, .time = -1},
                              finest_physique(context.simulation.scene()))),
        random_(Random(context.simulation.random()).next()),
        passages_(context.simulation.agents().size()),
        breaches_(context.simulation.agents().size()) {
    const Simulation& simulation = context.simulation;
    if (const Setting* doors = arguments.given("doors")) doors_ = read_segments(*doors);
    if (const Setting* streets = arguments.given("streets")) streets_ = read_boxes(*streets);
    if (const Setting* names = arguments.given("cordons")) {
      for (const Setting* name : names->items())
        cordons_.push_back(find_group(simulation.scene(), *name));
    }
    for (const Segment& door : doors_) door_width_ += distance(door.from, door.to);
    for (const Group& group : simulation.groups()) {
      if (const auto* walk = dynamic_cast<const Walk*>(group.behaviour.get())) {
        walks_.push_back(walk);
      }
    }
  }

  Phase phase() const override { return Phase::measuring; }

  void before_step(Simulation& simulation) override {
    if (doors_.empty() && cordons_.empty()) return;
    before_ = simulation.agents().position;
    presence_before_ = simulation.agents().presence;
  }

  void after_step(Simulation& simulation) override {
    for (const Walk* walk : walks_) {
      for (const Trip& trip : walk->new_trips()) judge(simulation, trip);
    }
    if (simulation.time() <= warm_up_) return;
    measure_bodies(simulation);
    for (const Box& street : streets_) measure_lanes(simulation.agents(), street);
    if (!doors_.empty()) watch_doors(simulation);
    for (const GroupId cordon : cordons_) watch_cordon(simulation, cordon);
    if (!cordons_.empty()) breaches_.settle(simulation.agents());
  }

  void agent_added(Simulation& /*simulation*/, AgentId id) override {
    passages_.renew(id);
    breaches_.renew(id);
  }

  void report(const Simulation& simulation, Report& report) const override {
    double planned = 0;
    for (const Walk* walk : walks_) planned += static_cast<double>(walk->trips_planned());
    report.set("arrived", travel_time_.count / planned);
    report.set("on_time", on_time_ / planned);
    report.set("mean_travel_time", travel_time_.value());
    report.set("free_travel_time", free_time_.value());
    report.set("overlaps", overlaps_.value());
    report.set("deepest_overlap", deepest_);
    report.set("mean_speed", speed_.value());
    const double density = present_.value() / simulation.world().area();
    report.set("density", density);
    report.set("weidmann_speed", weidmann_speed(density));
    report.set("lane_order", lanes_.value());
    report.set("shuffled_lane_order", shuffled_lanes_.value());
    if (const auto passed = static_cast<double>(passages_.passages()); passed > 1) {
      report.set("flow", (passed - 1) / (last_pass_ - first_pass_) / door_width_);
    }
    if (!cordons_.empty()) report.set("breaches", static_cast<double>(breaches_.agents_through()));
  }

  void draw(const Simulation& /*simulation*/, Sketch& sketch) const override {
    if (!sketch.first()) return;
    for (const Box& street : streets_) {
      sketch.shape(Trace::Shape::Kind::zone, box_polygon(street), 0, Trace::kNoGroup);
    }
  }

 private:
  void judge(Simulation& simulation, const Trip& trip) {
    const Agents& agents = simulation.agents();
    Budget unlimited(Limit{});
    const std::vector<Place> way = simulation.navigator_for(trip.id).path(
        trip.from, trip.to, agents.radius[trip.id], {}, unlimited);
    float way_length = way.empty() ? distance(trip.from.at, trip.to.at) : 0;
    for (std::size_t i = 1; i < way.size(); ++i) way_length += distance(way[i - 1].at, way[i].at);
    const float free_time = std::max(way_length / agents.speed[trip.id], simulation.dt());
    const float queueing =
        doors_.empty() ? 0 : static_cast<float>(agents.size()) / (door_capacity_ * door_width_);
    travel_time_.add(trip.time);
    free_time_.add(free_time);
    on_time_ += trip.time <= 3 * free_time + queueing ? 1 : 0;
  }

  void measure_bodies(const Simulation& simulation) {
    const Agents& agents = simulation.agents();
    double present = 0;
    for (AgentId id = 0; id < agents.size(); ++id) {
      if (!agents.present(id)) continue;
      ++present;
      if (agents.preferred[id] != Vec2{}) {
        speed_.add(dot(agents.velocity[id], unit(agents.preferred[id])));
      }
    }
    present_.add(present);
    if (present == 0) return;
    const Overlaps found = find_overlaps(simulation);
    overlaps_.add(static_cast<double>(found.pairs) / present, present);
    deepest_ = std::max(deepest_, found.deepest);
  }

  // The flow runs along a street's longer side.
  void measure_lanes(const Agents& agents, const Box& street) {
    const Vec2 flow = street.size().x >= street.size().y ? Vec2{1, 0} : Vec2{0, 1};
    walkers_.clear();
    for (AgentId id = 0; id < agents.size(); ++id) {
      if (!agents.present(id) || !street.contains(agents.position[id])) continue;
      const float across = std::abs(cross(flow, agents.position[id] - street.low));
      walkers_.push_back({static_cast<int>(across / strip_), dot(agents.preferred[id], flow) > 0});
    }
    if (walkers_.empty()) return;
    const auto count = static_cast<double>(walkers_.size());
    std::ranges::stable_sort(walkers_, {}, &LaneWalker::strip);
    lanes_.add(lane_order(walkers_), count);
    for (std::size_t i = walkers_.size(); i > 1; --i) {
      std::swap(walkers_[i - 1].forward, walkers_[random_.below(i)].forward);
    }
    shuffled_lanes_.add(lane_order(walkers_), count);
  }

  // Calls `visit(id, stride)` for each agent that took part in the step, even if it has left since.
  template <class Visit>
  void for_each_stride(const Simulation& simulation, Visit visit) const {
    for (AgentId id = 0; id < before_.size(); ++id) {
      if (presence_before_[id] != Presence::present) continue;
      const Vec2 at = simulation.agents().position[id];
      const bool wrapped = simulation.world().offset(before_[id], at) != at - before_[id];
      visit(id,
            Segment{wrapped ? at - simulation.world().offset(before_[id], at) : before_[id], at});
    }
  }

  void watch_doors(const Simulation& simulation) {
    for_each_stride(simulation, [&](AgentId id, const Segment& stride) {
      for (std::size_t i = 0; i < doors_.size(); ++i) {
        const int way = passage(doors_[i], doors_[i], stride);
        if (way == 0) continue;
        passages_.add(id, i, way, doors_[i], stride.to);
        first_pass_ = std::min(first_pass_, simulation.time());
        last_pass_ = simulation.time();
      }
    });
    passages_.settle(simulation.agents());
  }

  void watch_cordon(const Simulation& simulation, GroupId cordon) {
    const Agents& agents = simulation.agents();
    std::vector<AgentId> line = simulation.group(cordon).members;
    std::erase_if(line, [&](AgentId id) { return agents.presence[id] == Presence::removed; });
    for_each_stride(simulation, [&](AgentId id, const Segment& stride) {
      if (std::ranges::count(cordons_, agents.group[id]) > 0) return;
      for (std::size_t i = 1; i < line.size(); ++i) {
        const Segment gap{agents.position[line[i - 1]], agents.position[line[i]]};
        const int way = passage({before_[line[i - 1]], before_[line[i]]}, gap, stride);
        if (way != 0) breaches_.add(id, cordon, way, gap, stride.to);
      }
    });
  }

  float warm_up_;
  float strip_;
  float door_capacity_;
  Random random_;  // its own, so that measuring changes no run
  std::vector<const Walk*> walks_;
  Mean travel_time_;
  Mean free_time_;
  double on_time_ = 0;
  Mean overlaps_;
  float deepest_ = 0;
  Mean speed_;
  Mean present_;

  std::vector<Box> streets_;
  std::vector<LaneWalker> walkers_;
  Mean lanes_;
  Mean shuffled_lanes_;

  std::vector<Segment> doors_;
  float door_width_ = 0;
  GateCount passages_;
  float first_pass_ = kInfinity;
  float last_pass_ = 0;

  std::vector<GroupId> cordons_;
  GateCount breaches_;

  std::vector<Vec2> before_;
  std::vector<Presence> presence_before_;
};

}  // namespace

StageRegistry::Entry crowd_stage() {
  return {
      "crowd",
      "measures all agents as one crowd",
      {Parameter::value("doors", "segments where flow is counted; they set the queueing time",
                        "[[X0, Y0, X1, Y1], ...]", read_segments, false),
       Parameter::value("streets", "boxes, longer along the flow, where lanes are measured",
                        "[[X0, Y0, X1, Y1], ...]", read_boxes, false),
       Parameter::real("strip", "the width of a street's strips", 0.5, 0.01, 1e5).scaled(kLength),
       Parameter::value("cordons", "groups that each stand in a line, by rank", "[GROUP, ...]",
                        check_group_names, false),
       Parameter::real("warm_up", "until this time, only trips are measured", 0, 0, 1e9)},
      [](const StageContext& context, const Arguments& arguments) {
        return std::make_unique<Crowd>(context, arguments);
      },
      {{"arrived", "the share of walkers' trips that have ended"},
       {"on_time", "the share that took at most 3 free travel times and the queueing time"},
       {"mean_travel_time", "of the trips that ended"},
       {"free_travel_time", "what those would take with nobody in the way"},
       {"overlaps", "overlapping pairs, for each agent and step"},
       {"deepest_overlap", "of two bodies, at any step"},
       {"mean_speed", "in the direction that each prefers"},
       {"density", "agents for each unit of the world's area"},
       {"weidmann_speed", "what Weidmann's curve gives for that density, in m/s"},
       {"flow", "through the doors, for each unit of time and of width"},
       {"lane_order", "1 if no strip of a street holds both directions"},
       {"shuffled_lane_order", "the same with the directions shuffled"},
       {"breaches", "agents that have got through a cordon"}}};
}

}  // namespace chase::agents
