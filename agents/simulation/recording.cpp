#include "agents/simulation/recording.h"

#include <iterator>
#include <map>
#include <set>

#include "agents/simulation/sketch.h"
#include "cpd/grid/map.h"
#include "cpd/support/text.h"

namespace chase::agents {
namespace {

constexpr std::size_t kMostPoses = 6'000'000;
constexpr std::size_t kMostFrames = 6000;

Trace::Points on_surface(const Polygon& ring, const Surface& surface) {
  Trace::Points points;
  for (const Vec2 at : ring) points.push_back({at.x, at.y, surface.height_at(at)});
  return points;
}

// Each outline with the holes that lie in it.
void draw_surface(const Surface& surface, Trace& trace) {
  for (const Polygon& outline : surface.rings) {
    const double area = signed_area(outline);
    if (area <= 0) continue;
    Trace::Shape floor{.kind = Trace::Shape::Kind::floor, .outline = on_surface(outline, surface)};
    for (const Polygon& hole : surface.rings) {
      const auto holds_it_closer = [&](const Polygon& other) {
        return signed_area(other) > -signed_area(hole) && signed_area(other) < area &&
               contains(other, hole.front());
      };
      if (signed_area(hole) < 0 && -signed_area(hole) < area && contains(outline, hole.front()) &&
          std::ranges::none_of(surface.rings, holds_it_closer)) {
        floor.holes.push_back(on_surface(hole, surface));
      }
    }
    trace.shapes.push_back(std::move(floor));
  }
}

// An upright face of a mesh cuts a slit in its floor, which is too thin to see.
void draw_slits(const World& world, const Surface& surface, Trace& trace) {
  const float seam = world.plan().seam();
  const float thickness = 0.1F * world.plan().scale;
  for (const Wall& wall : surface.walls.all()) {
    const Vec2 behind = (wall.from + wall.to) / 2 - left_of(unit(wall.to - wall.from)) * (4 * seam);
    if (distance(wall.from, wall.to) < thickness || !surface.contains(behind)) continue;
    trace.shapes.push_back(
        {.outline = on_surface(strip_polygon(wall.from, wall.to, thickness), surface),
         .height = world.plan().headroom / 2});
  }
}

void draw_floors(const World& world, Trace& trace) {
  const WorldPlan& plan = world.plan();
  if (plan.map) {
    trace.grid = trace_grid(*plan.map);
    trace.grid.cell_size = plan.cell_size;
    trace.y_down = true;
  } else if (!plan.ground.empty()) {
    draw_surface({.rings = plan.ground}, trace);
  }
  for (const Surface& surface : world.surfaces().subspan(plan.ground.empty() ? 0 : 1)) {
    draw_surface(surface, trace);
    if (!plan.meshes.empty()) draw_slits(world, surface, trace);
  }
  if (const Terrain& terrain = plan.terrain; !terrain.heights.empty()) {
    trace.terrain = {terrain.columns,
                     terrain.rows,
                     terrain.spacing().x,
                     terrain.spacing().y,
                     {terrain.box.low.x, terrain.box.low.y},
                     terrain.heights};
  }
}

void name_storeys(const World& world, Trace& trace) {
  std::set<float> levels;
  for (const Surface& surface : world.surfaces()) {
    if (!surface.relief || &surface == world.surfaces().data()) levels.insert(surface.lowest);
  }
  // A landing is no storey of its own, unless it is large.
  for (const float level : levels) {
    float area = 0;
    for (const Surface& surface : world.surfaces())
      area += surface.lowest == level ? surface.area : 0;
    if (trace.storeys.empty() ||
        (level >= trace.storeys.back().base + world.plan().headroom && area > world.area() / 50)) {
      trace.storeys.push_back({concat("floor ", trace.storeys.size() + 1), level});
    }
  }
  if (trace.storeys.size() < 2) trace.storeys.clear();
}

bool is_lasting(const Obstacle& obstacle) {
  return obstacle.appears == 0 && obstacle.vanishes == kInfinity;
}

void draw_scenery(const Simulation& simulation, Trace& trace) {
  const World& world = simulation.world();
  trace.period_x = world.period();
  draw_floors(world, trace);
  name_storeys(world, trace);
  const float top = trace.storeys.empty() ? 0 : trace.storeys.back().base;
  for (const Obstacle& obstacle : world.plan().obstacles) {
    if (!is_lasting(obstacle)) continue;
    const float tallest = std::max(top - obstacle.base, 0.0F) + world.plan().headroom;
    trace.shapes.push_back({.outline = trace_points(obstacle.outline, obstacle.base),
                            .height = obstacle.height < kInfinity ? obstacle.height : tallest});
  }
  for (const Zone& zone : simulation.scene().zones) {
    trace.shapes.push_back({.kind = Trace::Shape::Kind::zone,
                            .outline = trace_points(zone.outline, 0),
                            .group = zone.owner.value_or(Trace::kNoGroup),
                            .label = zone.name});
  }
  for (const GroupPlan& group : simulation.scene().groups) {
    trace.groups.push_back({group.name, group.radius, group.sight,
                            group.view_angle < radians(360) ? group.view_angle : 0});
  }
}

class Recorder {
 public:
  Recorder(const Simulation& simulation, Trace& trace)
      : simulation_(simulation), trace_(trace), frames_(trace.takes.emplace_back().frames) {
    draw_scenery(simulation, trace);
    draw_roadmaps();
    for (const std::size_t metric : simulation.scene().series.metrics) {
      trace.series.push_back(simulation.scene().metrics[metric]);
    }
  }

  void add_frame() {
    Trace::Frame& frame = frames_.emplace_back();
    frame.time = simulation_.time();
    add_agents(frame);
    add_numbers(frame);
    if (version_ != simulation_.world_version()) change_links(frame);
    Sketch sketch(trace_, frame, links_by_version_[version_], frames_.size() == 1);
    draw_changing_obstacles(sketch);
    simulation_.for_each_part([&](const Part& part) { part.draw(simulation_, sketch); });
    hold_heavy_layers();
    const std::size_t poses = frames_.size() * frame.agents.size();
    if (frames_.size() % 2 == 1 && frames_.size() > 1 &&
        (poses > kMostPoses || frames_.size() > kMostFrames)) {
      drop_every_other_frame();
    }
  }

  bool wants_frame() const { return simulation_.steps() % stride_ == 0; }

 private:
  // The trace gets the links of all roadmaps, in all versions of the world.
  void draw_roadmaps() {
    std::map<float, std::vector<std::uint32_t>> nodes_by_clearance;
    std::map<Network::Link, std::uint32_t> known;
    for (const Timeline::Version& version : simulation_.timeline().versions()) {
      Sketch::Links& by_group = links_by_version_.emplace_back();
      for (const auto& roadmap : version.roadmaps) {
        const auto [entry, is_new] = links_.try_emplace(roadmap.get());
        if (is_new) {
          entry->second = draw_roadmap(*roadmap, nodes_by_clearance[roadmap->clearance()], known);
        }
        by_group.emplace_back(entry->second);
      }
      by_group.emplace_back(links_[version.roadmap.get()]);
    }
  }

  // `nodes` and `known` have the trace's numbers for what earlier versions have drawn.
  std::vector<std::uint32_t> draw_roadmap(const Roadmap& roadmap, std::vector<std::uint32_t>& nodes,
                                          std::map<Network::Link, std::uint32_t>& known) {
    Trace::Roadmap& drawn = trace_.roadmap;
    for (auto node = static_cast<NodeId>(nodes.size()); node < roadmap.node_count(); ++node) {
      const Place place = roadmap.place(node);
      nodes.push_back(static_cast<std::uint32_t>(drawn.nodes.size()));
      drawn.nodes.push_back({place.at.x, place.at.y, roadmap.world().height_at(place)});
    }
    std::vector<std::uint32_t> links;
    for (const Arc& arc : roadmap.graph().arcs()) {
      const auto [link, is_new] =
          known.emplace(std::minmax(nodes[arc.tail], nodes[arc.head]), known.size());
      if (is_new) {
        drawn.links.push_back({nodes[arc.tail], nodes[arc.head], links_by_version_.size() > 1});
      }
      links.push_back(link->second);
    }
    return links;
  }

  std::set<std::uint32_t> present_links() const {
    std::set<std::uint32_t> all;
    for (const auto& links : links_by_version_[version_]) all.insert(links.begin(), links.end());
    return all;
  }

  void change_links(Trace::Frame& frame) {
    const std::set<std::uint32_t> before = present_links();
    version_ = simulation_.world_version();
    const std::set<std::uint32_t> after = present_links();
    for (std::uint32_t link = 0; link < trace_.roadmap.links.size(); ++link) {
      if (before.contains(link) != after.contains(link)) {
        frame.links.push_back({.link = link, .broken = before.contains(link)});
      }
    }
  }

  void add_agents(Trace::Frame& frame) const {
    const Agents& agents = simulation_.agents();
    frame.agents.reserve(agents.size());
    for (AgentId id = 0; id < agents.size(); ++id) {
      frame.agents.push_back({agents.position[id].x, agents.position[id].y, agents.z[id],
                              angle_of(agents.facing[id]), agents.group[id], agents.state[id],
                              static_cast<Trace::Presence>(agents.presence[id])});
    }
  }

  void add_numbers(Trace::Frame& frame) {
    const Effort effort = simulation_.effort();
    if (effort.think_ns > think_ns_ || effort.overruns > overruns_) {
      frame.thoughts.push_back(
          {.ns = static_cast<float>(effort.think_ns - think_ns_) /
                 static_cast<float>(effort.decisions - decisions_),
           .overruns = static_cast<std::uint32_t>(effort.overruns - overruns_)});
    }
    think_ns_ = effort.think_ns;
    decisions_ = effort.decisions;
    overruns_ = effort.overruns;
    if (trace_.series.empty()) return;
    const std::vector<double> values = simulation_.metrics();
    for (const std::size_t metric : simulation_.scene().series.metrics) {
      frame.numbers.push_back(std::isnan(values[metric]) ? 0 : static_cast<float>(values[metric]));
    }
  }

  void draw_changing_obstacles(Sketch& sketch) const {
    for (const MovingObstacle& mover : simulation_.movers()) {
      sketch.mark("movers", Sketch::Kind::discs, {&mover.position, 1}, mover.radius, mover.base);
    }
    const float time = simulation_.timeline().versions()[version_].begins;
    for (const Obstacle& obstacle : simulation_.world().plan().obstacles) {
      if (is_lasting(obstacle) || !obstacle.stands_at(time)) continue;
      sketch.mark("doors", Sketch::Kind::polygon, obstacle.outline, 0, obstacle.base);
    }
  }

  // A graph of thousands of points, drawn anew at every step, would be nearly all of a trace. Such
  // a layer stays as it is for some frames, which costs a file next to nothing.
  void hold_heavy_layers() {
    constexpr std::size_t kPointsInAFrame = 224;
    std::vector<Trace::Mark>& marks = frames_.back().marks;
    const std::size_t agents = frames_.back().agents.size();
    std::vector<std::size_t> points(trace_.layers.size());
    for (const Trace::Mark& mark : marks) points[mark.layer] += mark.points.size();
    owed_.resize(points.size());
    for (std::size_t layer = 0; layer < points.size(); ++layer) {
      owed_[layer] -= std::min(owed_[layer], std::max(kPointsInAFrame, agents));
      if (points[layer] <= kPointsInAFrame + 4 * agents) {
        owed_[layer] = 0;
      } else if (owed_[layer] == 0 || simulation_.over()) {
        owed_[layer] = points[layer];
      } else {
        const auto in_layer = [&](const Trace::Mark& mark) { return mark.layer == layer; };
        const std::ptrdiff_t first = std::ranges::find_if(marks, in_layer) - marks.begin();
        std::erase_if(marks, in_layer);
        std::ranges::copy_if(frames_[frames_.size() - 2].marks,
                             std::inserter(marks, marks.begin() + first), in_layer);
      }
    }
  }

  // A frame that goes passes its changes of links, which last, and its overruns to the next.
  void drop_every_other_frame() {
    for (std::size_t i = 2; i < frames_.size(); i += 2) {
      const auto& earlier = frames_[i - 1].links;
      frames_[i].links.insert(frames_[i].links.begin(), earlier.begin(), earlier.end());
      for (const Trace::Thought& thought : frames_[i - 1].thoughts) {
        if (frames_[i].thoughts.empty()) {
          frames_[i].thoughts.push_back(thought);
        } else {
          std::optional<std::uint32_t>& overruns = frames_[i].thoughts.front().overruns;
          overruns = overruns.value_or(0) + thought.overruns.value_or(0);
        }
      }
      frames_[i / 2] = std::move(frames_[i]);
    }
    frames_.resize(frames_.size() / 2 + 1);
    stride_ *= 2;
  }

  const Simulation& simulation_;
  Trace& trace_;
  std::vector<Trace::Frame>& frames_;
  std::map<const Roadmap*, std::vector<std::uint32_t>> links_;  // by arc
  std::vector<Sketch::Links> links_by_version_;
  std::vector<std::size_t> owed_;  // by layer: points that it has drawn beyond its share
  std::size_t version_ = 0;
  std::uint32_t stride_ = 1;
  std::uint64_t think_ns_ = 0;
  std::uint64_t decisions_ = 0;
  std::uint64_t overruns_ = 0;
};

}  // namespace

void record(Simulation& simulation, Trace& trace) {
  trace.title = simulation.scene().title;
  Recorder recorder(simulation, trace);
  recorder.add_frame();
  while (!simulation.over()) {
    simulation.step();
    if (recorder.wants_frame() || simulation.over()) recorder.add_frame();
  }
  if (simulation.state_names().size() > 1) trace.states = simulation.state_names();
  trace.takes.back().outcome = concat("ended after ", counted(simulation.steps(), "step"));
}

}  // namespace chase::agents
