#include "scenarios/drawing/svg.h"

#include <fmt/core.h>

#include <map>
#include <utility>

namespace chase::replay {

std::string svg_document(double width, double height, std::string_view title,
                         std::string_view body) {
  const std::string style = fmt::format(
      R"(font-family="system-ui, sans-serif" font-size="13" fill="{}" stroke-linecap="round")",
      hex(shade("ink")));
  return experiments::svg_file(width, height, title, style, body);
}

void SvgLegend::add(Colour colour, std::string_view name) {
  const double width = 30 + 7.5 * static_cast<double>(experiments::length_of(name));
  if (x_ > left_ && x_ + width > right_) {
    x_ = left_;
    y_ += kLine;
  }
  markup_ += fmt::format(R"(<circle cx="{:.0f}" cy="{:.0f}" r="5" fill="{}"/>)", x_ + 5, y_ + 10,
                         hex(colour));
  markup_ += svg_text(x_ + 15, y_ + 14, name);
  x_ += width;
}

std::string cells_path(std::uint32_t width, std::uint32_t height,
                       const std::function<bool(std::uint32_t, std::uint32_t)>& covered) {
  // A run of cells grows downward for as long as each row has the same run.
  using Tops = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;
  std::string path;
  Tops open;
  for (std::uint32_t y = 0; y <= height; ++y) {
    Tops going_on;
    for (std::uint32_t x = 0; y < height && x < width; ++x) {
      const std::uint32_t first = x;
      while (x < width && covered(x, y)) ++x;
      if (x == first) continue;
      const auto above = open.extract({first, x - first});
      going_on[{first, x - first}] = above ? above.mapped() : y;
    }
    for (const auto& [run, top] : open) {
      path += fmt::format("M{0} {1}h{2}v{3}h-{2}z", run.first, top, run.second, y - top);
    }
    open = std::move(going_on);
  }
  return path;
}

}  // namespace chase::replay
