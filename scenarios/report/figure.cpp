#include "scenarios/report/figure.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "scenarios/drawing/markup.h"
#include "scenarios/report/plot.h"
#include "scenarios/report/point_names.h"

namespace chase::report {
namespace {

std::vector<double> values_of(std::span<const Panel> panels, bool of_x) {
  std::vector<double> values;
  for (const Panel& panel : panels) {
    for (const Rule& rule : panel.rules) values.push_back(of_x ? rule.x : rule.y);
    for (const Series& series : panel.series) {
      for (const Point& point : series.points) {
        const Estimate& estimate = of_x ? point.x : point.y;
        values.insert(values.end(), {estimate.value, estimate.low, estimate.high});
      }
    }
  }
  return values;
}

// A series without points for each label, which is shown as long as any of that label may be.
std::vector<Series> legend_keys(const Figure& figure) {
  std::vector<Series> keys;
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      if (series.label.empty()) continue;
      const auto key = std::ranges::find(keys, series.label, &Series::label);
      if (key == keys.end()) {
        keys.push_back({series.label, series.ink, series.style, {}, series.scope});
      } else if (key->scope != series.scope) {
        key->scope = {};
      }
    }
  }
  return keys;
}

/// What the names of a panel's points need at most: a margin on its right, and its height.
struct NameRoom {
  explicit NameRoom(const Figure& figure) {
    for (const Panel& panel : figure.panels) {
      double column = 0;
      for (const Series& series : panel.series) {
        for (const Point& point : series.points) {
          if (point.label.empty()) continue;
          const Label name = Label::of_point(point.label);
          width = std::max(width, kNameReach + name.width());
          column += 1.4 * name.height();
        }
      }
      height = std::max(height, column);
    }
  }

  double width = 0;
  double height = 0;
};

/// Draws a figure's panels in a grid, or for a page each alone, as wide as a phone.
class Sheet {
 public:
  Sheet(const Figure& figure, bool on_page)
      : figure_(figure), on_page_(on_page), y_(figure.y, values_of(figure.panels, false), 7) {
    constexpr std::array<double, 3> kCellWidths{548, 400, 278};
    constexpr std::array<double, 3> kHeights{300, 210, 180};
    constexpr double kPageWidth = 360;
    const NameRoom names(figure);
    const std::size_t count = on_page ? 1 : std::max<std::size_t>(figure.panels.size(), 1);
    columns_ = std::min<std::size_t>(count, count == 4 || names.width > 0 ? 2 : 3);
    rows_ = (count + columns_ - 1) / columns_;

    double labels = 0;
    double row = 22;
    for (const Scale::Tick& tick : y_.ticks()) {
      const Label label = Label::of_tick(tick.label);
      labels = std::max(labels, label.width());
      row = std::max(row, label.height() + 6);
    }
    const auto categories = static_cast<double>(figure.y.categories.size());
    panel_height_ = categories > 0 ? row * (categories + 0.2)
                                   : std::max(kHeights[on_page ? 1 : columns_ - 1], names.height);
    left_ = labels + 16 + y_label().height();
    gap_ = std::max(names.width, 28.0);
    panel_width_ = (on_page ? kPageWidth - left_ : kCellWidths[columns_ - 1]) - gap_;
    for (const Panel& panel : figure.panels)
      title_height_ = std::max(title_height_, title_of(panel).height() + 12);
    if (figure.shared_x) shared_x_.emplace(x_scale(figure.panels));
  }

  double left() const { return left_; }
  double right() const { return left_ + static_cast<double>(columns_) * cell_width() - gap_; }

  /// `above` is markup that ends at `top`.
  std::string svg(std::span<const Panel> panels, std::string above = "", double top = 0) const {
    const double bottom = top + static_cast<double>(rows_) * cell_height();
    const Label x_label(figure_.x.label, kTitleSize, right() - left_ + 2 * std::min(left_, gap_));
    const Label upright = y_label();
    std::string body = std::move(above);
    body += x_label.svg((left_ + right()) / 2, bottom - 2 + x_label.height() / 2,
                        R"(text-anchor="middle")");
    body += upright.svg(-(top + title_height_ + bottom - kTickHeight) / 2, 3 + upright.height() / 2,
                        R"x(text-anchor="middle" transform="rotate(-90)")x");
    for (std::size_t i = 0; i < panels.size(); ++i) body += panel_svg(panels[i], i, top);
    return drawing::svg_file(right() + gap_, bottom + x_label.height() + 4, figure_.title, body);
  }

 private:
  static constexpr double kTitleSize = 13;
  static constexpr double kTickHeight = 30;

  double cell_width() const { return panel_width_ + gap_; }
  double cell_height() const { return title_height_ + panel_height_ + kTickHeight; }

  Label y_label() const {
    return {figure_.y.label, kTitleSize, static_cast<double>(rows_) * panel_height_ + 20};
  }

  // Bold letters are wider.
  Label title_of(const Panel& panel) const { return {panel.title, kTitleSize, cell_width() / 1.2}; }

  Scale x_scale(std::span<const Panel> panels) const {
    return {figure_.x, values_of(panels, true),
            std::clamp(static_cast<int>(panel_width_ / 50), 3, 8)};
  }

  std::string panel_svg(const Panel& panel, std::size_t place, double top) const {
    const std::size_t row = place / columns_;
    const Frame frame{.left = left_ + static_cast<double>(place % columns_) * cell_width(),
                      .top = top + static_cast<double>(row) * cell_height() + title_height_,
                      .width = panel_width_,
                      .height = panel_height_,
                      .y_labels = place % columns_ == 0,
                      .scoped = on_page_,
                      .y_facet = figure_.y.facet};
    const Label title = title_of(panel);
    const Scale x = shared_x_ ? *shared_x_ : x_scale({&panel, 1});
    return title.svg(frame.left, frame.top - 5 - title.height() / 2, R"(font-weight="bold")") +
           plot_svg(panel, frame, x, y_);
  }

  const Figure& figure_;
  bool on_page_;
  Scale y_;
  std::optional<Scale> shared_x_;
  std::size_t columns_, rows_;
  double left_, gap_, panel_width_, panel_height_;
  double title_height_ = 0;
};

}  // namespace

std::string figure_svg(const Figure& figure) {
  const Sheet sheet(figure, false);
  drawing::SvgLegend legend{sheet.left(), sheet.right(), 0};
  for (const Series& key : legend_keys(figure))
    legend.add(key.label, kKeyWidth, [&](double x, double y) { return key_svg(key, x, y); });
  return sheet.svg(figure.panels, legend.markup, legend.bottom + 4);
}

std::string figure_html(const Figure& figure) {
  std::string html = "<div class=legend>";
  for (const Series& key : legend_keys(figure)) {
    html += fmt::format("<span{}><svg width={} height=14>{}</svg>{}</span>", key.scope.attributes(),
                        kKeyWidth, key_svg(key, 0, 7), drawing::escaped(key.label));
  }
  html += "</div><div class=panels>";
  const Sheet sheet(figure, true);
  for (const Panel& panel : figure.panels) {
    html += fmt::format("<div class=panel{}>{}</div>", panel.scope.attributes(),
                        sheet.svg({&panel, 1}));
  }
  return html + "</div>";
}

}  // namespace chase::report
