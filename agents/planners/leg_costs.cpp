#include "agents/planners/leg_costs.h"

namespace chase::agents {
namespace {

// Too steep a way is not closed, so that a vehicle that finds itself on one can leave it.
constexpr float kTooSteepPenalty = 100;

struct Slopes {
  float ascent = 0;  // for each unit of length
  float steepest = 0;
};

Slopes slopes_along(const World& world, Place from, Vec2 to) {
  constexpr int kSamples = 6;
  const Vec2 stride = (to - from.at) / kSamples;
  const float run = std::max(length(stride), 1e-3F);
  Slopes slopes;
  for (int sample = 0; sample < kSamples; ++sample) {
    const Place next = world.has_storeys() ? world.advance(from, from.at + stride, 0)
                                           : Place{from.at + stride, from.surface};
    const float grade = (world.height_at(next) - world.height_at(from)) / run;
    slopes.ascent += std::max(grade, 0.0F) / kSamples;
    slopes.steepest = std::max(slopes.steepest, std::abs(grade));
    from = next;
  }
  return slopes;
}

}  // namespace

float slope_penalty(const World& world, Place from, Vec2 to, const RoutePreferences& preferences) {
  if (preferences.climb == 0 && preferences.steepest == kInfinity) return 1;
  const Slopes slopes = slopes_along(world, from, to);
  return (1 + preferences.climb * slopes.ascent) *
         (slopes.steepest > preferences.steepest ? kTooSteepPenalty : 1);
}

bool too_steep(const World& world, Place from, Vec2 to, const RoutePreferences& preferences) {
  return preferences.steepest < kInfinity &&
         slopes_along(world, from, to).steepest > preferences.steepest;
}

LegCosts::LegCosts(const ElasticRoadmap& roadmap, const Traffic& traffic,
                   const RoutePreferences& preferences, float radius)
    : roadmap_(roadmap), traffic_(traffic), preferences_(preferences), radius_(radius) {
  refresh(nullptr);
}

void LegCosts::refresh(const ArcWeights* weights) {
  weights_ = weights;
  const Roadmap& fixed = roadmap_.roadmap();
  while (penalties_.size() < 2 * roadmap_.links().size()) {
    const Leg leg = Leg::from_index(static_cast<std::uint32_t>(penalties_.size()));
    const Place from = fixed.place(roadmap_.tail(leg));
    const Place to = fixed.place(roadmap_.head(leg));
    const bool added = roadmap_.is_added(leg.link);
    const bool fits =
        radius_ <= fixed.clearance() || (!added && fixed.world().clear(from, to, radius_));
    penalties_.push_back(fits ? slope_penalty(fixed.world(), from, to.at, preferences_)
                              : kInfinity);
    if (!added) arcs_.push_back(fixed.arc_between(roadmap_.tail(leg), roadmap_.head(leg)));
  }
}

float LegCosts::operator()(Leg leg) const {
  const ElasticRoadmap::Link& link = roadmap_.links()[leg.link];
  if (link.state == ElasticRoadmap::State::broken) return kInfinity;
  const float cost =
      link.length * penalties_[leg.index()] * (1 + preferences_.crowding * traffic_.crowding(leg));
  if (weights_ == nullptr || roadmap_.is_added(leg.link)) return cost;
  const Cost weight = (*weights_)[arcs_[leg.index()]];
  if (weight == ArcWeights::kClosed) return kInfinity;
  return cost * static_cast<float>(weight) / (link.rest * Roadmap::kCostPerUnit);
}

}  // namespace chase::agents
