#include "agents/flocking/trails.h"

#include <utility>

namespace chase::agents {
namespace {

// The weight of a good link is this, plus the way that is left in radii. All others are positive.
constexpr float kWeightAtTheGoal = -1e6F;

}  // namespace

std::vector<Parameter> Trails::parameters(std::vector<Parameter> others) {
  others.push_back(Parameter::real("wear", "what a link's weight gains at each use", 1, 0, 1000));
  others.push_back(Parameter::real("spill", "the share of it for other links to its end", 1, 0, 1));
  others.push_back(Parameter::real("bias", "a link's chance is as exp(-bias * weight)", 2, 0, 100));
  return others;
}

Trails::Trails(const Simulation& simulation, GroupId group, const Options& options)
    : group_(group),
      options_(options),
      radius_(simulation.group(group).plan.radius),
      roadmap_(&simulation.roadmap_of(group)),
      walkers_(simulation.group(group).members.size()),
      weights_(roadmap_->graph().arcs().size(), 1),
      drawn_(weights_.size()) {}

void Trails::carry_over(const Simulation& simulation) {
  const Roadmap& old = *std::exchange(roadmap_, &simulation.roadmap_of(group_));
  const auto is_lost = [&](NodeId node) {
    return node >= roadmap_->node_count() || roadmap_->place(node).at != old.place(node).at;
  };
  const auto is_cut = [&](NodeId tail, NodeId head) {
    return is_lost(tail) || is_lost(head) ||
           std::ranges::count(roadmap_->graph().arcs_from(tail), head, &Arc::head) == 0;
  };
  const std::vector<float> before =
      std::exchange(weights_, std::vector<float>(roadmap_->graph().arcs().size(), 1));
  for (const Arc& arc : old.graph().arcs()) {
    if (is_cut(arc.tail, arc.head)) continue;
    weights_[roadmap_->arc_between(arc.tail, arc.head)] = std::max(before[old.id_of(arc)], 1.0F);
  }
  drawn_.assign(weights_.size(), 0);

  for (Walker& walker : walkers_) {
    if (is_cut(walker.before, walker.node)) walker = {};
    std::vector<NodeId>& trail = walker.trail;
    while (true) {
      const auto cut = std::ranges::adjacent_find(trail, is_cut);
      if (cut == trail.end()) break;
      trail.erase(trail.begin(), cut + 1);
    }
  }

  end_ = kNoNode;
  std::erase_if(good_, is_lost);
  // The goal may now be attached to another node.
  for (std::size_t i = 0; i < good_.size() && end_ == kNoNode; ++i) mark_way({good_[i]}, goal_);
  for (const NodeId node : good_) mark(node);
}

Vec2 Trails::walk(const Simulation& simulation, Turn& turn) {
  const Roadmap& roadmap = *roadmap_;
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
    if (walker.node == end_) {
      turn.route.go_to(goal_);
    } else if (const NodeId next = pick(roadmap, walker, turn.random); next != kNoNode) {
      walker.led = weights_[roadmap.arc_between(walker.node, next)] < 0;
      walker.before = std::exchange(walker.node, next);
      walker.picked = true;
      turn.route.go_to(roadmap.place(next));
    }
  }
  return simulation.along_route(turn);
}

// It turns back only where there is no other link, or where a good way leads back.
NodeId Trails::pick(const Roadmap& roadmap, const Walker& walker, Random& random) const {
  NodeId chosen = walker.before;
  float best = -kInfinity;
  for (const Arc& arc : roadmap.graph().arcs_from(walker.node)) {
    const float weight = weights_[roadmap.id_of(arc)];
    if (arc.head == walker.before && weight > 0) continue;
    // The greatest of these is a draw in proportion to the exponentials, which would underflow.
    const float gumbel = -std::log(-std::log(uniform(random, 1e-7F, 1 - 1e-7F)));
    const float appeal = gumbel - options_.bias * weight;
    if (appeal > best) chosen = arc.head;
    best = std::max(best, appeal);
  }
  return chosen;
}

void Trails::after_step() {
  const Roadmap& roadmap = *roadmap_;
  for (Walker& walker : walkers_) {
    if (!std::exchange(walker.picked, false)) continue;
    add_weight(roadmap, walker.before, walker.node, options_.wear);
    for (const Arc& arc : roadmap.graph().arcs_from(walker.node)) {
      if (arc.head == walker.before) continue;
      add_weight(roadmap.arc_between(arc.head, walker.node), options_.spill * options_.wear);
    }
    extend_trail(roadmap, walker);
  }
}

void Trails::add_weight(const Roadmap& roadmap, NodeId one, NodeId other, float gain) {
  add_weight(roadmap.arc_between(one, other), gain);
  add_weight(roadmap.arc_between(other, one), gain);
}

void Trails::add_weight(ArcId arc, float gain) {
  if (weights_[arc] > 0) weights_[arc] += gain;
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
  mark_way(walkers_[simulation.agents().rank[id]].trail, goal);
}

void Trails::mark_way(std::vector<NodeId> way, Place goal) {
  const NodeId end = roadmap_->attach(goal, radius_ / 2);
  if (way.empty() || end == kNoNode || !roadmap_->connected(way.back(), end)) return;
  goal_ = goal;
  end_ = end;
  // The goal is only in sight, and the walker will yet walk the rest.
  while (const auto arc = roadmap_->oracle().first_move(way.back(), end)) way.push_back(arc->head);
  std::ranges::reverse(way);
  for (const NodeId node : way) {
    mark(node);
    if (std::ranges::count(good_, node) == 0) good_.push_back(node);
  }
}

// A node's lightest link is lighter than any link into it, so the weights fall to the goal.
void Trails::mark(NodeId node) {
  const std::span<const Arc> arcs = roadmap_->graph().arcs_from(node);
  float least = node == end_ ? kWeightAtTheGoal : 0;
  for (const Arc& arc : arcs) least = std::min(least, weights_[roadmap_->id_of(arc)]);
  if (least == 0) return;  // its way is cut
  for (const Arc& arc : arcs) {
    const float span = distance(roadmap_->place(node).at, roadmap_->place(arc.head).at) / radius_;
    float& own = weights_[roadmap_->arc_between(arc.head, node)];
    own = std::min(own, least + span);
  }
}

void Trails::draw(Sketch& sketch) const {
  constexpr float kBoldest = 40;
  const Roadmap& roadmap = *roadmap_;
  for (const Arc& arc : roadmap.graph().arcs()) {
    const ArcId id = roadmap.id_of(arc);
    const float boldness = std::clamp((weights_[id] - 1) / kBoldest, 0.0F, 1.0F);
    if (arc.tail < arc.head && std::exchange(drawn_[id], boldness) != boldness) {
      sketch.weigh(id, boldness, group_);
    }
  }
  std::vector<Vec2> ends;
  for (NodeId node = 0; end_ != kNoNode && node < roadmap.node_count(); ++node) {
    const auto arcs = roadmap.graph().arcs_from(node);
    const auto weight_of = [&](const Arc& arc) { return weights_[roadmap.id_of(arc)]; };
    const auto lightest = std::ranges::min_element(arcs, {}, weight_of);
    if (lightest == arcs.end() || weight_of(*lightest) > 0) continue;
    ends.push_back(roadmap.place(node).at);
    ends.push_back(node == end_ ? goal_.at : roadmap.place(lightest->head).at);
  }
  sketch.mark("good paths", Sketch::Kind::segments, ends, 0, 0, group_);
}

}  // namespace chase::agents
