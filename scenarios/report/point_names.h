#pragma once

#include <span>
#include <vector>

namespace chase::report {

/// A mark in a picture, and the size of its name.
struct NamedMark {
  double x, y;
  double width, height;
};

struct NamePlace {
  double left, middle;
  bool led;  ///< It stands off from its mark, so a line must lead there.
};

/// The farthest that a name starts to the right of the marks.
inline constexpr double kNameReach = 26;

/// A place for each name that covers no other name and no mark. One with room stands beside its
/// mark, and those of a crowd in a column to its right, within `top` and `bottom` if they fit.
std::vector<NamePlace> place_names(std::span<const NamedMark> marks, double top, double bottom);

}  // namespace chase::report
