#include "agents/simulation/zones.h"

namespace chase::agents {

std::unique_ptr<ArcWeights> weigh_zones(const Scene& scene, const Roadmap& roadmap, GroupId id) {
  std::unique_ptr<ArcWeights> weights;
  std::vector<float> factors;
  for (const Zone& zone : scene.zones) {
    if (std::ranges::count(zone.avoided_by, id) == 0) continue;
    if (!weights) weights = std::make_unique<ArcWeights>(roadmap);
    factors.resize(roadmap.graph().arcs().size(), 1);
    for (const Arc& arc : roadmap.graph().arcs()) {
      if (!overlaps(zone.outline, roadmap.place(arc.tail).at, roadmap.place(arc.head).at)) continue;
      float& factor = factors[roadmap.id_of(arc)];
      factor = std::max(factor, zone.cost);
      weights->scale(roadmap.id_of(arc), factor);
    }
  }
  return weights;
}

void apply_zones(const Scene& scene, const Roadmap& roadmap, GroupId id, Group& group) {
  group.steering.shunned.clear();
  for (const Zone& zone : scene.zones) {
    if (std::ranges::count(zone.avoided_by, id) > 0) group.steering.shunned.push_back(zone.outline);
  }
  group.zone_weights = weigh_zones(scene, roadmap, id);
  group.steering.weights = group.zone_weights.get();
}

}  // namespace chase::agents
