#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "scenarios/drawing/markup.h"
#include "scenarios/drawing/palette.h"

// What the pictures share.
namespace chase::replay {

using drawing::Colour;
using drawing::hex;
using drawing::nth_colour;
using drawing::shade;
using experiments::svg_text;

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
