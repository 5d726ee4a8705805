#include "agents/flocking/trails.h"

#include <utility>

namespace chase::agents {

std::vector<Parameter> Trails::parameters(std::vector<Parameter> others) {
  others.push_back(Parameter::real("wear", "what a link's weight gains at each use", 1, 0, 1000));
  others.push_back(Parameter::real("spill", "the share of it for other links to its end", 1, 0, 1));
  others.push_back(Parameter::real("bias", "a link's chance is as exp(-bias * weight)", 2, 0, 100));
  return others;
}

Trails::Trails(const Simulation& simulation, GroupId group, const Options& options)
    : group_(group), options_(options) {
  reset(simulation);
}

void Trails::reset(const Simulation& simulation) {
  walkers_.assign(simulation.group(group_).members.size(), {});
  weights_.assign(simulation.roadmap().graph().arcs().size(), 1);
  signs_.assign(simulation.roadmap().node_count(), {});
  drawn_.assign(weights_.size(), 0);
}

Vec2 Trails::walk(const Simulation& simulation, Turn& turn) {
  const Roadmap& roadmap = simulation.roadmap();
  const Place place = simulation.agents().place(turn.id);
  Walker& walker = walkers_[turn.rank];
  if (walker.node == kNoNode || turn.route.unreachable()) {
    walker = {.node = roadmap.attach(place, simulation.agents().radius[turn.id] / 2)};
    if (walker.node == kNoNode) return {};
    walker.trail = {walker.node};
    turn.route.go_to(roadmap.place(walker.node));
  }
  const Place node = roadmap.place(walker.node);
  if (distance(place.at, node.at) < simulation.group(group_).steering.reach &&
      simulation.world().clear(place, node, 0)) {
    const Sign sign = best_sign(roadmap, walker.node);
    walker.led = sign.remaining < kInfinity;
    const NodeId next = walker.led ? sign.next : pick(roadmap, walker, turn.random);
    if (next != kNoNode) {
      walker.before = std::exchange(walker.node, next);
      walker.picked = true;
      turn.route.go_to(roadmap.place(next));
    } else if (walker.led) {
      turn.route.go_to(goal_);
    }
  }
  return simulation.along_route(turn);
}

// A link that joins a good way is as good as one of its own.
Trails::Sign Trails::best_sign(const Roadmap& roadmap, NodeId node) const {
  Sign best = signs_[node];
  for (const Arc& arc : roadmap.graph().arcs_from(node)) {
    const float remaining =
        signs_[arc.head].remaining + distance(roadmap.place(node).at, roadmap.place(arc.head).at);
    if (remaining < best.remaining) best = {remaining, arc.head};
  }
  return best;
}

// It turns back only where there is no other link.
NodeId Trails::pick(const Roadmap& roadmap, const Walker& walker, Random& random) const {
  NodeId chosen = walker.before;
  float best = -kInfinity;
  for (const Arc& arc : roadmap.graph().arcs_from(walker.node)) {
    if (arc.head == walker.before) continue;
    // The greatest of these is a draw in proportion to the exponentials, which would underflow.
    const float gumbel = -std::log(-std::log(uniform(random, 1e-7F, 1 - 1e-7F)));
    const float appeal = gumbel - options_.bias * weights_[roadmap.id_of(arc)];
    if (appeal > best) chosen = arc.head;
    best = std::max(best, appeal);
  }
  return chosen;
}

void Trails::after_step(const Simulation& simulation) {
  const Roadmap& roadmap = simulation.roadmap();
  for (Walker& walker : walkers_) {
    if (!std::exchange(walker.picked, false)) continue;
    add_weight(roadmap, walker.before, walker.node, options_.wear);
    for (const Arc& arc : roadmap.graph().arcs_from(walker.node)) {
      if (arc.head == walker.before) continue;
      weights_[roadmap.arc_between(arc.head, walker.node)] += options_.spill * options_.wear;
    }
    extend_trail(roadmap, walker);
  }
}

void Trails::add_weight(const Roadmap& roadmap, NodeId one, NodeId other, float gain) {
  weights_[roadmap.arc_between(one, other)] += gain;
  weights_[roadmap.arc_between(other, one)] += gain;
}

// A walker that comes back to its own trail has shown that the loop leads nowhere.
void Trails::extend_trail(const Roadmap& roadmap, Walker& walker) {
  std::vector<NodeId>& trail = walker.trail;
  const std::size_t first = std::ranges::find(trail, walker.node) - trail.begin();
  trail.push_back(walker.node);
  for (std::size_t i = first + 1; i < trail.size(); ++i) {
    add_weight(roadmap, trail[i - 1], trail[i], options_.dead_end);
  }
  trail.resize(first + 1);
}

void Trails::mark_good(const Simulation& simulation, AgentId id, Place goal) {
  const std::vector<NodeId>& trail = walkers_[simulation.agents().rank[id]].trail;
  const Roadmap& roadmap = simulation.roadmap();
  goal_ = goal;
  // What remains falls at every sign, so signs never lead in a circle.
  Sign sign{0, kNoNode};
  Vec2 ahead = goal.at;
  for (std::size_t i = trail.size(); i-- > 0;) {
    const NodeId node = trail[i];
    sign.remaining += distance(roadmap.place(node).at, ahead);
    if (sign.remaining < signs_[node].remaining) signs_[node] = sign;
    sign = {signs_[node].remaining, node};
    ahead = roadmap.place(node).at;
  }
}

void Trails::draw(const Simulation& simulation, Sketch& sketch) const {
  constexpr float kBoldest = 40;
  const Roadmap& roadmap = simulation.roadmap();
  for (const Arc& arc : roadmap.graph().arcs()) {
    const ArcId id = roadmap.id_of(arc);
    const float boldness = std::min((weights_[id] - 1) / kBoldest, 1.0F);
    if (arc.tail < arc.head && std::exchange(drawn_[id], boldness) != boldness) {
      sketch.weigh(id, boldness);
    }
  }
  std::vector<Vec2> ends;
  for (NodeId node = 0; node < signs_.size(); ++node) {
    const Sign& sign = signs_[node];
    if (sign.remaining == kInfinity) continue;
    ends.push_back(roadmap.place(node).at);
    ends.push_back(sign.next == kNoNode ? goal_.at : roadmap.place(sign.next).at);
  }
  sketch.mark("good paths", Sketch::Kind::segments, ends, 0, 0, group_);
}

}  // namespace chase::agents
