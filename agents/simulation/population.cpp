// The part of Simulation by which agents come, go and change.
#include <stdexcept>

#include "agents/simulation/own_roadmaps.h"
#include "agents/simulation/simulation.h"
#include "agents/simulation/spawn.h"
#include "agents/simulation/stuck_watch.h"
#include "cpd/support/text.h"

namespace chase::agents {

void Behaviour::agent_joined(Simulation& simulation, AgentId id) {
  const GroupPlan& plan = simulation.group(simulation.agents().group[id]).plan;
  throw std::invalid_argument(concat("the group ", quote(plan.name),
                                     " can take no more agents: ", quote(plan.behaviour.entry.name),
                                     " serves only those that it began with"));
}

void Simulation::set_presence(AgentId id, Presence presence) {
  agents_.presence[id] = presence;
  agents_.velocity[id] = agents_.preferred[id] = agents_.chosen[id] = {};
  neighbours_stale_ = true;
}

void Simulation::put(AgentId id, Place place) {
  agents_.position[id] = place.at;
  agents_.surface[id] = place.surface;
  agents_.z[id] = world_->height_at(place);
  if (Route& route = agents_.route[id]; route.has_goal()) route.go_to(route.goal);
  neighbours_stale_ = true;
}

void Simulation::regroup(AgentId id, GroupId to) {
  std::vector<AgentId>& old = groups_[agents_.group[id]].members;
  agents_.rank[old.back()] = agents_.rank[id];
  old[agents_.rank[id]] = old.back();
  old.pop_back();
  agents_.group[id] = to;
  agents_.rank[id] = static_cast<std::uint32_t>(groups_[to].members.size());
  groups_[to].members.push_back(id);
}

void Simulation::transfer(AgentId id, GroupId to) {
  regroup(id, to);
  const float radius = agents_.radius[id];
  equip(agents_, id, groups_[to].plan);
  if (agents_.radius[id] > radius) {
    agents_.radius[id] =
        world_->walls(agents_.surface[id]).clearance(agents_.position[id], agents_.radius[id]);
  }
  if (own_roadmaps_) own_roadmaps_->forget(id);
  agents_.route[id].stop();
  agents_.gaze[id] = {};
  groups_[to].behaviour->agent_joined(*this, id);
}

AgentId Simulation::add(GroupId to, Place place) {
  Group& group = groups_[to];
  const bool is_new = group.removed.empty();
  const AgentId id = is_new ? agents_.size() : group.removed.back();
  const auto rank = is_new ? static_cast<std::uint32_t>(group.members.size()) : agents_.rank[id];
  if (is_new) group.members.push_back(id);
  renew_agent(agents_, id, options_.seed, agents_made_);
  agents_.group[id] = to;
  agents_.rank[id] = rank;
  equip(agents_, id, group.plan);
  stand_at(agents_, id, group.plan, *world_, place);
  try {
    group.behaviour->agent_joined(*this, id);
  } catch (...) {
    agents_.presence[id] = Presence::removed;
    if (is_new) {
      group.members.pop_back();
      drop_last_agent(agents_);
    }
    throw;
  }
  if (is_new) {
    order_.push_back(id);
    first_groups_.push_back(to);
  } else {
    group.removed.pop_back();
  }
  ++agents_made_;
  if (!forfeits_.empty() || group.plan.overrun == Overrun::forfeit) renew_entries(id, forfeits_);
  stuck_watch_->renew(*this, id);
  neighbours_stale_ = true;
  for (const auto& stage : stages_) stage.part->agent_added(*this, id);
  return id;
}

void Simulation::remove(AgentId id) {
  set_presence(id, Presence::removed);
  agents_.route[id].stop();
  announce(&Part::agent_removed, id);
  // Or the ids of evaders that join their captors would never be used again.
  if (agents_.group[id] != first_groups_[id]) regroup(id, first_groups_[id]);
  groups_[first_groups_[id]].removed.push_back(id);
  if (own_roadmaps_) own_roadmaps_->forget(id);
  bodies_stale_ = true;
}

void Simulation::relocate(AgentId id, Place place) {
  put(id, place);
  announce(&Part::agent_changed, id);
}

void Simulation::set_radius(AgentId id, float radius) {
  if (agents_.radius[id] == radius) return;
  agents_.radius[id] = radius;
  bodies_stale_ = true;
  if (!own_roadmaps_) own_roadmaps_ = std::make_unique<OwnRoadmaps>();
  own_roadmaps_->fit(*this, id);
  relocate(id, agents_.place(id));  // so that it plans again
}

void Simulation::set_speed(AgentId id, float speed) {
  if (agents_.speed[id] == speed) return;
  agents_.speed[id] = speed;
  agents_.max_speed[id] = std::max(speed, groups_[agents_.group[id]].plan.max_speed);
  bodies_stale_ = true;
  announce(&Part::agent_changed, id);
}

void Simulation::measure_bodies() {
  float speed = 0;
  largest_radius_ = 0;
  for (const GroupPlan& plan : scene_.groups) {
    largest_radius_ = std::max(largest_radius_, plan.radius);
    speed = std::max({speed, plan.speed * (1 + plan.speed_spread), plan.max_speed});
  }
  for (AgentId id = 0; id < agents_.size(); ++id) {
    if (agents_.presence[id] == Presence::removed) continue;
    largest_radius_ = std::max(largest_radius_, agents_.radius[id]);
    speed = std::max(speed, agents_.max_speed[id]);
  }
  longest_stride_ = speed * dt();
  bodies_stale_ = false;
}

void Simulation::announce(void (Part::*hook)(Simulation&, AgentId), AgentId id) {
  for (Group& group : groups_) (*group.behaviour.*hook)(*this, id);
  for (const auto& stage : stages_) (*stage.part.*hook)(*this, id);
}

}  // namespace chase::agents
