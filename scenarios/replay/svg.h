#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "scenarios/experiments/markup.h"

// What the pictures share.
namespace chase::replay {

using experiments::svg_text;

/// Colours as 0xRRGGBB. Each constant has its namesake in the light theme of page/page.css.
using Colour = std::uint32_t;
inline constexpr Colour kCard = 0xffffff;
inline constexpr Colour kInk = 0x1c2330;
inline constexpr Colour kQuiet = 0x626c7c;
inline constexpr Colour kFloor = 0xfcfbf8;
inline constexpr Colour kWall = 0x566073;
inline constexpr Colour kCostly = 0xd9a21b;
inline constexpr Colour kClosed = 0x8e2a4f;
inline constexpr Colour kAlarm = 0xd1242f;
inline constexpr Colour kLink = 0x7f93b2;
inline constexpr Colour kRamp = 0x8a6d3b;

/// Eight that differ, and then the same again.
Colour nth_colour(std::size_t index);

/// "#rrggbb".
std::string hex(Colour colour);

/// A whole file. `title` is plain text, and `body` is markup.
std::string svg_document(double width, double height, std::string_view title,
                         std::string_view body);

/// A row of coloured dots with their names, which wraps.
class SvgLegend {
 public:
  SvgLegend(double left, double top, double right)
      : left_(left), right_(right), x_(left), y_(top) {}

  void add(Colour colour, std::string_view name);
  const std::string& markup() const { return markup_; }
  double bottom() const { return y_ + kLine; }

 private:
  static constexpr double kLine = 20;

  double left_;
  double right_;
  double x_;
  double y_;
  std::string markup_;
};

/// Path data that covers the unit cells for which `covered(x, y)`, with few rectangles.
std::string cells_path(std::uint32_t width, std::uint32_t height,
                       const std::function<bool(std::uint32_t, std::uint32_t)>& covered);

}  // namespace chase::replay
