#include <algorithm>
#include <cmath>
#include <map>

#include "cpd/support/parallel.h"
#include "cpd/support/text.h"
#include "scenarios/report/chase_report.h"
#include "scenarios/results/numerals.h"

namespace chase::report {
namespace {

constexpr std::size_t kMostBins = 10;
constexpr double kMostLinearRatio = 10;

/// A kind of ratio figure.
struct Plotted {
  std::size_t measure;
  std::string name;
  std::string title;
  std::size_t difficulty = experiments::by_moves;  ///< The baseline's measure along x.
};

std::vector<Plotted> plotted_measures(const ChaseRuns& runs) {
  std::vector<Plotted> all{{experiments::by_rounds, "rounds", "Rounds", experiments::by_rounds}};
  for (std::size_t i = 0; i < runs.metrics.size(); ++i) {
    all.push_back({experiments::kFirstMetric + i, runs.metrics[i], runs.metrics[i]});
  }
  all.push_back({experiments::by_time, "time", "Thinking time"});
  all.push_back({experiments::by_moves, "moves", "Moves"});
  return all;
}

struct GradedPair {
  double difficulty;
  experiments::Pair pair;
};

Point point_of(std::span<const GradedPair> bin, const experiments::Comparison& whole) {
  std::vector<experiments::Pair> pairs;
  experiments::Pair sums{0, 0};
  double sum = 0;
  for (const auto& [difficulty, pair] : bin) {
    pairs.push_back(pair);
    sums = {sums.subject + pair.subject, sums.baseline + pair.baseline};
    sum += difficulty;
  }
  const Estimate x{.value = sum / static_cast<double>(bin.size())};
  if (whole.by_sums) return {x, {.value = quotient(sums.subject, sums.baseline)}};
  const Estimate ratio = geometric_mean_ratio(pairs).estimate;
  return {x, whole.bound == experiments::Bound::mixed ? Estimate{.value = ratio.value} : ratio};
}

// Bins hold about equally many pairs, so that every point is as sure as its neighbours.
std::vector<Point> trend_of(const Group& group, const Plotted& plotted) {
  const experiments::Comparison& whole = group.matchup.charged[plotted.measure];
  if (std::isnan(whole.ratio.value)) return {};
  const auto values = charged_pairs(group.pairs, plotted.measure);
  const auto grades = charged_pairs(group.pairs, plotted.difficulty);
  std::vector<GradedPair> pairs;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].subject + values[i].baseline > 0)
      pairs.push_back({grades[i].baseline, values[i]});
  }
  std::ranges::sort(pairs, {}, &GradedPair::difficulty);
  const auto wish = static_cast<std::size_t>(std::sqrt(static_cast<double>(pairs.size()) / 3));
  const std::size_t bins = std::clamp<std::size_t>(wish, 1, kMostBins);
  std::vector<Point> trend;
  auto first = pairs.begin();
  for (std::size_t bin = 1; first != pairs.end(); ++bin) {
    const double hardest = pairs[bin * pairs.size() / bins - 1].difficulty;
    const auto end =
        std::ranges::upper_bound(first, pairs.end(), hardest, {}, &GradedPair::difficulty);
    if (end != first) trend.push_back(point_of({first, end}, whole));
    first = end;
  }
  std::erase_if(trend, [](const Point& point) { return !(point.y.value > 0); });
  return trend;
}

// The last panel if it has the same title, or else this one.
Panel& panel_like(Figure& figure, Panel panel) {
  if (figure.panels.empty() || figure.panels.back().title != panel.title)
    figure.panels.push_back(std::move(panel));
  return figure.panels.back();
}

void place_in_setting(Figure& figure, const ChaseRuns& runs, std::size_t setting) {
  if (runs.settings.size() == 1) return;
  figure.scope = figure.scope.of("setting", runs.settings[setting]);
  if (has_file(figure)) figure.name += concat('-', runs.settings[setting]);
  figure.title += concat(" (", runs.settings[setting], ')');
}

Figure empty_ratio_figure(const Plotted& plotted, const std::string& hunter,
                          const std::string& baseline) {
  const bool by_rounds = plotted.difficulty == experiments::by_rounds;
  return {.name = concat(plotted.name, '-', hunter, "-vs-", baseline),
          .title = concat(plotted.title, ": ", hunter, " against ", baseline),
          .caption = concat(
              "A line for each limit; above 1, ", baseline,
              " does better. A point is the geometric mean of the paired ratios of "
              "instances of like difficulty, in the band of its 95% interval if it has one."),
          .x = {.label = concat("Difficulty: ", by_rounds ? "rounds" : "moves", " of ", baseline)},
          .y = {.label = concat(plotted.title, ", ", hunter, " / ", baseline, " (lower is better)"),
                .log = !by_rounds && plotted.measure != experiments::by_moves},
          .scope = Scope{}.of("hunter", hunter)};
}

// The share of moves that took at least each time. Near-level stretches need few points.
std::vector<Point> tail_of(const Histogram& histogram) {
  const std::vector<Histogram::Bucket> buckets = histogram.buckets();
  double total = 0;
  for (const auto& bucket : buckets) total += static_cast<double>(bucket.count);
  std::vector<Point> points;
  double left = total;
  for (const auto& bucket : buckets) {
    const Estimate time{.value = std::max(static_cast<double>(bucket.least), 1.0)};
    const Estimate share{.value = left / total};
    left -= static_cast<double>(bucket.count);
    const Estimate after{.value = left / total};
    const bool level = !points.empty() && after.value > 0.97 * points.back().y.value;
    if (level) continue;
    points.push_back({time, share});
    if (left > 0 && after.value < 0.9 * share.value) points.push_back({time, after});
  }
  return points;
}

// A domain's panel also serves for its map, if no domain has two.
Panel ratio_panel(const ChaseRuns& runs, Level level, std::size_t place) {
  const bool of_a_map = level == Level::map || runs.domains.size() == runs.maps.size();
  const Scope scope = of_a_map ? Scope{}.of("map", runs.maps[place].name)
                               : pooled_to(level).of("domain", runs.domains[place]);
  return {place_name(runs, level, place), {}, {{.y = 1}}, scope};
}

void remark_on(const experiments::Comparison& whole, Figure& figure) {
  constexpr std::string_view kCharged =
      " Uncaught chases count against their hunter, so some points are only bounds or estimates.";
  constexpr std::string_view kSums =
      " Where a line has pairs with a 0 on one side, its points are ratios of sums, and a point "
      "with a sum of 0 is left out.";
  const auto remark = [&](std::string_view text) {
    if (figure.caption.find(text) == std::string::npos) figure.caption += text;
  };
  if (whole.bound != experiments::Bound::exact) remark(kCharged);
  if (whole.by_sums) remark(kSums);
}

void add_ratio_figures(const GroupedRuns& grouped, Level level, std::vector<Figure>& figures) {
  const ChaseRuns& runs = grouped.runs;
  const std::vector<Group>& groups = grouped.at(level);
  const std::vector<Plotted> kinds = plotted_measures(runs);
  std::vector<std::vector<Point>> trends(groups.size() * kinds.size());
  parallel_for(trends.size(), 0, [&](std::size_t i) {
    trends[i] = trend_of(groups[i / kinds.size()], kinds[i % kinds.size()]);
  });

  std::map<std::array<std::size_t, 3>, Figure> by_key;
  for (std::size_t i = 0; i < trends.size(); ++i) {
    if (trends[i].empty()) continue;
    const Group& group = groups[i / kinds.size()];
    const std::size_t kind = i % kinds.size();
    const auto [entry, added] = by_key.try_emplace({kind, group.setting, group.hunter});
    Figure& figure = entry->second;
    if (added) {
      figure = empty_ratio_figure(kinds[kind], runs.hunters[group.hunter], grouped.baseline);
      place_in_setting(figure, runs, group.setting);
      figure.file_only = grouped.moves_are_rounds && kinds[kind].measure == experiments::by_moves;
    }
    remark_on(group.matchup.charged[kinds[kind].measure], figure);
    // A wide band would flatten every line.
    const auto towers = [](const Point& point) { return point.y.high > kMostLinearRatio; };
    figure.y.log = figure.y.log || std::ranges::any_of(trends[i], towers);
    const std::string& limit = runs.limits[group.limit].name;
    panel_like(figure, ratio_panel(runs, level, group.place))
        .series.push_back({limit, static_cast<int>(group.limit), Style::marked_line,
                           std::move(trends[i]), Scope{}.of("limit", limit)});
  }
  for (auto& [key, figure] : by_key) {
    if (runs.hunters.size() > kMostDrawnHunters) figure.scope = figure.scope.needing("hunter");
    if (level == Level::map) {
      figure.name.clear();
      figure.scope = figure.scope.needing("map");
    }
    figures.push_back(std::move(figure));
  }
}

Panel move_time_panel(const Limit& limit, double clock_floor_ns) {
  Panel panel{concat("Limit: ", limit.name),
              {},
              {{.x = clock_floor_ns, .label = "clock's floor"}},
              Scope{}.of("limit", limit.name)};
  if (limit.unit == Limit::Unit::nanoseconds)
    panel.rules.push_back({.x = static_cast<double>(limit.amount), .label = "limit"});
  return panel;
}

}  // namespace

bool is_drawn(const ChaseRuns& runs, Level level) {
  return is_offered(runs, level) && (level != Level::map || runs.maps.size() <= kMostDrawnMaps);
}

Figure& figure_for(std::vector<Figure>& figures, const Figure& empty, const ChaseRuns& runs,
                   Level level, const Group& group) {
  Figure figure = empty;
  figure.scope = place_scope(runs, level, group.place);
  if (level != Level::overall) {
    figure.name.clear();
    figure.title += concat(", on ", place_name(runs, level, group.place));
  }
  place_in_setting(figure, runs, group.setting);
  if (figures.empty() || figures.back().scope != figure.scope) figures.push_back(std::move(figure));
  return figures.back();
}

std::vector<Figure> ratio_figures(const GroupedRuns& grouped) {
  const ChaseRuns& runs = grouped.runs;
  std::vector<Figure> figures;
  add_ratio_figures(grouped, Level::domain, figures);
  if (runs.domains.size() < runs.maps.size() && is_drawn(runs, Level::map))
    add_ratio_figures(grouped, Level::map, figures);
  return figures;
}

std::vector<Figure> move_time_figures(const GroupedRuns& grouped, double clock_floor_ns) {
  const ChaseRuns& runs = grouped.runs;
  const std::string floor =
      std::isnan(clock_floor_ns)
          ? "the clock's floor, which these results do not record."
          : concat("the clock's floor of ", experiments::duration_text(clock_floor_ns), '.');
  const Figure empty{.name = "move-times",
                     .title = "Distribution of time per move",
                     .caption =
                         "The share of moves that took at least a given time. Every time includes "
                         "the system's interruptions and " +
                         floor,
                     .x = {.label = "Time for one move", .log = true, .nanoseconds = true},
                     .y = {.label = "Share of moves at least as slow", .log = true},
                     .shared_x = true};
  std::vector<Figure> figures;
  for (const Level level : kLevels) {
    if (!is_drawn(runs, level)) continue;
    for (const Group& group : grouped.at(level)) {
      std::vector<Point> points = tail_of(group.tally.effort.move_ns);
      if (points.empty()) continue;
      const std::string& hunter = runs.hunters[group.hunter];
      const Style style = points.size() == 1 ? Style::marked_line : Style::line;
      panel_like(figure_for(figures, empty, runs, level, group),
                 move_time_panel(runs.limits[group.limit], clock_floor_ns))
          .series.push_back({hunter, static_cast<int>(group.hunter), style, std::move(points),
                             Scope{}.of("hunter", hunter)});
    }
  }
  return figures;
}

}  // namespace chase::report
