#include "scenarios/replay/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include "cpd/support/text.h"
#include "scenarios/replay/svg_stage.h"
#include "scenarios/results/numerals.h"

namespace chase::replay {
namespace {

using namespace drawing;

constexpr double kMargin = 12;
constexpr double kPlayingShare = 0.88;       // of a loop; the rest shows how it ended
constexpr std::size_t kMostPlaces = 40'000;  // of all the agents of a take
constexpr std::size_t kMostKeyFrames = 600;
constexpr double kLineOfText = 16;
constexpr std::size_t kMostRedrawings = 60;  // of cells, links and marks
constexpr std::size_t kFewAgents = 12;

Colour colour_of_cost(std::uint16_t cost) {
  if (cost == 0) return shade("closed");
  return cost == 100 ? shade("floor") : shade("costly");
}

using Frames = std::vector<const Trace::Frame*>;

// At most `most` frames, evenly spread, with the first and the last.
Frames sample(const Trace::Take& take, std::size_t most) {
  const std::size_t last = take.frames.size() - 1;
  const std::size_t steps = std::min(last, most - 1);
  Frames frames{take.frames.data()};
  for (std::size_t i = 1; i <= steps; ++i) frames.push_back(&take.frames[i * last / steps]);
  return frames;
}

// A value over one loop, in SMIL.
class Track {
 public:
  /// `at` is a share of the loop, and never falls.
  void set(double at, std::string value) {
    if (keys_.empty()) at = 0;
    keys_.emplace_back(at, std::move(value));
  }

  /// The same, for a value that is held until the next.
  void change(double at, std::string value) {
    if (keys_.empty() || keys_.back().second != value) set(at, std::move(value));
  }

  bool empty() const { return keys_.empty(); }
  const std::string& first() const { return keys_.front().second; }

  std::string held(std::string_view attribute, double seconds) const {
    if (keys_.size() < 2) return "";
    return fmt::format(R"(<animate attributeName="{}" calcMode="discrete" {}/>)", attribute,
                       timing(seconds));
  }

  std::string timing(double seconds) const {
    std::string times;
    std::string values;
    for (const auto& [at, value] : keys_) {
      times += fmt::format("{:.4g};", at);
      values.append(value).append(";");
    }
    return fmt::format(R"(dur="{}s" repeatCount="indefinite" keyTimes="{}1" values="{}{}")",
                       seconds, times, values, keys_.back().second);
  }

 private:
  std::vector<std::pair<double, std::string>> keys_;
};

// The moving parts of one take.
class TakeAnimator {
 public:
  TakeAnimator(const Trace& trace, const Trace::Take& take, const SvgStage& stage,
               std::pair<double, double> span, double seconds)
      : trace_(trace), take_(take), stage_(stage), span_(std::move(span)), seconds_(seconds) {
    for (const Trace::Frame& frame : take.frames) agents_ = std::max(agents_, frame.agents.size());
  }

  std::string markup() const { return cells() + links() + marks() + agents(); }

  /// `markup`, shown once the take has ended.
  std::string at_end(const std::string& markup) const {
    Track opacity;
    opacity.set(0, "0");
    opacity.set(share(take_.frames.back()), "1");
    return fmt::format("<g>{}{}</g>\n", opacity.held("opacity", seconds_), markup);
  }

 private:
  struct Course {
    Track place, opacity, colour, drawn;
    std::string trail;
    double length = 0;
  };

  double share(const Trace::Frame& frame) const {
    const auto [start, end] = span_;
    return end > start ? kPlayingShare * (frame.time - start) / (end - start) : 0;
  }

  // A path whose data `draw(frame)` gives anew, for frames in order.
  std::string redrawn(std::string_view style, auto draw) const {
    Track data;
    for (const Trace::Frame* frame : sample(take_, kMostRedrawings)) {
      data.change(share(*frame), concat("M0 0", draw(*frame)));
    }
    const std::string animation = data.held("d", seconds_);
    if (animation.empty() && data.first() == "M0 0") return "";
    return fmt::format("<path {} d=\"{}\">{}</path>\n", style, data.first(), animation);
  }

  std::string cells() const {
    const std::string markup = changed_cells(shade("floor")) + changed_cells(shade("costly")) +
                               changed_cells(shade("closed"));
    return markup.empty() ? "" : stage_.on_grid(markup);
  }

  // Those that differ from the stage's, and now have this colour.
  std::string changed_cells(Colour colour) const {
    const Trace::Grid& grid = trace_.grid;
    std::set<std::pair<std::uint32_t, std::uint32_t>> cells;
    const Trace::Frame* next = take_.frames.data();
    return redrawn(fmt::format(R"(fill="{}")", hex(colour)), [&](const Trace::Frame& frame) {
      for (; next <= &frame; ++next) {
        for (const auto& [x, y, cost] : next->cells) {
          cells.erase({x, y});
          const bool differs = cost != grid.costs[std::size_t{y} * grid.width + x];
          if (differs && colour_of_cost(cost) == colour) cells.insert({x, y});
        }
      }
      std::string path;
      for (const auto& [x, y] : cells) path += fmt::format("M{} {}h1v1h-1", x, y);
      return path;
    });
  }

  // As on the page, a roadmap is shown only if it changes.
  std::string links() const {
    std::map<std::uint32_t, std::vector<std::pair<double, const Trace::LinkChange*>>> changes;
    const Frames frames = sample(take_, kMostRedrawings);
    auto next = frames.begin();
    for (const Trace::Frame& frame : take_.frames) {
      if (*next < &frame) ++next;
      for (const Trace::LinkChange& change : frame.links) {
        auto& history = changes[change.link];
        if (!history.empty() && history.back().first == share(**next)) history.pop_back();
        history.emplace_back(share(**next), &change);
      }
    }
    if (changes.empty()) return "";
    std::string markup;
    for (std::uint32_t link = 0; link < trace_.roadmap.links.size(); ++link) {
      Track data;
      data.set(0, link_path({.link = link, .broken = trace_.roadmap.links[link].late}));
      for (const auto& [at, change] : changes[link]) data.change(at, link_path(*change));
      markup += fmt::format(R"(<path d="{}">{}</path>)", data.first(), data.held("d", seconds_));
    }
    return fmt::format(R"(<g fill="none" stroke="{}" stroke-width=".6">{}</g>)", hex(shade("link")),
                       markup);
  }

  std::string link_path(const Trace::LinkChange& change) const {
    const Trace::Link& link = trace_.roadmap.links[change.link];
    Trace::Points points = change.bends;
    points.insert(points.begin(), trace_.roadmap.nodes[link.from]);
    points.push_back(trace_.roadmap.nodes[link.to]);
    const bool here = stage_.shows(points.front().z) || stage_.shows(points.back().z);
    return here && !change.broken ? stage_.line(points) : "M0 0";
  }

  std::string marks() const {
    std::string markup;
    for (std::size_t layer = 0; layer < trace_.layers.size(); ++layer) {
      const std::uint16_t group = trace_.layers[layer].group;
      const Colour colour =
          nth_colour(group == Trace::kNoGroup ? trace_.groups.size() + layer : group);
      const auto style = fmt::format(R"(fill="none" stroke="{}" opacity=".7")", hex(colour));
      markup += redrawn(style, [&](const Trace::Frame& frame) {
        std::string path;
        for (const Trace::Mark& mark : frame.marks) {
          if (mark.layer == layer) path += mark_path(mark);
        }
        return path;
      });
    }
    return markup;
  }

  std::string mark_path(const Trace::Mark& mark) const {
    using Kind = Trace::Mark::Kind;
    const auto here = [&](const Trace::Point& point) { return stage_.shows(point.z); };
    if (std::ranges::none_of(mark.points, here)) return "";
    if (mark.kind == Kind::polyline) return stage_.line(mark.points);
    if (mark.kind == Kind::polygon) return stage_.line(mark.points) + "z";
    const double radius = std::max(stage_.pixels(mark.radius), 1.5);
    std::string path;
    for (std::size_t i = 0; i < mark.points.size(); ++i) {
      const Trace::Point& point = mark.points[i];
      if (mark.kind == Kind::segments) {
        if (i % 2 == 1) path += stage_.line({mark.points[i - 1], point});
      } else if (here(point)) {
        path +=
            fmt::format("{0}m0-{1:.1f}a{1:.1f} {1:.1f} 0 1 0 .01 0", stage_.line({point}), radius);
      }
    }
    return path;
  }

  std::string agents() const {
    const std::size_t shown = std::min(agents_, kMostAnimatedAgents);
    if (shown == 0) return "";
    const Frames frames = sample(take_, std::min(kMostKeyFrames, kMostPlaces / shown));
    std::string trails;
    std::string bodies;
    for (std::size_t i = 0; i < shown; ++i) {
      float radius = 0;
      const Course course = follow(i * agents_ / shown, frames, radius);
      if (course.place.empty()) continue;
      if (agents_ <= kFewAgents) trails += trail(course);
      bodies += body(course, std::max(stage_.pixels(radius), agents_ <= kFewAgents ? 5.0 : 2.0));
    }
    return trails + bodies;
  }

  bool jumps(const Trace::Agent& from, const Trace::Agent& to) const {
    return (trace_.period_x > 0 && std::abs(to.x - from.x) > trace_.period_x / 2) ||
           (trace_.period_y > 0 && std::abs(to.y - from.y) > trace_.period_y / 2);
  }

  Course follow(std::size_t index, const Frames& frames, float& radius) const {
    Course course;
    const Trace::Agent* last = nullptr;
    for (const Trace::Frame* frame : frames) {
      const double at = share(*frame);
      const Trace::Agent* agent = index < frame->agents.size() ? &frame->agents[index] : nullptr;
      if (agent == nullptr || agent->presence == Trace::Presence::gone || !stage_.shows(agent->z)) {
        course.opacity.change(at, "0");
        last = nullptr;
        continue;
      }
      const bool joined = last != nullptr && !jumps(*last, *agent);
      const std::string place = stage_.place(agent->x, agent->y);
      if (last != nullptr && !joined) course.place.set(at, stage_.place(last->x, last->y));
      course.place.set(at, place);
      course.opacity.change(at, agent->presence == Trace::Presence::caught ? ".45" : "1");
      course.colour.change(at, hex(nth_colour(agent->group)));
      if (joined)
        course.length += stage_.pixels(std::hypot(agent->x - last->x, agent->y - last->y));
      course.trail.append(joined ? " " : "M").append(place);
      course.drawn.set(at, fmt::format("{:.0f} 1e6", course.length));
      radius = trace_.groups[agent->group].radius;
      last = agent;
    }
    return course;
  }

  // One dash that grows. Dashes start anew with each piece of a path, so a broken trail has none.
  std::string trail(const Course& course) const {
    if (std::ranges::count(course.trail, 'M') > 1) return "";
    return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="2" opacity=".6">)"
                       R"(<animate attributeName="stroke-dasharray" {}/></path>)"
                       "\n",
                       course.trail, course.colour.first(), course.drawn.timing(seconds_));
  }

  std::string body(const Course& course, double radius) const {
    return fmt::format(
        R"svg(<circle r="{:.1f}" fill="{}" opacity="{}" transform="translate({})">{}{})svg"
        R"(<animateTransform attributeName="transform" type="translate" {}/></circle>)"
        "\n",
        radius, course.colour.first(), course.opacity.first(), course.place.first(),
        course.colour.held("fill", seconds_), course.opacity.held("opacity", seconds_),
        course.place.timing(seconds_));
  }

  const Trace& trace_;
  const Trace::Take& take_;
  const SvgStage& stage_;
  std::pair<double, double> span_;
  double seconds_;
  std::size_t agents_ = 0;
};

// "45 ns a move", or nothing if no move was timed.
std::string thinking_text(const Trace::Take& take) {
  double total = 0;
  double count = 0;
  for (const Trace::Frame& frame : take.frames) {
    for (const Trace::Thought& thought : frame.thoughts) total += thought.ns;
    count += static_cast<double>(frame.thoughts.size());
  }
  return total > 0 ? experiments::duration_text(total / count) + " a move" : "";
}

// "25 over the limit", or nothing for a take with no limit. page/chart.js counts in the same way.
std::string overruns_text(const Trace::Take& take) {
  const auto passes = [](double used, double limit) { return limit > 0 && used > limit; };
  std::uint64_t overruns = 0;
  for (const Trace::Frame& frame : take.frames) {
    for (const Trace::Thought& thought : frame.thoughts) {
      overruns += thought.overruns.value_or(passes(thought.ns, take.limit_ns) ||
                                            passes(thought.expansions, take.limit_expansions));
    }
  }
  const bool limited = overruns > 0 || take.limit_ns > 0 || take.limit_expansions > 0;
  return limited ? concat(overruns, " over the limit") : "";
}

std::string panel(const Trace::Take& take, const TakeAnimator& animator, const SvgStage& stage) {
  const std::string quiet = fmt::format(R"(fill="{}")", hex(shade("quiet")));
  const std::string overruns = overruns_text(take);
  return concat(
      svg_text(0, -8, take.name, R"(font-weight="600")"),
      svg_text(stage.width(), -8, thinking_text(take), quiet + R"( text-anchor="end")"),
      R"svg(<g clip-path="url(#edge)"><use href="#stage"/>)svg", animator.markup(), "</g>",
      animator.at_end(svg_text(0, stage.height() + 16, take.outcome, quiet)),
      overruns.empty() ? "" : svg_text(0, stage.height() + 16 + kLineOfText, overruns, quiet));
}

std::vector<const Trace::Take*> chosen_takes(const Trace& trace, const AnimationOptions& options) {
  const std::vector<std::string> heats = heat_names(trace);
  const auto require = [](std::string_view what, std::size_t index, std::size_t count) {
    if (index < count) return;
    throw std::invalid_argument(concat("there is no ", what, ' ', index, ": the trace has ",
                                       counted(count, what), ", counted from 0"));
  };
  require("heat", options.heat, heats.size());
  require("storey", options.storey, std::max<std::size_t>(trace.storeys.size(), 1));
  std::vector<const Trace::Take*> takes;
  for (const Trace::Take& take : trace.takes) {
    if (take.heat == heats[options.heat]) takes.push_back(&take);
  }
  return takes;
}

std::pair<double, double> span_of(const std::vector<const Trace::Take*>& takes) {
  std::pair span{takes[0]->frames[0].time, takes[0]->frames[0].time};
  for (const Trace::Take* take : takes) {
    span = {std::min(span.first, take->frames.front().time),
            std::max(span.second, take->frames.back().time)};
  }
  return span;
}

}  // namespace

std::vector<std::string> heat_names(const Trace& trace) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const Trace::Take& take : trace.takes) {
    if (seen.insert(take.heat).second) names.push_back(take.heat);
  }
  return names;
}

std::string replay_svg(const Trace& trace, const AnimationOptions& options) {
  constexpr double kWidth = 840;
  constexpr double kCaption = 24;
  check_trace(trace);
  const std::vector<const Trace::Take*> takes = chosen_takes(trace, options);
  const std::size_t columns = takes.size() == 4 ? 2 : std::min<std::size_t>(takes.size(), 3);
  const double room = (kWidth - kMargin) / static_cast<double>(columns) - kMargin;
  const SvgStage stage(trace, options.storey, room, 560);
  const double across = std::max(stage.width(), 240.0) + kMargin;
  const bool any_limited =
      std::ranges::any_of(takes, [](const auto* take) { return !overruns_text(*take).empty(); });
  const double below = kCaption + (any_limited ? kLineOfText : 0);
  const double down = kCaption + stage.height() + below;
  const std::string& heat = takes[0]->heat;
  const std::string title = heat.empty() ? trace.title : concat(trace.title, ": ", heat);

  std::string body = concat(
      R"(<defs><g id="stage">)", stage.markup(),
      fmt::format(R"(</g><clipPath id="edge">)"
                  R"(<rect x="-2" y="-2" width="{:.1f}" height="{:.1f}"/></clipPath>)",
                  stage.width() + 4, stage.height() + 4),
      "</defs>\n", svg_text(kMargin, kCaption, title, R"(font-size="15" font-weight="600")"));
  double bottom = 0;
  for (std::size_t i = 0; i < takes.size(); ++i) {
    const std::size_t row = i / columns;
    const double top = 2 * kCaption + 8 + static_cast<double>(row) * down;
    const TakeAnimator animator(trace, *takes[i], stage, span_of(takes), options.seconds);
    body += fmt::format("<g transform=\"translate({:.0f} {:.0f})\">{}</g>\n",
                        kMargin + static_cast<double>(i % columns) * across, top,
                        panel(*takes[i], animator, stage));
    bottom = top + stage.height() + below;
  }
  const double width = kMargin + static_cast<double>(columns) * across;
  SvgLegend legend{kMargin, width, bottom};
  for (std::size_t i = 0; i < trace.groups.size(); ++i) {
    legend.add(nth_colour(i), trace.groups[i].name);
  }
  return svg_file(width, legend.bottom + kMargin / 2, title, body + legend.markup);
}

}  // namespace chase::replay
