#include "scenarios/replay/svg_stage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace chase::replay {
namespace {

using namespace drawing;

using Kind = Trace::Shape::Kind;

constexpr float kHeightSlack = 0.01F;  // as on the page

bool winds_left(const Trace::Points& ring) {
  double area = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Trace::Point& next = ring[(i + 1) % ring.size()];
    area += double{ring[i].x - next.x} * (ring[i].y + next.y);
  }
  return area > 0;
}

std::string filled(const std::string& path, Colour colour, double opacity = 1) {
  if (path.empty()) return "";
  return fmt::format("<path d=\"{}\" fill=\"{}\" fill-opacity=\"{}\"/>\n", path, hex(colour),
                     opacity);
}

std::string edged(const std::string& path, Colour colour, double edge, double opacity = 1) {
  if (path.empty()) return "";
  return fmt::format(R"(<g stroke="{}" stroke-width="{}">{}</g>)", hex(colour), edge,
                     filled(path, colour, opacity));
}

}  // namespace

SvgStage::SvgStage(const Trace& trace, std::size_t storey, double most_width, double most_height)
    : trace_(trace), storey_(storey) {
  measure();
  if (left_ > right_) cover(0, 0);
  if (right_ == left_) right_ += 1;
  if (high_ == low_) high_ += 1;
  scale_ = std::min(most_width / (right_ - left_), most_height / (high_ - low_));
}

void SvgStage::cover(float x, float y, float margin) {
  left_ = std::min<double>(left_, x - margin);
  right_ = std::max<double>(right_, x + margin);
  low_ = std::min<double>(low_, y - margin);
  high_ = std::max<double>(high_, y + margin);
}

void SvgStage::measure() {
  const auto cover_cells = [&](Trace::Point corner, std::uint32_t columns, float step_x,
                               std::uint32_t rows, float step_y) {
    cover(corner.x, corner.y);
    cover(corner.x + static_cast<float>(columns) * step_x,
          corner.y + static_cast<float>(rows) * step_y);
  };
  if (const Trace::Grid& grid = trace_.grid; !grid.costs.empty()) {
    cover_cells(grid.origin, grid.width, grid.cell_size, grid.height, grid.cell_size);
  }
  if (const Trace::HeightField& field = trace_.terrain; !field.heights.empty()) {
    cover_cells(field.origin, field.columns - 1, field.step_x, field.rows - 1, field.step_y);
  }
  for (const Trace::Shape& shape : trace_.shapes) {
    for (const Trace::Point& point : shape.outline) cover(point.x, point.y);
  }
  for (const Trace::Point& node : trace_.roadmap.nodes) cover(node.x, node.y);
  for (const Trace::Take& take : trace_.takes) {
    for (const Trace::Frame& frame : take.frames) {
      for (const Trace::Agent& agent : frame.agents) {
        if (agent.presence == Trace::Presence::gone) continue;
        cover(agent.x, agent.y, trace_.groups[agent.group].radius);
      }
    }
  }
}

std::size_t SvgStage::storey_of(float z) const {
  const auto& storeys = trace_.storeys;
  const auto above = std::ranges::upper_bound(storeys, z + kHeightSlack, {}, &Trace::Storey::base);
  return std::max<std::size_t>(above - storeys.begin(), 1) - 1;
}

bool SvgStage::shows(const Trace::Shape& shape) const {
  const auto [low, high] = std::ranges::minmax(shape.outline, {}, &Trace::Point::z);
  const float rise = shape.kind == Kind::floor ? 0 : std::max(0.F, shape.height - 2 * kHeightSlack);
  return storey_of(low.z) <= storey_ && storey_ <= storey_of(high.z + rise);
}

std::string SvgStage::place(float x, float y) const {
  const auto tenths = [&](double length) { return std::round(pixels(length) * 10) / 10; };
  return fmt::format("{} {}", tenths(x - left_), tenths(trace_.y_down ? y - low_ : high_ - y));
}

std::string SvgStage::line(const Trace::Points& points) const {
  std::string path;
  for (const Trace::Point& point : points) {
    path.append(path.empty() ? "M" : " ").append(place(point.x, point.y));
  }
  return path;
}

std::string SvgStage::in_cells(Trace::Point corner, float step_x, float step_y,
                               const std::string& markup) const {
  return fmt::format(R"svg(<g transform="translate({}) scale({:.6g} {:.6g})" )svg"
                     R"svg(shape-rendering="crispEdges">{}</g>)svg",
                     place(corner.x, corner.y), pixels(step_x),
                     pixels(trace_.y_down ? step_y : -step_y), markup);
}

std::string SvgStage::on_grid(const std::string& markup) const {
  const Trace::Grid& grid = trace_.grid;
  if (grid.costs.empty() || !shows(grid.origin.z)) return "";
  return in_cells(grid.origin, grid.cell_size, grid.cell_size, markup);
}

std::string SvgStage::grid() const {
  const Trace::Grid& grid = trace_.grid;
  const auto cells = [&](auto wanted) {
    return cells_path(grid.width, grid.height, [&](std::size_t x, std::size_t y) {
      return wanted(grid.costs[y * grid.width + x]);
    });
  };
  return on_grid(
      filled(cells([](int cost) { return cost == 0; }), shade("wall")) +
      filled(cells([](int cost) { return cost != 0 && cost != 100; }), shade("costly"), 0.5));
}

// Bands of height, each a little darker for lying on the last.
std::string SvgStage::terrain() const {
  constexpr std::uint32_t kMostSamples = 128;
  constexpr int kBands = 8;
  const Trace::HeightField& field = trace_.terrain;
  if (field.columns < 2 || field.rows < 2 || storey_ > 0) return "";
  const std::uint32_t columns = std::min(field.columns - 1, kMostSamples);
  const std::uint32_t rows = std::min(field.rows - 1, kMostSamples);
  const auto [low, high] = std::ranges::minmax(field.heights);
  std::string bands;
  for (int band = 1; band < kBands; ++band) {
    const float level = std::lerp(low, high, static_cast<float>(band) / kBands);
    const auto above = [&](std::size_t x, std::size_t y) {
      return field.heights[y * field.rows / rows * field.columns + x * field.columns / columns] >
             level;
    };
    bands += filled(cells_path(columns, rows, above), shade("ramp"), 0.08);
  }
  const auto stretch = [](std::uint32_t samples, std::uint32_t cells) {
    return static_cast<float>(samples - 1) / static_cast<float>(cells);
  };
  return in_cells(field.origin, field.step_x * stretch(field.columns, columns),
                  field.step_y * stretch(field.rows, rows), bands);
}

// Outlines wind one way and holes the other, so that shapes that overlap fill as their union.
std::string SvgStage::outline(const Trace::Shape& shape) const {
  const auto wound = [&](Trace::Points ring, bool left) {
    if (winds_left(ring) != left) std::ranges::reverse(ring);
    return ring.empty() ? "" : line(ring) + "z";
  };
  std::string path = wound(shape.outline, true);
  for (const Trace::Points& hole : shape.holes) path += wound(hole, false);
  return path;
}

std::string SvgStage::floors() const {
  if (std::ranges::count(trace_.shapes, Kind::floor, &Trace::Shape::kind) == 0) {
    return filled(fmt::format("M0 0h{:.1f}v{:.1f}H0z", width(), height()), shade("floor"));
  }
  std::string path;
  for (const Trace::Shape& shape : trace_.shapes) {
    if (shape.kind == Kind::floor && shows(shape)) path += outline(shape);
  }
  return edged(path, shade("wall"), 3) + edged(path, shade("floor"), 1);
}

std::string SvgStage::areas_and_obstacles() const {
  std::string areas;
  std::string obstacles;
  for (const Trace::Shape& shape : trace_.shapes) {
    if (shape.kind == Kind::floor || !shows(shape)) continue;
    if (shape.kind == Kind::obstacle) {
      obstacles += outline(shape);
      continue;
    }
    const Colour plain = shape.kind == Kind::goal ? nth_colour(2) : shade("alarm");
    areas += edged(outline(shape), shape.group == Trace::kNoGroup ? plain : nth_colour(shape.group),
                   1, 0.16);
  }
  return areas + edged(obstacles, shade("wall"), 1);
}

std::string SvgStage::markup() const {
  return floors() + terrain() + grid() + areas_and_obstacles();
}

}  // namespace chase::replay
