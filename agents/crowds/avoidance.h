#pragma once

#include <functional>
#include <memory>

#include "agents/crowds/avoider.h"
#include "agents/crowds/clusters.h"
#include "agents/crowds/impatience.h"
#include "agents/crowds/perception.h"

namespace chase::agents {

/// A scene's [avoidance] table, checked.
struct AvoidanceOptions {
  std::function<std::unique_ptr<Avoider>()> make_avoider;
  Attention attention;
  Swerves swerves;
  float haste;
  float right_of_way;
  float beat;  ///< What a second is to a pedestrian.
  float time_gap;
  Proxies proxies;
  ClusterOptions clusters;
  std::uint32_t cluster_steps;
  std::uint32_t coast_steps;
  std::uint32_t coast_beats;
  bool guard;
};

/// The stage that turns every agent's preferred velocity into a safe one.
std::unique_ptr<Stage> make_avoidance(const Simulation& simulation, AvoidanceOptions options);

}  // namespace chase::agents
