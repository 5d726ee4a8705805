#include "scenarios/report/point_names.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace chase::report {
namespace {

/// Marks whose names share a column, and the box round them all.
struct Crowd {
  std::vector<std::size_t> members;
  double left = HUGE_VAL, right = -HUGE_VAL, top = HUGE_VAL, bottom = -HUGE_VAL;

  void cover(double x, double y, double width, double height) {
    left = std::min(left, x);
    right = std::max(right, x + width);
    top = std::min(top, y - height / 2);
    bottom = std::max(bottom, y + height / 2);
  }

  bool overlaps(const Crowd& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

class NamePlacer {
 public:
  NamePlacer(std::span<const NamedMark> marks, double top, double bottom)
      : marks_(marks), top_(top), bottom_(bottom), places_(marks.size()) {}

  // Each mark starts as a crowd of its own, which takes in every crowd that it meets.
  std::vector<NamePlace> place_all() && {
    std::vector<Crowd> crowds;
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      Crowd crowd = arrange({i});
      const auto meets = [&](const Crowd& other) { return crowd.overlaps(other); };
      for (auto met = crowds.end(); (met = std::ranges::find_if(crowds, meets)) != crowds.end();) {
        crowd.members.insert(crowd.members.end(), met->members.begin(), met->members.end());
        crowds.erase(met);
        crowd = arrange(crowd.members);
      }
      crowds.push_back(std::move(crowd));
    }
    return std::move(places_);
  }

 private:
  Crowd arrange(std::vector<std::size_t> members) {
    constexpr double kMarkSize = 8;
    std::ranges::sort(members, {}, [&](std::size_t i) { return std::pair(marks_[i].y, i); });
    const NamedMark& last =
        marks_[std::ranges::max(members, {}, [&](std::size_t i) { return marks_[i].x; })];
    if (members.size() == 1) {
      // Raised, to clear the mark's whiskers.
      places_[members[0]] = {last.x + 5, last.y - last.height / 2, false};
    } else {
      spread(members, last.x + kNameReach);
      for (int pass = 0; pass < 4 && uncross(members); ++pass) spread(members, last.x + kNameReach);
    }
    Crowd crowd{std::move(members)};
    for (const std::size_t i : crowd.members) {
      crowd.cover(marks_[i].x - kMarkSize / 2, marks_[i].y, kMarkSize, kMarkSize);
      crowd.cover(places_[i].left, places_[i].middle, marks_[i].width, marks_[i].height);
    }
    return crowd;
  }

  // Each name would have the column start where it stands level with its mark. Pushing the names
  // down keeps them apart, and so does pushing them up, and therefore the mean of both.
  void spread(const std::vector<std::size_t>& members, double left) {
    std::vector<double> offsets;
    std::vector<double> down;
    double height = 0;
    for (const std::size_t i : members) {
      offsets.push_back(height + marks_[i].height / 2);
      down.push_back(std::max(marks_[i].y - offsets.back(), down.empty() ? top_ : down.back()));
      height += marks_[i].height;
    }
    double up = HUGE_VAL;
    for (std::size_t k = members.size(); k-- > 0;) {
      up = std::min(up, marks_[members[k]].y - offsets[k]);
      const double start = std::clamp((down[k] + up) / 2, top_, std::max(top_, bottom_ - height));
      places_[members[k]] = {left, start + offsets[k], true};
    }
  }

  // Swaps the neighbours whose lines cross, and tells whether there were any.
  bool uncross(std::vector<std::size_t>& members) const {
    const auto line_at = [&](std::size_t i, double x) {
      return std::lerp(marks_[i].y, places_[i].middle,
                       (x - marks_[i].x) / (places_[i].left - marks_[i].x));
    };
    bool swapped = false;
    for (std::size_t k = 1; k < members.size(); ++k) {
      const double x = std::max(marks_[members[k - 1]].x, marks_[members[k]].x);
      if (line_at(members[k - 1], x) <= line_at(members[k], x) + 0.5) continue;
      std::swap(members[k - 1], members[k]);
      swapped = true;
      ++k;
    }
    return swapped;
  }

  std::span<const NamedMark> marks_;
  double top_, bottom_;
  std::vector<NamePlace> places_;
};

}  // namespace

std::vector<NamePlace> place_names(std::span<const NamedMark> marks, double top, double bottom) {
  return NamePlacer(marks, top, bottom).place_all();
}

}  // namespace chase::report
