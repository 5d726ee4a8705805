#include "agents/simulation/own_roadmaps.h"

#include <cmath>

#include "agents/simulation/zones.h"

namespace chase::agents {

void OwnRoadmaps::fit(const Simulation& simulation, AgentId id) {
  constexpr float kSizesInADoubling = 8;
  constexpr float kRounding = 1e-3F;
  forget(id);
  const GroupId group = simulation.agents().group[id];
  const GroupPlan& plan = simulation.group(group).plan;
  const float size = std::ceil(
      kSizesInADoubling * std::log2(simulation.agents().radius[id] / plan.radius) - kRounding);
  // A scene that sets roadmap.clearance has asked for one roadmap for all.
  if (size == 0 || plan.clearance != plan.radius) return;
  const float clearance = plan.radius * std::exp2(size / kSizesInADoubling);
  auto found = built_.find({group, clearance});
  if (found == built_.end()) {
    found = built_.emplace(std::pair(group, clearance), build(simulation, group, clearance)).first;
  }
  sizes_[id] = &found->second;
}

void OwnRoadmaps::world_changed(const Simulation& simulation) {
  std::vector<AgentId> resized;
  for (AgentId id = 0; id < sizes_.size(); ++id) {
    if (std::exchange(sizes_[id], nullptr) != nullptr) resized.push_back(id);
  }
  built_.clear();
  for (const AgentId id : resized) fit(simulation, id);
}

OwnRoadmaps::Size OwnRoadmaps::build(const Simulation& simulation, GroupId group, float clearance) {
  const Scene& scene = simulation.scene();
  const RunOptions& run = simulation.options();
  RoadmapOptions options = scene.roadmap;
  options.clearance = clearance;
  Network network = build_network(simulation.world(), options,
                                  scene.roadmap_seed.value_or(run.seed), run.threads);
  Size size;
  if (network.places.empty()) return size;
  size.roadmap =
      std::make_unique<Roadmap>(simulation.world(), std::move(network), clearance, run.threads);
  size.zone_weights = weigh_zones(scene, *size.roadmap, group);
  for (unsigned worker = 0; worker < simulation.workers(); ++worker) {
    size.navigators.emplace_back(*size.roadmap, size.zone_weights.get());
  }
  return size;
}

}  // namespace chase::agents
