#include "agents/simulation/zones.h"

namespace chase::agents {

void apply_zones(const Scene& scene, const Roadmap& roadmap, GroupId id, Group& group) {
  group.steering.shunned.clear();
  group.zone_weights.reset();
  std::vector<float> factors;
  for (const Zone& zone : scene.zones) {
    if (std::ranges::count(zone.avoided_by, id) == 0) continue;
    if (!group.zone_weights) group.zone_weights = std::make_unique<ArcWeights>(roadmap);
    group.steering.shunned.push_back(zone.outline);
    factors.resize(roadmap.graph().arcs().size(), 1);
    for (const Arc& arc : roadmap.graph().arcs()) {
      if (!overlaps(zone.outline, roadmap.place(arc.tail).at, roadmap.place(arc.head).at)) continue;
      float& factor = factors[roadmap.id_of(arc)];
      factor = std::max(factor, zone.cost);
      group.zone_weights->scale(roadmap.id_of(arc), factor);
    }
  }
  group.steering.weights = group.zone_weights.get();
}

}  // namespace chase::agents
