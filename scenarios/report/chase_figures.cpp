#include <algorithm>
#include <cmath>
#include <map>

#include "cpd/support/parallel.h"
#include "cpd/support/text.h"
#include "scenarios/experiments/numerals.h"
#include "scenarios/report/chase_report.h"

namespace chase::report {
namespace {

constexpr std::size_t kMostBins = 10;

/// A line of the ratio figures.
struct Trend {
  std::vector<Point> think_ns;
  std::vector<Point> moves;
};

void add_bin(std::span<const ChasePair> bin, Trend& trend) {
  std::vector<Pair> think_ns;
  std::vector<Pair> moves;
  double sum = 0;
  for (const ChasePair& pair : bin) {
    think_ns.push_back(pair.think_ns);
    moves.push_back(pair.moves);
    sum += pair.moves.baseline;
  }
  const Estimate difficulty{.value = sum / static_cast<double>(bin.size())};
  trend.think_ns.push_back({difficulty, geometric_mean_ratio(think_ns)});
  trend.moves.push_back({difficulty, geometric_mean_ratio(moves)});
}

// Bins hold about equally many pairs, so that every point is as sure as its neighbours.
Trend trend_of(std::vector<ChasePair> pairs) {
  const auto difficulty = [](const ChasePair& pair) { return pair.moves.baseline; };
  std::ranges::sort(pairs, {}, difficulty);
  const auto wish = static_cast<std::size_t>(std::sqrt(static_cast<double>(pairs.size()) / 3));
  const std::size_t bins = std::clamp<std::size_t>(wish, 1, kMostBins);
  Trend trend;
  auto first = pairs.begin();
  for (std::size_t bin = 1; first != pairs.end(); ++bin) {
    const double hardest = difficulty(pairs[bin * pairs.size() / bins - 1]);
    const auto end = std::ranges::upper_bound(first, pairs.end(), hardest, {}, difficulty);
    if (end != first) add_bin({first, end}, trend);
    first = end;
  }
  return trend;
}

Panel& panel_titled(Figure& figure, const std::string& title, const std::vector<Rule>& rules) {
  if (figure.panels.empty() || figure.panels.back().title != title) {
    figure.panels.push_back({title, {}, rules});
  }
  return figure.panels.back();
}

void place_in_setting(Figure& figure, const ChaseRuns& runs, std::size_t setting) {
  if (runs.settings.size() == 1) return;
  figure.setting = runs.settings[setting];
  figure.name += concat('-', figure.setting);
  figure.title += concat(" (", figure.setting, ')');
}

Figure empty_ratio_figure(bool of_time, const std::string& hunter, const std::string& baseline) {
  const std::string_view measure = of_time ? "Thinking time" : "Moves";
  return {.name = concat(of_time ? "time-" : "moves-", hunter, "-vs-", baseline),
          .title = concat(measure, ": ", hunter, " against ", baseline),
          .caption = concat("A line for each limit; above 1, ", baseline,
                            " does better. A point is the geometric mean of the paired ratios of "
                            "instances of like difficulty, in the band of its 95% interval."),
          .x = {.label = concat("Difficulty: moves of ", baseline)},
          .y = {.label = concat(measure, ", ", hunter, " / ", baseline), .log = of_time},
          .hunter = hunter};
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

}  // namespace

std::vector<Figure> ratio_figures(const ChaseRuns& runs, const Groups& by_domain,
                                  const std::string& baseline) {
  std::vector<Trend> trends(by_domain.all.size());
  parallel_for(trends.size(), 0,
               [&](std::size_t i) { trends[i] = trend_of(by_domain.all[i].pairs); });

  std::map<std::array<std::size_t, 3>, Figure> by_key;
  for (std::size_t i = 0; i < trends.size(); ++i) {
    const Group& group = by_domain.all[i];
    if (group.pairs.empty()) continue;
    for (const bool of_time : {true, false}) {
      const auto [entry, added] =
          by_key.try_emplace({group.setting, group.hunter, of_time ? 0U : 1U});
      Figure& figure = entry->second;
      if (added) {
        figure = empty_ratio_figure(of_time, runs.hunters[group.hunter], baseline);
        place_in_setting(figure, runs, group.setting);
      }
      panel_titled(figure, runs.domains[group.place], {{.y = 1}})
          .series.push_back({runs.limits[group.limit].name, static_cast<int>(group.limit),
                             Style::marked_line, of_time ? trends[i].think_ns : trends[i].moves});
    }
  }
  std::vector<Figure> figures;
  figures.reserve(by_key.size());
  for (auto& [key, figure] : by_key) figures.push_back(std::move(figure));
  return figures;
}

std::vector<Figure> move_time_figures(const ChaseRuns& runs, const Groups& overall,
                                      double clock_floor_ns) {
  const std::string floor =
      std::isnan(clock_floor_ns)
          ? "the clock's floor, which these results do not record."
          : concat("the clock's floor of ", experiments::duration_text(clock_floor_ns), '.');
  const Figure empty{
      .name = "move-times",
      .title = "Distribution of time per move",
      .caption =
          "The share of moves that took at least a given time. Where a line crosses the "
          "limit is the share that was late. Every time includes " +
          floor,
      .x = {.label = "Time for one move", .log = true, .nanoseconds = true},
      .y = {.label = "Share of moves at least as slow", .log = true},
      .shared_x = true};
  std::vector<Figure> figures(runs.settings.size(), empty);
  for (const Group& group : overall.all) {
    std::vector<Point> points = tail_of(group.tally.effort.move_ns);
    if (points.empty()) continue;
    const Limit& limit = runs.limits[group.limit];
    std::vector<Rule> rules{{.x = clock_floor_ns, .label = "clock's floor"}};
    if (limit.unit == Limit::Unit::nanoseconds) {
      rules.push_back({.x = static_cast<double>(limit.amount), .label = "limit"});
    }
    const Style style = points.size() == 1 ? Style::marked_line : Style::line;
    panel_titled(figures[group.setting], concat("Limit: ", limit.name), rules)
        .series.push_back(
            {runs.hunters[group.hunter], static_cast<int>(group.hunter), style, std::move(points)});
  }
  for (std::size_t i = 0; i < figures.size(); ++i) place_in_setting(figures[i], runs, i);
  std::erase_if(figures, [](const Figure& figure) { return figure.panels.empty(); });
  return figures;
}

}  // namespace chase::report
