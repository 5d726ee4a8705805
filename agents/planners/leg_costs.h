#pragma once

#include <vector>

#include "agents/planners/link_bands.h"
#include "agents/planners/route_preferences.h"

namespace chase::agents {

/// What a unit of a straight way costs a group for its slopes; 1 on the level, and never less.
float slope_penalty(const World& world, Place from, Vec2 to, const RoutePreferences& preferences);

/// Whether a straight way is anywhere steeper than the group can manage.
bool too_steep(const World& world, Place from, Vec2 to, const RoutePreferences& preferences);

/// What the legs of an elastic roadmap cost one group.
class LegCosts {
 public:
  /// Both must outlive it. `radius` is that of the group's bodies.
  LegCosts(const ElasticRoadmap& roadmap, const Traffic& traffic,
           const RoutePreferences& preferences, float radius);

  /// Takes in added links, and the group's own weights, which may be null. Call it after each
  /// update of the roadmap.
  void refresh(const ArcWeights* weights);

  /// Infinite for a leg that is broken, closed or too narrow.
  float operator()(Leg leg) const;

  /// No leg costs less than its length times this, which is at most 1.
  float least_rate() const {
    return weights_ == nullptr || weights_->never_cheaper() ? 1 : weights_->least_factor();
  }

  const ElasticRoadmap& roadmap() const { return roadmap_; }
  const Traffic& traffic() const { return traffic_; }
  const RoutePreferences& preferences() const { return preferences_; }

 private:
  const ElasticRoadmap& roadmap_;
  const Traffic& traffic_;
  RoutePreferences preferences_;
  float radius_;
  const ArcWeights* weights_ = nullptr;
  std::vector<float> penalties_;  // by leg: for slopes and width
  std::vector<ArcId> arcs_;       // by leg of the fixed roadmap
};

}  // namespace chase::agents
