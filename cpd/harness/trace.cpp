#include "cpd/harness/trace.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string_view>

#include "cpd/grid/map.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

void require(bool holds, std::string_view otherwise) {
  if (!holds) throw std::invalid_argument(std::string(otherwise));
}

template <class... Numbers>
void require_finite(Numbers... numbers) {
  require((std::isfinite(numbers) && ...), "a number is not finite");
}

void require_index(std::size_t index, std::size_t count, std::string_view what) {
  if (index < count) return;
  throw std::invalid_argument(concat("there is no ", what, " ", index, ", of ", count));
}

void check_points(const Trace::Points& points) {
  for (const Trace::Point& point : points) require_finite(point.x, point.y, point.z);
}

void check_owner(const Trace& trace, std::uint16_t group) {
  if (group != Trace::kNoGroup) require_index(group, trace.groups.size(), "group");
}

void check_ground(const Trace::Grid& grid, const Trace::HeightField& terrain) {
  require(grid.costs.size() == std::size_t{grid.width} * grid.height,
          "the grid's cells do not match its size");
  require(terrain.heights.size() == std::size_t{terrain.columns} * terrain.rows,
          "the terrain's heights do not match its size");
  check_points({grid.origin, terrain.origin});
  require_finite(grid.cell_size, terrain.step_x, terrain.step_y);
  require(grid.cell_size > 0 && terrain.step_x > 0 && terrain.step_y > 0,
          "a cell's size is not positive");
  for (const float height : terrain.heights) require_finite(height);
}

void check_agents(const Trace& trace, const Trace::Frame& frame) {
  for (const Trace::Agent& agent : frame.agents) {
    require_finite(agent.x, agent.y, agent.z, agent.heading);
    require_index(agent.group, trace.groups.size(), "group");
    if (agent.state != 0) require_index(agent.state, trace.states.size(), "state");
  }
  for (const Trace::Thought& thought : frame.thoughts) {
    require_finite(thought.ns);
    if (thought.agent == Trace::kAllAgents) continue;
    require_index(thought.agent, frame.agents.size(), "agent");
  }
}

}  // namespace

void check_scenery(const Trace& trace) {
  require_finite(trace.period_x, trace.period_y);
  check_ground(trace.grid, trace.terrain);
  for (const Trace::Shape& shape : trace.shapes) {
    require(shape.outline.size() >= 2, "a shape has fewer than two points");
    check_points(shape.outline);
    std::ranges::for_each(shape.holes, check_points);
    require_finite(shape.height);
    check_owner(trace, shape.group);
  }
  for (const Trace::Storey& storey : trace.storeys) require_finite(storey.base);
  require(std::ranges::is_sorted(trace.storeys, {}, &Trace::Storey::base),
          "the storeys are not in order of height");
  check_points(trace.roadmap.nodes);
  for (const Trace::Link& link : trace.roadmap.links) {
    require_index(std::max(link.from, link.to), trace.roadmap.nodes.size(), "roadmap node");
  }
  for (const Trace::Group& group : trace.groups) {
    require_finite(group.radius, group.view_range, group.view_angle);
    require(group.radius >= 0 && group.view_range >= 0, "a group's radius is negative");
  }
  for (const Trace::Layer& layer : trace.layers) check_owner(trace, layer.group);
}

void check_frame(const Trace& trace, const Trace::Frame& frame) {
  require_finite(frame.time);
  check_agents(trace, frame);
  for (const Trace::Mark& mark : frame.marks) {
    require_index(mark.layer, trace.layers.size(), "layer");
    require_finite(mark.radius);
    require(mark.radius >= 0, "a mark's radius is negative");
    check_points(mark.points);
  }
  for (const auto* changes : {&frame.cells, &frame.beliefs}) {
    for (const Trace::CellChange& change : *changes) {
      require(change.x < trace.grid.width && change.y < trace.grid.height,
              "a changed cell is off the grid");
    }
  }
  for (const Trace::LinkChange& change : frame.links) {
    require_index(change.link, trace.roadmap.links.size(), "link");
    require_finite(change.weight);
    check_points(change.bends);
  }
  require(frame.numbers.empty() || frame.numbers.size() == trace.series.size(),
          "a frame's numbers do not match the series");
  for (const float number : frame.numbers) require_finite(number);
}

Trace::Grid trace_grid(const Map& map) {
  Trace::Grid grid{.width = static_cast<std::uint32_t>(map.width()),
                   .height = static_cast<std::uint32_t>(map.height()),
                   .costs = std::vector<std::uint16_t>(map.cell_count())};
  for (const Cell cell : map.passable_cells()) {
    grid.costs[map.index(cell)] = static_cast<std::uint16_t>(map.cost_percent(cell));
  }
  return grid;
}

void check_trace(const Trace& trace) {
  check_scenery(trace);
  require(!trace.takes.empty(), "there is no take");
  for (const Trace::Take& take : trace.takes) {
    require_finite(take.limit_ns, take.limit_expansions);
    require(!take.frames.empty(), "a take has no frame");
    for (const Trace::Frame& frame : take.frames) check_frame(trace, frame);
    require(std::ranges::is_sorted(take.frames, {}, &Trace::Frame::time),
            "the frames are not in order of time");
  }
}

}  // namespace chase
