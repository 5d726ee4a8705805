#pragma once

#include <span>
#include <string_view>

#include "agents/simulation/simulation.h"
#include "cpd/harness/trace.h"

namespace chase::agents {

/// What a part draws on, for one frame of a trace.
class Sketch {
 public:
  using Kind = Trace::Mark::Kind;

  /// `links` is the trace's link for each arc of the roadmap.
  Sketch(Trace& trace, Trace::Frame& frame, std::span<const std::uint32_t> links, bool first)
      : trace_(trace), frame_(frame), links_(links), first_(first) {}

  /// True in the first frame, which is the one for what never changes.
  bool first() const { return first_; }

  /// A mark in a layer that the player can hide. The layer takes the colour of `group`.
  void mark(std::string_view layer, Kind kind, std::span<const Vec2> points, float radius = 0,
            float z = 0, GroupId group = Trace::kNoGroup);

  /// From now on, draws an arc's link bolder, by a weight from 0 to 1.
  void weigh(ArcId arc, float weight);

  /// An area of the scenery, such as a goal. Call it only when first().
  void shape(Trace::Shape::Kind kind, const Polygon& outline, float z, GroupId group,
             std::string_view label = {});

  // For whatever the above cannot say.
  Trace& trace() { return trace_; }
  Trace::Frame& frame() { return frame_; }
  std::uint32_t link_of(ArcId arc) const { return links_[arc]; }

 private:
  Trace& trace_;
  Trace::Frame& frame_;
  std::span<const std::uint32_t> links_;
  bool first_;
};

Trace::Points trace_points(std::span<const Vec2> points, float z);

}  // namespace chase::agents
