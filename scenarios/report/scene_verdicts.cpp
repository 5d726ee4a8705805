#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include "scenarios/report/scene_report.h"
#include "scenarios/report/verdicts.h"

// Nothing says whether more of a metric is better, so these name differences and no winner.
namespace chase::report {
namespace {

bool differs(const Contrast& contrast) {
  return is_shown(contrast.mean.estimate, contrast.holm_p, [&] { return contrast.differences; });
}

/// The sentences on one metric of one scene.
struct MetricWords {
  std::string mean(const Variant& variant) const {
    return cell_text(variant.sample(metric).mean, Format::estimate);
  }

  std::string published(const std::vector<const Variant*>& variants) const {
    std::vector<std::string> values;
    for (const Variant* variant : variants) {
      if (!variant->published.contains(metric)) continue;
      values.push_back(fmt::format("{} for {}",
                                   cell_text(variant->published_value(metric), Format::as_given),
                                   variant->name));
    }
    return values.empty() ? "" : fmt::format(" Published: {}.", in_prose(values));
  }

  Paragraph alone(const Variant& variant) const {
    const Sample& sample = variant.sample(metric);
    if (sample.trials.empty())
      return {.text = "", .verdict = fmt::format("No run of {} has {}", variant.name, metric)};
    return {.text = fmt::format("That is the mean of {} ({}it is compared with no other).{}",
                                counted(sample.trials.size(), "run"), interval_clause(sample.mean),
                                published({&variant})),
            .verdict = fmt::format("{} is {} with {}", metric, mean(variant), variant.name)};
  }

  std::string evidence(const Contrast& one) const {
    const Estimate& difference = one.mean.estimate;
    return fmt::format(
        "{} has {} against {}, and differs by {}{} over {} ({}{}{}).{}", one.variant->name,
        mean(*one.variant), mean(baseline), difference.value > 0 ? "+" : "",
        cell_text(difference, Format::estimate), counted(one.differences.size(), "shared seed"),
        interval_clause(difference), holm_text(one.holm_p),
        differs(one)                 ? ""
        : one.holm_p < kSignificance ? ", but most seeds point the other way"
        : one.differences.size() < experiments::kFewestUnits ? ", since so few can show nothing"
                                                             : ", so it may be chance",
        published({one.variant, &baseline}));
  }

  Paragraph duel(const Contrast& one) const {
    if (one.differences.empty()) return alone(*one.variant);
    const std::string& name = one.variant->name;
    if (one.is_tie()) {
      return {
          .text = fmt::format("That holds on each of {}; its mean is {}.{}",
                              counted(one.differences.size(), "shared seed"), mean(baseline),
                              published({one.variant, &baseline})),
          .verdict = fmt::format("{} is the same with {} as with {}", metric, name, baseline.name)};
    }
    return {.text = evidence(one),
            .verdict = differs(one) ? fmt::format("{} is {} with {} than with {}", metric,
                                                  one.mean.estimate.value > 0 ? "higher" : "lower",
                                                  name, baseline.name)
                                    : fmt::format("{} is not shown to differ between {} and {}",
                                                  metric, name, baseline.name)};
  }

  Paragraph overview(std::span<const Contrast> contrasts) const {
    std::vector<Contrast> paired;
    std::ranges::copy_if(contrasts, std::back_inserter(paired),
                         [](const Contrast& one) { return !one.differences.empty(); });
    if (paired.empty()) {
      return alone(*std::ranges::max(contrasts, {}, [&](const Contrast& one) {
                      return !one.variant->sample(metric).trials.empty();
                    }).variant);
    }
    if (paired.size() == 1) return duel(paired.front());
    const auto count = std::ranges::count_if(paired, differs);
    const auto largest = std::ranges::max_element(paired, {}, [](const Contrast& one) {
      return std::pair(differs(one), std::abs(one.mean.estimate.value));
    });
    return {
        .text = (count == 0 ? "The largest gap: " : "The largest of those: ") + evidence(*largest),
        .verdict =
            count == 0
                ? fmt::format("No variant is shown to differ from {} in {}", baseline.name, metric)
                : fmt::format("{} of {} variants differ{} from {} in {}", count, paired.size(),
                              count == 1 ? "s" : "", baseline.name, metric)};
  }

  const std::string& metric;
  const Variant& baseline;
};

}  // namespace

void add_scene_verdicts(const Scene& scene, const std::string& metric, const Variant& baseline,
                        std::span<const Contrast> contrasts, std::vector<Paragraph>& verdicts) {
  Scope scope = Scope{}.of("scene", scene.name).of("metric", metric);
  if (metric != scene.metrics.front()) scope = scope.needing("metric");
  const auto add = [&](Paragraph paragraph, const Scope& when) {
    paragraph.scope = when;
    paragraph.subject = scene.name;
    verdicts.push_back(std::move(paragraph));
  };
  const MetricWords wording{metric, baseline};
  add(wording.overview(contrasts), scope.pooling("variant"));
  for (const Contrast& one : contrasts)
    add(wording.duel(one), scope.only_for("variant", one.variant->name));
}

}  // namespace chase::report
