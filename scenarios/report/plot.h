#pragma once

#include <string>
#include <string_view>

#include "scenarios/report/figure.h"
#include "scenarios/report/scale.h"
#include "scenarios/report/wrapping.h"

// Drawing one panel of a figure. Only attributes carry style, since the programs that turn SVG into
// PDF read little CSS.
namespace chase::report {

/// Text in a picture, wrapped to a width. Lengths are in pixels.
class Label {
 public:
  Label(std::string_view text, double font_size, double most_width);

  static Label of_tick(std::string_view text) { return {text, 12, 120}; }
  static Label of_point(std::string_view text) { return {text, 12, 115}; }

  double width() const;
  double height() const;  ///< 0 for no text.

  /// Its lines are centred on `middle`.
  std::string svg(double x, double middle, std::string_view attributes = "") const;

 private:
  double size_;
  Lines lines_;
};

/// Where a panel's axes lie, and how it is drawn.
struct Frame {
  double left, top, width, height;
  bool y_labels;
  bool scoped;  ///< Whether its parts carry their scopes, as a page needs.
  std::string_view y_facet;
};

std::string plot_svg(const Panel& panel, const Frame& frame, const Scale& x, const Scale& y);

/// The sample of a series in a legend, which starts at `x`.
inline constexpr double kKeyWidth = 24;
std::string key_svg(const Series& series, double x, double y);

}  // namespace chase::report
