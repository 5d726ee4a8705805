#include "agents/simulation/timeline.h"

#include <chrono>
#include <map>
#include <set>
#include <utility>

namespace chase::agents {
namespace {

// Its roadmaps are repaired from those of `before`, or without that sampled from `seed`.
Timeline::Version version_of(const Scene& scene, float time, std::shared_ptr<const World> world,
                             const Timeline::Version* before, std::uint64_t seed,
                             unsigned threads) {
  std::map<float, std::shared_ptr<const Roadmap>> by_clearance;
  std::vector<std::shared_ptr<const Roadmap>> roadmaps;
  for (const GroupPlan& group : scene.groups) {
    std::shared_ptr<const Roadmap>& roadmap = by_clearance[group.clearance];
    if (!roadmap) {
      RoadmapOptions options = scene.roadmap;
      options.clearance = group.clearance;
      Network network = before == nullptr
                            ? build_network(*world, options, seed, threads)
                            : repair_network(before->roadmaps[roadmaps.size()]->network(), *world,
                                             options, threads);
      roadmap =
          std::make_shared<const Roadmap>(*world, std::move(network), group.clearance, threads);
    }
    roadmaps.push_back(roadmap);
  }
  return {time, std::move(world), by_clearance.rbegin()->second, std::move(roadmaps)};
}

}  // namespace

const Roadmap& Timeline::Version::roadmap_for(float radius) const {
  const Roadmap* best = roadmap.get();
  for (const auto& each : roadmaps) {
    if (each->clearance() >= radius && each->clearance() < best->clearance()) best = each.get();
  }
  return *best;
}

Timeline::Timeline(const Scene& scene, std::uint64_t seed, unsigned threads) {
  const auto started = std::chrono::steady_clock::now();
  const auto plan =
      std::make_shared<const WorldPlan>(settle(scene.world, scene.world_seed.value_or(seed)));
  std::set<float> changes{0};
  for (const Obstacle& obstacle : plan->obstacles) {
    changes.insert({obstacle.appears, obstacle.vanishes});
  }
  for (const float time : changes) {
    if (time > scene.step * static_cast<float>(scene.steps)) break;
    auto world = std::make_shared<const World>(plan, time);
    if (!versions_.empty() &&
        world->surfaces().size() != versions_.back().world->surfaces().size()) {
      throw InputError(plan->location, "an obstacle that comes or goes covers a whole surface");
    }
    versions_.push_back(version_of(scene, time, std::move(world),
                                   versions_.empty() ? nullptr : &versions_.back(),
                                   scene.roadmap_seed.value_or(seed), threads));
  }
  build_seconds_ =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

Timeline::Version Timeline::amended(const Scene& scene, std::size_t version,
                                    std::shared_ptr<const World> world, unsigned threads) const {
  const Version& before = versions_[version];
  return version_of(scene, before.begins, std::move(world), &before, 0, threads);
}

}  // namespace chase::agents
