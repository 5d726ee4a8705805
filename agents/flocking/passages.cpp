#include "agents/flocking/passages.h"

#include "agents/simulation/queries.h"
#include "agents/world/shapes_file.h"

namespace chase::agents {
namespace {

std::vector<Polygon> read_passages(const Setting& list) {
  std::vector<Polygon> outlines;
  for (const Setting* table : list.items()) {
    table->allow_only({"box", "disc", "polygon"});
    outlines.push_back(read_outline(*table));
  }
  return outlines;
}

bool leads_through(const Roadmap& roadmap, NodeId from, NodeId to, const Polygon& area) {
  if (to == kNoNode || !roadmap.connected(from, to)) return false;
  while (const std::optional<Arc> arc = roadmap.oracle().first_move(from, to)) {
    if (overlaps(area, roadmap.place(from).at, roadmap.place(arc->head).at)) return true;
    from = arc->head;
  }
  return false;
}

}  // namespace

std::vector<Parameter> Passages::parameters(std::vector<Parameter> others) {
  others.insert(
      others.end(),
      {Parameter::value("passages", "narrow passages, each a box, a disc or a polygon", "AREAS",
                        read_passages, false),
       Parameter::flag("rules", "the nodes at a passage hold its rule; else it is only measured",
                       true),
       Parameter::real("entrance", "nodes this near to a passage hold its rule", 10, 0, 1e4),
       Parameter::real("gap", "from one boid to the next in single file", 3, 0.01, 1e4),
       Parameter::real("patience", "the longest wait for the flock to gather", 20, 0, 1e6)});
  return others;
}

std::vector<Metric> Passages::metrics(std::vector<Metric> others) {
  others.insert(
      others.end(),
      {{"passage_spacing", "the mean distance from a boid in a passage to its nearest mate"},
       {"passage_contacts", "the share of its time there in which it touches a mate"},
       {"passage_wall_contacts", "the same for a wall"}});
  return others;
}

Passages::Passages(const GroupContext& context, const Arguments& arguments)
    : group_(context.group),
      obeyed_(arguments.flag("rules")),
      entrance_(arguments.real("entrance")),
      gap_(arguments.real("gap")),
      patience_(arguments.real("patience")) {
  for (Polygon& outline : read_passages(*arguments.given("passages"))) {
    passages_.push_back({.outline = std::move(outline)});
  }
  reset(context.simulation);
}

void Passages::reset(const Simulation& simulation) {
  const Roadmap& roadmap = simulation.roadmap();
  boids_.assign(simulation.group(group_).members.size(), {});
  for (Passage& passage : passages_) passage = {.outline = std::move(passage.outline)};
  rules_.assign(roadmap.node_count(), kNone);
  for (NodeId node = 0; obeyed_ && node < rules_.size(); ++node) {
    float least = entrance_;
    for (std::uint32_t index = 0; index < passages_.size(); ++index) {
      const float range = distance_to_area(passages_[index].outline, roadmap.place(node).at);
      if (range > least) continue;
      least = range;
      rules_[node] = index;
    }
  }
}

void Passages::after_step(const Simulation& simulation, Place goal) {
  const std::vector<AgentId> flock = present_members(simulation, group_);
  for (const AgentId id : flock) measure(simulation, id);
  if (!obeyed_) return;
  for (const AgentId id : flock) advance(simulation, id, goal);
  for (std::uint32_t index = 0; index < passages_.size(); ++index) admit(simulation, index, flock);
}

Passages::Boid& Passages::boid(const Simulation& simulation, AgentId id) {
  return boids_[simulation.agents().rank[id]];
}

bool Passages::in_file(const Simulation& simulation, AgentId id) const {
  const Agents& agents = simulation.agents();
  return id != kNoAgent && agents.present(id) && agents.group[id] == group_ &&
         boids_[agents.rank[id]].phase >= Phase::entering;
}

void Passages::advance(const Simulation& simulation, AgentId id, Place goal) {
  Boid& own = boid(simulation, id);
  const Roadmap& roadmap = simulation.roadmap();
  const Place place = simulation.agents().place(id);
  const float radius = simulation.agents().radius[id] / 2;
  if (own.phase != Phase::free) {
    // One that was pushed in goes on, and one that has found another way is let go.
    const float range = distance_to_area(passages_[own.passage].outline, place.at);
    if (range == 0) own.phase = Phase::inside;
    const bool through = own.phase == Phase::inside && range > gap_;
    const bool done = own.phase != Phase::waiting && distance(place.at, goal.at) < gap_;
    const bool gone = own.phase == Phase::entering && range > 3 * entrance_ + gap_;
    if (through || done || gone) own.phase = Phase::free;
    return;
  }
  const NodeId node = roadmap.attach(place, radius);
  if (node == kNoNode || rules_[node] == kNone || rules_[node] == own.passage) return;
  Passage& passage = passages_[rules_[node]];
  if (!leads_through(roadmap, node, roadmap.attach(goal, radius), passage.outline)) return;
  own = {.phase = Phase::waiting, .passage = rules_[node]};
  if (passage.rendezvous) return;
  passage.rendezvous = roadmap.place(node);
  passage.first_came = simulation.time();
}

// The waiting boid that is nearest to the passage goes next, so that none must push past another.
void Passages::admit(const Simulation& simulation, std::uint32_t index,
                     std::span<const AgentId> flock) {
  Passage& passage = passages_[index];
  const std::vector<Vec2>& position = simulation.agents().position;
  AgentId next = kNoAgent;
  float least = kInfinity;
  std::size_t gathered = 0;
  for (const AgentId id : flock) {
    const Boid& own = boid(simulation, id);
    gathered += own.passage == index ? 1 : 0;
    if (own.passage != index || own.phase != Phase::waiting) continue;
    const float range = distance_to_area(passage.outline, position[id]);
    if (range < least) next = id;
    least = std::min(least, range);
  }
  if (next == kNoAgent) return;
  passage.open = passage.open || gathered == flock.size() ||
                 simulation.time() - passage.first_came >= patience_;
  if (!passage.open) return;
  if (in_file(simulation, passage.last) && boid(simulation, passage.last).phase != Phase::inside &&
      distance_to_area(passage.outline, position[passage.last]) > least - gap_) {
    return;
  }
  boid(simulation, next) = {Phase::entering, index, passage.last};
  passage.last = next;
}

Passages::Order Passages::order(const Simulation& simulation, AgentId id) const {
  const Agents& agents = simulation.agents();
  const Boid& own = boids_[agents.rank[id]];
  if (own.phase == Phase::free) return {};
  if (own.phase == Phase::waiting) return {.wait_at = passages_[own.passage].rendezvous};
  if (!in_file(simulation, own.ahead)) return {.in_file = true};
  // It never quite stops: if it has slipped past the one ahead, it would block the way for good.
  constexpr float kCreep = 0.2F;
  const float room = distance(agents.position[id], agents.position[own.ahead]) / gap_;
  return {.in_file = true, .pace = std::clamp(2 * room - 1, kCreep, 1.0F)};
}

void Passages::measure(const Simulation& simulation, AgentId id) {
  constexpr float kTouch = 1.1F;
  const Agents& agents = simulation.agents();
  const Vec2 at = agents.position[id];
  const auto holds = [&](const Passage& passage) { return contains(passage.outline, at); };
  if (std::ranges::none_of(passages_, holds)) return;
  std::array<Neighbour, 1> room{};
  const auto is_mate = [&](AgentId other) { return other != id && agents.group[other] == group_; };
  const float everywhere = length(simulation.world().bounds().size());
  if (simulation.neighbours().nearest(at, everywhere, room, is_mate).empty()) return;
  const float spacing = std::sqrt(room[0].distance_squared);
  const float touch = kTouch * agents.radius[id];
  ++samples_;
  spacings_ += spacing;
  contacts_ += spacing < 2 * touch ? 1 : 0;
  wall_contacts_ +=
      simulation.world().walls(agents.surface[id]).clearance(at, touch) < touch ? 1 : 0;
}

void Passages::report(Report& report) const {
  report.set("passage_spacing", spacings_ / samples_);
  report.set("passage_contacts", contacts_ / samples_);
  report.set("passage_wall_contacts", wall_contacts_ / samples_);
}

void Passages::draw(const Simulation& simulation, Sketch& sketch) const {
  for (const Passage& passage : passages_) {
    if (sketch.first()) sketch.shape(Trace::Shape::Kind::zone, passage.outline, 0, group_);
  }
  std::vector<Vec2> nodes;
  for (NodeId node = 0; node < rules_.size(); ++node) {
    if (rules_[node] != kNone) nodes.push_back(simulation.roadmap().place(node).at);
  }
  sketch.mark("nodes with a rule", Sketch::Kind::discs, nodes);
}

}  // namespace chase::agents
