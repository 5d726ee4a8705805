#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Roadmaps for the agents whose radius is no longer their group's. Radii are rounded up to a few
/// sizes, so that agents share them.
class OwnRoadmaps {
 public:
  /// Null for an agent that keeps to its group's roadmap.
  Navigator* navigator(AgentId id, unsigned worker) {
    Size* const size = id < sizes_.size() ? sizes_[id] : nullptr;
    return size != nullptr && size->roadmap ? &size->navigators[worker] : nullptr;
  }

  /// Gives an agent the roadmap for its radius, and builds that if it is the first of its size.
  void fit(const Simulation& simulation, AgentId id);

  void forget(AgentId id) { renew_entries(id, sizes_); }
  void world_changed(const Simulation& simulation);

 private:
  struct Size {
    std::unique_ptr<Roadmap> roadmap;  // null if the world has no place for a node
    std::unique_ptr<ArcWeights> zone_weights;
    std::vector<Navigator> navigators;  // by worker
  };

  static Size build(const Simulation& simulation, GroupId group, float clearance);

  std::map<std::pair<GroupId, float>, Size> built_;  // by group and clearance
  std::vector<Size*> sizes_;                         // by agent
};

}  // namespace chase::agents
