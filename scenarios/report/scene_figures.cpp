#include <algorithm>
#include <cmath>

#include "cpd/support/text.h"
#include "scenarios/report/scene_report.h"

namespace chase::report {
namespace {

constexpr std::size_t kMostPanels = 12;
constexpr int kCostSteps = 50;

Point exact(double x, double y) { return {{.value = x}, {.value = y}}; }

// Without the points that lack a value; nothing at all if none is left.
void add_series(Panel& panel, Series series) {
  std::erase_if(series.points,
                [](const Point& point) { return std::isnan(point.x.value + point.y.value); });
  std::ranges::sort(series.points, {},
                    [](const Point& point) { return std::pair(point.x.value, point.y.value); });
  if (!series.points.empty()) panel.series.push_back(std::move(series));
}

/// The NUMBER of a metric named PREFIX_NUMBER.
double number_in(std::string_view metric, const std::string& prefix) {
  if (!metric.starts_with(prefix + '_')) return kNone;
  return parse_number<double>(metric.substr(prefix.size() + 1)).value_or(kNone);
}

/// A variant's means, or what was published of it.
using Values = std::map<std::string, Estimate>;

Values measured(const Variant& variant) {
  Values values;
  for (const auto& [metric, sample] : variant.samples) values[metric] = sample.mean;
  return values;
}

Values published(const Variant& variant) {
  Values values;
  for (const auto& [metric, value] : variant.published) values[metric].value = value;
  return values;
}

std::vector<Point> points_of(Values values, const FigureRequest& request) {
  std::vector<Point> points;
  switch (request.kind) {
    case FigureRequest::Kind::scatter:
      return {{values[request.x], values[request.y]}};
    case FigureRequest::Kind::series:
      for (const auto& [metric, value] : values) {
        points.push_back({{.value = number_in(metric, request.y)}, value});
      }
      break;
    case FigureRequest::Kind::cost:
      const double slope = std::isnan(values[request.x].value) ? 0 : values[request.x].value;
      for (int step = 0; step <= kCostSteps; ++step) {
        const double cost = request.x_max * step / kCostSteps;
        points.push_back(exact(cost, values[request.y].value * (1 + slope * cost)));
      }
  }
  return points;
}

Scope scope_of(const Variant& variant) { return Scope{}.of("variant", variant.name); }

void add_marks(Panel& panel, const Variant& variant, const Point& ours, const Point& theirs) {
  add_series(panel, {"measured", 0, Style::marks, {ours}, scope_of(variant)});
  add_series(panel, {"published", kPlainInk, Style::hollow_marks, {theirs}, scope_of(variant)});
}

Panel scatter_panel(const std::vector<const Variant*>& variants, const FigureRequest& request) {
  constexpr std::size_t kMostNames = 30;
  Series joining{"", 0, Style::line, {}, Scope{}.pooling("variant")};
  Panel marks;
  for (const Variant* variant : variants) {
    Point ours = points_of(measured(*variant), request).front();
    Point theirs = points_of(published(*variant), request).front();
    if (variants.size() <= kMostNames) ours.label = theirs.label = variant->name;
    joining.points.push_back(exact(ours.x.value, ours.y.value));
    add_marks(marks, *variant, ours, theirs);
  }
  Panel panel;
  add_series(panel, joining);
  panel.series.insert(panel.series.end(), marks.series.begin(), marks.series.end());
  return panel;
}

Panel lines_panel(const std::vector<const Variant*>& variants, const FigureRequest& request) {
  constexpr std::size_t kMostMarks = 15;
  Panel panel;
  Panel others;
  int ink = 0;
  for (const Variant* variant : variants) {
    add_series(panel, {variant->name, ink, Style::line, points_of(measured(*variant), request),
                       scope_of(*variant)});
    add_series(others, {"", ink++, Style::dashed_line, points_of(published(*variant), request),
                        scope_of(*variant)});
  }
  for (Series& series : panel.series) {
    if (series.points.size() <= kMostMarks) series.style = Style::marked_line;
  }
  if (panel.series.empty() || others.series.empty()) return panel;
  for (Series& series : others.series) {
    if (series.points.size() == 1) series.style = Style::hollow_marks;
    panel.series.push_back(series);
  }
  panel.series.push_back({"published", kPlainInk, others.series.front().style});
  return panel;
}

std::string or_else(const std::string& given, const std::string& fallback) {
  return given.empty() ? fallback : given;
}

// A key to one kind of mark says nothing.
void drop_lone_key(Figure& figure) {
  const auto ours = [](const Series& series) {
    return series.label.empty() || series.label == "measured";
  };
  for (const Panel& panel : figure.panels) {
    if (!std::ranges::all_of(panel.series, ours)) return;
  }
  for (Panel& panel : figure.panels) {
    for (Series& series : panel.series) series.label.clear();
  }
}

Figure described(const Scene& scene, const FigureRequest& request) {
  std::string x = request.x;
  std::string y = request.y;
  std::string caption = "Means, with 95% intervals where those can be trusted.";
  if (request.kind == FigureRequest::Kind::cost) {
    x = 'c';
    y = concat(request.y, " × (1 + ", request.x, " × c)");
    caption = "From the means of each variant.";
  }
  return {.name = or_else(request.name, concat(scene.name, '-', request.y)),
          .title = or_else(request.title, x.empty() ? y : concat(y, " against ", x)),
          .caption = or_else(request.caption, caption),
          .x = {.label = or_else(request.x_label, x), .log = request.log_x},
          .y = {.label = or_else(request.y_label, y), .log = request.log_y},
          .scope = Scope{}.of("metric", request.y)};
}

Panel metric_panel(const Scene& scene, const std::string& metric) {
  Panel panel{.title = metric, .scope = Scope{}.of("metric", metric)};
  double row = 0;
  for (const Variant& variant : scene.variants) {
    add_marks(panel, variant, {variant.sample(metric).mean, {.value = row}},
              exact(variant.published_value(metric), row));
    ++row;
  }
  return panel;
}

}  // namespace

std::vector<Figure> scene_figures(const Scene& scene) {
  Figure first{concat("scene-", scene.name), concat("Means in ", scene.name),
               "Whiskers are 95% intervals, where those can be trusted."};
  first.y.facet = "variant";
  for (const Variant& variant : scene.variants) first.y.categories.push_back(variant.name);
  Figure rest = first;
  rest.name.clear();
  rest.scope = rest.scope.needing("metric");
  for (const std::string& metric : scene.metrics) {
    Panel panel = metric_panel(scene, metric);
    if (panel.series.empty()) continue;
    (first.panels.size() < kMostPanels ? first : rest).panels.push_back(std::move(panel));
  }
  if (!rest.panels.empty())
    first.caption += concat(" It has the first ", kMostPanels, " metrics; the table has all.");
  std::vector<Figure> figures;
  for (Figure* figure : {&first, &rest}) {
    drop_lone_key(*figure);
    if (!figure->panels.empty()) figures.push_back(std::move(*figure));
  }
  return figures;
}

std::optional<Figure> requested_figure(const Scene& scene, const FigureRequest& request) {
  std::vector<const Variant*> variants;
  for (const Variant& variant : scene.variants) {
    if (request.variants.empty() || std::ranges::count(request.variants, variant.name) > 0) {
      variants.push_back(&variant);
    }
  }
  Panel panel = request.kind == FigureRequest::Kind::scatter ? scatter_panel(variants, request)
                                                             : lines_panel(variants, request);
  if (panel.series.empty()) return std::nullopt;
  for (const auto& curve : request.curves) {
    const bool first = &curve == &request.curves.front();
    const int ink =
        first ? kPlainInk : static_cast<int>(variants.size() + (&curve - request.curves.data()));
    Series& series = panel.series.emplace_back(Series{curve.first, ink, Style::dashed_line});
    for (const auto& [x, y] : curve.second) series.points.push_back(exact(x, y));
  }
  Figure figure = described(scene, request);
  figure.panels.push_back(std::move(panel));
  drop_lone_key(figure);
  return figure;
}

}  // namespace chase::report
