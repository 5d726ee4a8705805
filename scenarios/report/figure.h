#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/report/table.h"

namespace chase::report {

struct Axis {
  std::string label{};
  bool log = false;
  bool nanoseconds = false;
  std::vector<std::string> categories{};  ///< If any, the values are their indices, from the top.
  std::string_view facet{};               ///< Of the categories.
};

struct Point {
  Estimate x;
  Estimate y;
  std::string label{};  ///< Written beside it.
};

enum class Style : std::uint8_t {
  line,          ///< In the band of its intervals.
  marked_line,   ///< The same, with a mark at each point.
  marks,         ///< With whiskers.
  dashed_line,   ///< What others published.
  hollow_marks,  ///< The same.
};

/// An ink for what belongs to no one line.
inline constexpr int kPlainInk = -1;

struct Series {
  std::string label;  ///< In the legend, once; not at all if it is empty.
  int ink;            ///< Picks the colour and the shape of the marks.
  Style style;
  std::vector<Point> points{};
  Scope scope{};
};

/// A thin line across a panel, at a value of one axis.
struct Rule {
  double x = kNone;
  double y = kNone;
  std::string label{};
};

struct Panel {
  std::string title{};
  std::vector<Series> series{};
  std::vector<Rule> rules{};
  Scope scope{};
};

/// Panels in a grid. They share the range of y, so that they compare at a glance.
struct Figure {
  std::string name;  ///< Of its file; empty if only the page has it.
  std::string title;
  std::string caption{};
  Axis x{};
  Axis y{};
  bool shared_x = false;
  std::vector<Panel> panels{};
  Scope scope{};
  bool file_only = false;
};

/// A whole file.
std::string figure_svg(const Figure& figure);

/// The legend, and a picture for each panel, so that a page can hide and stack them.
std::string figure_html(const Figure& figure);

}  // namespace chase::report
