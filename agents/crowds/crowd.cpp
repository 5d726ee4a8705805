// The stage that measures all agents as one crowd. It changes nothing.
#include "agents/crowds/entries.h"
#include "agents/crowds/measures.h"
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

struct Segment {
  Vec2 from;
  Vec2 to;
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

// 1 if a step passes a segment from its right to its left, -1 for the other way, else 0. The line
// itself counts to the left, so a step that ends on it is counted once.
int passage(const Segment& before, const Segment& after, Vec2 from, Vec2 to) {
  const int was_left = cross(before.to - before.from, from - before.from) >= 0 ? 1 : 0;
  const Vec2 along = after.to - after.from;
  const int is_left = cross(along, to - after.from) >= 0 ? 1 : 0;
  const float place = dot(to - after.from, along);
  return place >= 0 && place < length_squared(along) ? is_left - was_left : 0;
}

class Crowd final : public Stage {
 public:
  Crowd(const StageContext& context, const Arguments& arguments)
      : warm_up_(arguments.real("warm_up")),
        strip_(arguments.real("strip")),
        random_(Random(context.simulation.random()).next()),
        passages_(context.simulation.agents().size()),
        breaches_(passages_.size()) {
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

  void after_step(Simulation& simulation) override {
    for (const Walk* walk : walks_) {
      for (const Trip& trip : walk->new_trips()) judge(simulation, trip);
    }
    if (simulation.time() <= warm_up_) return;
    measure_bodies(simulation);
    for (const Box& street : streets_) measure_lanes(simulation.agents(), street);
    if (!doors_.empty()) watch_doors(simulation);
    for (const GroupId cordon : cordons_) watch_cordon(simulation, cordon);
    if (!cordons_.empty()) before_ = simulation.agents().position;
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
    if (passed_ > 1) report.set("flow", (passed_ - 1) / (last_pass_ - first_pass_) / door_width_);
    if (!cordons_.empty()) {
      report.set("breaches", static_cast<double>(std::ranges::count_if(
                                 breaches_, [](int balance) { return balance != 0; })));
    }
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
    const std::vector<Place> way =
        simulation.navigator().path(trip.from, trip.to, agents.radius[trip.id], {}, unlimited);
    float way_length = way.empty() ? distance(trip.from.at, trip.to.at) : 0;
    for (std::size_t i = 1; i < way.size(); ++i) way_length += distance(way[i - 1].at, way[i].at);
    const float free_time = std::max(way_length / agents.speed[trip.id], simulation.dt());
    const float queueing =
        doors_.empty() ? 0 : static_cast<float>(agents.size()) / (kDoorCapacity * door_width_);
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

  // One who is jostled to and fro in a door has passed it once.
  void watch_doors(const Simulation& simulation) {
    const Agents& agents = simulation.agents();
    for (AgentId id = 0; id < agents.size(); ++id) {
      const Vec2 at = agents.position[id];
      const Vec2 from = at - agents.velocity[id] * simulation.dt();
      for (const Segment& door : doors_) {
        const int way = passage(door, door, from, at);
        if (way == 0) continue;
        passed_ += way * passages_[id] >= 0 ? 1 : -1;
        passages_[id] += way;
        first_pass_ = std::min(first_pass_, simulation.time());
        last_pass_ = simulation.time();
      }
    }
  }

  void watch_cordon(const Simulation& simulation, GroupId cordon) {
    const Agents& agents = simulation.agents();
    const std::vector<AgentId>& line = simulation.group(cordon).members;
    for (AgentId id = 0; id < before_.size(); ++id) {
      if (!agents.present(id) || std::ranges::count(cordons_, agents.group[id]) > 0) continue;
      for (std::size_t i = 1; i < line.size(); ++i) {
        breaches_[id] += passage({before_[line[i - 1]], before_[line[i]]},
                                 {agents.position[line[i - 1]], agents.position[line[i]]},
                                 before_[id], agents.position[id]);
      }
    }
  }

  float warm_up_;
  float strip_;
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
  std::vector<int> passages_;  // each agent's, to the left less to the right
  double passed_ = 0;
  float first_pass_ = kInfinity;
  float last_pass_ = 0;

  std::vector<GroupId> cordons_;
  std::vector<int> breaches_;  // likewise
  std::vector<Vec2> before_;
};

}  // namespace

StageRegistry::Entry crowd_entry() {
  return {"crowd",
          "measures all agents as one crowd",
          {Parameter::value("doors", "where flow is counted; their width sets the queueing time",
                            "[[X0, Y0, X1, Y1], ...]", read_segments, false),
           Parameter::value("streets", "boxes, longer along the flow, where lanes are measured",
                            "[[X0, Y0, X1, Y1], ...]", read_boxes, false),
           Parameter::real("strip", "the width of a street's strips", 0.5, 0.01, 1e5),
           Parameter::value("cordons", "groups that each stand in a line, by rank", "[GROUP, ...]",
                            check_names, false),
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
           {"mean_speed", "in the direction that each wishes"},
           {"density", "agents for each unit of the world's area"},
           {"weidmann_speed", "what Weidmann's curve gives for that density, in m/s"},
           {"flow", "through the doors, for each unit of time and of width"},
           {"lane_order", "1 if no strip of a street holds both directions"},
           {"shuffled_lane_order", "the same with the directions shuffled"},
           {"breaches", "agents that have got through a cordon"}}};
}

}  // namespace chase::agents
