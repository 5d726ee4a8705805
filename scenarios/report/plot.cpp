#include "scenarios/report/plot.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "scenarios/drawing/markup.h"
#include "scenarios/report/point_names.h"

namespace chase::report {
namespace {

using namespace drawing;

// The fonts that stand in for Helvetica are up to this much wider than em_width() says.
constexpr double kWideFont = 1.1;
constexpr double kLineSpacing = 1.2;

// Paths about the current point. Five shapes and seven colours make 35 inks.
constexpr std::array kShapes{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-2.7-2.7h5.4v5.4h-5.4z",
                             "m0-3.6l3.4 6h-6.8z", "m0-3.8l3.8 3.8-3.8 3.8-3.8-3.8z",
                             "m0 3.6l3.4-6h-6.8z"};
constexpr std::string_view kDashes = R"( stroke-dasharray="5 3.5")";
constexpr std::string_view kDots = R"( stroke-dasharray="2 2")";

std::string stroke(std::string_view path, std::string_view colour, std::string_view attributes) {
  if (path.empty()) return "";
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\"{}/>\n", path, colour, attributes);
}

std::string segment(double x1, double y1, double x2, double y2) {
  return fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x1, y1, x2, y2);
}

std::string colour_of(const Series& series) {
  return series.ink == kPlainInk ? "currentColor" : hex(kCurves[series.ink % kCurves.size()]);
}

bool has_line(Style style) { return style != Style::marks && style != Style::hollow_marks; }
bool has_marks(Style style) { return style != Style::line && style != Style::dashed_line; }

// `rim` is how much wider than usual it is drawn.
std::string line_svg(const Series& series, std::string_view path, double rim = 0) {
  if (!has_line(series.style)) return "";
  if (series.style == Style::dashed_line) return stroke(path, colour_of(series), kDashes);
  const bool colour_reused = series.ink >= std::ssize(kCurves);
  return stroke(path, colour_of(series),
                fmt::format(R"( stroke-width="{:.1f}"{})", (colour_reused ? 2 : 1.7) + rim,
                            colour_reused ? kDots : ""));
}

std::string mark_svg(const Series& series, double x, double y, double rim = 0) {
  if (!has_marks(series.style)) return "";
  const std::string colour = colour_of(series);
  if (series.style == Style::hollow_marks) {
    return stroke(fmt::format("M{:.1f} {:.1f}m0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z", x, y), colour, "");
  }
  return fmt::format(
      "<path d=\"M{:.1f} {:.1f}{}\" fill=\"{}\"{}/>\n", x, y,
      kShapes[std::max(series.ink, 0) % kShapes.size()], colour,
      rim > 0 ? fmt::format(R"( stroke="{}" stroke-width="{:.1f}")", colour, 1.5 * rim) : "");
}

class Plot {
 public:
  Plot(const Frame& frame, const Scale& x, const Scale& y) : box_(frame), x_(x), y_(y) {}

  std::string draw(const Panel& panel) const {
    std::string svg = axes();
    for (const Rule& rule : panel.rules) svg += rule_svg(rule);
    for (const Series& series : panel.series) svg += within(series.scope, intervals(series));
    for (std::size_t i = 0; i < panel.series.size(); ++i)
      svg += within(panel.series[i].scope, line_and_marks(panel.series[i], rim_of(panel, i)));
    return svg + point_names(panel);
  }

 private:
  double right() const { return box_.left + box_.width; }
  double bottom() const { return box_.top + box_.height; }
  double x_at(double value) const { return box_.left + box_.width * x_.position(value); }
  double y_at(double value) const { return bottom() - box_.height * y_.position(value); }
  bool shows(const Point& point) const {
    return x_.shows(point.x.value) && y_.shows(point.y.value);
  }

  std::string within(const Scope& scope, std::string svg) const {
    if (!box_.scoped || scope.values.empty() || svg.empty()) return svg;
    return fmt::format("<g{}>{}</g>", scope.attributes(), svg);
  }

  std::string axes() const {
    std::string frame =
        fmt::format("M{:.1f} {:.1f}V{:.1f}H{:.1f}", box_.left, box_.top, bottom(), right());
    std::string grid;
    std::string labels;
    double taken = -HUGE_VAL;
    for (const auto& [value, label] : x_.ticks()) {
      const double x = x_at(value);
      frame += segment(x, bottom(), x, bottom() + (label.empty() ? 2 : 4));
      if (label.empty()) continue;
      grid += segment(x, box_.top, x, bottom());
      const double half = Label::of_tick(label).width() / 2;
      if (x - half < taken) continue;
      taken = x + half;
      labels += svg_text(x, bottom() + 17, label, R"(text-anchor="middle")");
    }
    for (const auto& [value, label] : y_.ticks()) {
      const double y = y_at(value);
      frame += segment(box_.left, y, box_.left - (label.empty() ? 2 : 4), y);
      if (!label.empty()) grid += segment(box_.left, y, right(), y);
      if (!box_.y_labels) continue;
      labels += within(box_.y_facet.empty() ? Scope{} : Scope{}.of(box_.y_facet, label),
                       Label::of_tick(label).svg(box_.left - 8, y, R"(text-anchor="end")"));
    }
    return stroke(grid, "currentColor", R"( stroke-opacity=".1")") +
           stroke(frame, "currentColor", R"( stroke-width=".8")") + labels;
  }

  std::string rule_svg(const Rule& rule) const {
    constexpr std::string_view kDotted = R"( stroke-opacity=".7" stroke-dasharray="1.5 2.5")";
    if (y_.shows(rule.y)) {
      return stroke(segment(box_.left, y_at(rule.y), right(), y_at(rule.y)), "currentColor",
                    kDotted);
    }
    if (!x_.shows(rule.x)) return "";
    const double x = x_at(rule.x);
    return stroke(segment(x, box_.top, x, bottom()), "currentColor", kDotted) +
           svg_text(4 - bottom(), x + 11, rule.label,
                    R"x(font-size="10" transform="rotate(-90)")x");
  }

  std::string intervals(const Series& series) const {
    if (!has_line(series.style)) return whiskers(series);
    // A band ends at a point that has no interval.
    std::string svg;
    Series stretch{series.label, series.ink, series.style};
    const auto draw_stretch = [&] {
      svg += stretch.points.size() > 1 ? band(stretch) : whiskers(stretch);
      stretch.points.clear();
    };
    for (const Point& point : series.points) {
      if (std::isnan(point.y.low)) {
        draw_stretch();
      } else {
        stretch.points.push_back(point);
      }
    }
    draw_stretch();
    return svg;
  }

  std::string band(const Series& series) const {
    std::string upper;
    std::string lower;
    for (const Point& point : series.points) {
      if (!shows(point) || !y_.shows(point.y.low)) continue;
      const double x = x_at(point.x.value);
      upper += fmt::format("{:.1f},{:.1f} ", x, y_at(point.y.high));
      lower.insert(0, fmt::format("{:.1f},{:.1f} ", x, y_at(point.y.low)));
    }
    if (upper.empty()) return "";
    return fmt::format("<polygon points=\"{}{}\" fill=\"{}\" fill-opacity=\".12\"/>\n", upper,
                       lower, colour_of(series));
  }

  std::string whiskers(const Series& series) const {
    std::string path;
    for (const Point& point : series.points) {
      if (!shows(point)) continue;
      const double x = x_at(point.x.value);
      const double y = y_at(point.y.value);
      if (x_.shows(point.x.low)) {
        path += fmt::format("M{:.1f} {:.1f}v6m0-3H{:.1f}m0-3v6", x_at(point.x.low), y - 3,
                            x_at(point.x.high));
      }
      if (y_.shows(point.y.low)) {
        path += fmt::format("M{:.1f} {:.1f}h6m-3 0V{:.1f}m-3 0h6", x - 3, y_at(point.y.low),
                            y_at(point.y.high));
      }
    }
    return stroke(path, colour_of(series), R"( stroke-width="1.2")");
  }

  // Whether most points of one lie under those of the other.
  bool coincide(const Series& one, const Series& other) const {
    constexpr double kNear = 1.5;
    if (!has_line(other.style) || other.style == Style::dashed_line) return false;
    std::size_t hidden = 0;
    for (std::size_t i = 0; i < std::min(one.points.size(), other.points.size()); ++i) {
      const Point& ours = one.points[i];
      const Point& theirs = other.points[i];
      const bool near = std::abs(x_at(ours.x.value) - x_at(theirs.x.value)) < kNear &&
                        std::abs(y_at(ours.y.value) - y_at(theirs.y.value)) < kNear;
      hidden += near ? 1 : 0;
    }
    return 2 * hidden > one.points.size();
  }

  // A line that later ones would hide is wider than they are, and so shows as their rim.
  double rim_of(const Panel& panel, std::size_t index) const {
    constexpr int kMostRims = 5;
    if (!has_line(panel.series[index].style)) return 0;
    int rims = 0;
    for (std::size_t i = index + 1; i < panel.series.size() && rims < kMostRims; ++i)
      rims += coincide(panel.series[index], panel.series[i]) ? 1 : 0;
    return 2.0 * rims;
  }

  std::string line_and_marks(const Series& series, double rim) const {
    std::string path;
    std::string marks;
    for (const Point& point : series.points) {
      if (!shows(point)) continue;
      const double x = x_at(point.x.value);
      const double y = y_at(point.y.value);
      path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x, y);
      marks += mark_svg(series, x, y, rim);
    }
    return line_svg(series, path, rim) + marks;
  }

  std::string point_names(const Panel& panel) const {
    std::vector<std::pair<Label, const Scope*>> names;
    std::vector<NamedMark> marks;
    for (const Series& series : panel.series) {
      for (const Point& point : series.points) {
        if (point.label.empty() || !shows(point)) continue;
        const Label& name = names.emplace_back(Label::of_point(point.label), &series.scope).first;
        marks.push_back({x_at(point.x.value), y_at(point.y.value), name.width(), name.height()});
      }
    }
    const std::vector<NamePlace> places = place_names(marks, box_.top, bottom());
    std::string svg;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto [left, middle, led] = places[i];
      const std::string line = led ? segment(marks[i].x, marks[i].y, left - 3, middle) : "";
      svg += within(*names[i].second,
                    stroke(line, "currentColor", R"( stroke-opacity=".35" stroke-width=".8")") +
                        names[i].first.svg(left, middle));
    }
    return svg;
  }

  const Frame& box_;
  const Scale& x_;
  const Scale& y_;
};

}  // namespace

Label::Label(std::string_view text, double font_size, double most_width) : size_(font_size) {
  constexpr std::size_t kLongest = 200;
  if (text.empty()) return;
  const std::string whole = shortened(text, kLongest);
  const double ems = most_width / (kWideFont * size_);
  lines_ = wrapped(whole, ems);
  // A remark in brackets gets its own line, if that takes no more of them.
  const std::size_t bracket = whole.rfind(" (");
  if (bracket == std::string::npos) return;
  Lines apart = wrapped(whole.substr(0, bracket), ems);
  for (std::string& line : wrapped(whole.substr(bracket + 1), ems))
    apart.push_back(std::move(line));
  if (apart.size() <= lines_.size()) lines_ = std::move(apart);
}

double Label::width() const { return kWideFont * size_ * widest_line(lines_); }
double Label::height() const { return kLineSpacing * size_ * static_cast<double>(lines_.size()); }

std::string Label::svg(double x, double middle, std::string_view attributes) const {
  const std::string style =
      fmt::format(R"(font-size="{}"{}{})", size_, attributes.empty() ? "" : " ", attributes);
  std::string text;
  double baseline = middle - (height() - kLineSpacing * size_) / 2 + size_ / 3;
  for (const std::string& line : lines_) {
    text += svg_text(x, baseline, line, style);
    baseline += kLineSpacing * size_;
  }
  return text;
}

std::string plot_svg(const Panel& panel, const Frame& frame, const Scale& x, const Scale& y) {
  return Plot(frame, x, y).draw(panel);
}

std::string key_svg(const Series& series, double x, double y) {
  return line_svg(series, segment(x, y, x + kKeyWidth, y)) + mark_svg(series, x + kKeyWidth / 2, y);
}

}  // namespace chase::report
