#include "agents/simulation/timeline.h"

#include <chrono>
#include <set>
#include <utility>

namespace chase::agents {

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
    Network network =
        versions_.empty()
            ? build_network(*world, scene.roadmap, scene.roadmap_seed.value_or(seed), threads)
            : repair_network(versions_.back().roadmap->network(), *world, scene.roadmap, threads);
    auto roadmap = std::make_shared<const Roadmap>(*world, std::move(network),
                                                   scene.roadmap.clearance, threads);
    versions_.push_back({time, std::move(world), std::move(roadmap)});
  }
  build_seconds_ =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

}  // namespace chase::agents
