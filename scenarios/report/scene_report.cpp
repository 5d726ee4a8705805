#include "scenarios/report/scene_report.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "cpd/support/parallel.h"
#include "scenarios/report/spellings.h"
#include "scenarios/results/numbering.h"

namespace chase::report {
namespace {

Table summary_table(const SceneRuns& runs) {
  Table table{"summary", "Leading metrics",
              "The first metric of each scene, with its 95% interval where that can be trusted. A "
              "failed run has no part in any mean."};
  for (const Scene& scene : runs.scenes) {
    const std::string metric = scene.metrics.empty() ? "" : scene.metrics.front();
    for (const Variant& variant : scene.variants) {
      table.rows.emplace_back();
      table.put({"scene", "Scene", Format::facet}, scene.name);
      table.put({"variant", "Variant", Format::facet}, variant.name);
      table.put({"metric", "Metric", Format::facet}, metric);
      table.put({"runs", "Runs", Format::count}, variant.runs.size());
      table.put({"finished", "Finished", Format::count}, variant.runs.size() - variant.failed);
      table.put({"failed", "Failed", Format::count}, variant.failed);
      table.put({"mean", "Mean", Format::estimate}, variant.sample(metric).mean);
      table.put({"published", "Published", Format::as_given}, variant.published_value(metric));
      table.put({"settings", "Settings", Format::text}, variant.settings);
    }
  }
  return table;
}

Contrast contrast_of(const std::string& metric, const Variant& variant, const Variant& baseline) {
  Contrast contrast{&variant};
  if (&variant == &baseline) return contrast;
  const Sample& sample = variant.sample(metric);
  std::vector<experiments::Observation> gains;
  for_each_pair(sample.trials, baseline.sample(metric).trials,
                [&](const auto& ours, const auto& theirs) {
                  contrast.differences.push_back(ours.value - theirs.value);
                  gains.push_back({0, contrast.differences.back()});
                });
  contrast.mean =
      sample.binary ? rate_difference(gains) : experiments::mean_of(contrast.differences);
  return contrast;
}

// A tie on every seed can show nothing, so it does not count against the others.
void correct_together(std::span<Contrast> contrasts) {
  std::vector<double> family;
  for (const Contrast& one : contrasts) family.push_back(one.is_tie() ? kNone : one.mean.p);
  family = experiments::holm(std::move(family));
  for (std::size_t i = 0; i < family.size(); ++i)
    contrasts[i].holm_p = contrasts[i].is_tie() ? contrasts[i].mean.p : family[i];
}

// By metric, and within that by variant.
std::vector<Contrast> contrasts_of(const Scene& scene, const Variant& baseline) {
  const std::size_t variants = scene.variants.size();
  std::vector<Contrast> contrasts(scene.metrics.size() * variants);
  parallel_for(contrasts.size(), 0, [&](std::size_t i) {
    contrasts[i] = contrast_of(scene.metrics[i / variants], scene.variants[i % variants], baseline);
  });
  // The first metric is the question that was asked, and the rest are a search.
  const std::size_t leading = std::min(variants, contrasts.size());
  correct_together(std::span(contrasts).first(leading));
  correct_together(std::span(contrasts).subspan(leading));
  return contrasts;
}

Table metrics_table(const Scene& scene, const Variant& baseline,
                    const std::vector<Contrast>& contrasts) {
  const std::string against = "Against " + baseline.name;
  Table table{"scene-" + scene.name,
              "Metrics of " + scene.name,
              "Means over the finished runs that have the metric, with 95% intervals where those "
              "can be trusted: not for fewer than 6 values, or mostly equal or very skewed ones, "
              "unless the metric is 0 or 1. "
              "Differences are paired by seed. p is two-sided, and Holm's p is corrected for the "
              "tests of the first metric, or for those of all the others.",
              {{"metric", "Metric", Format::facet},
               {"variant", "Variant", Format::facet},
               {"runs", "Runs", Format::count},
               {"mean", "Mean", Format::estimate},
               {"published", "Published", Format::as_given},
               {"pairs", "Pairs", Format::count, against},
               {"difference", "Difference", Format::estimate, against},
               {"p_signed_rank", "", Format::p_value},
               {"p", "p", Format::p_value, against},
               {"p_holm", "Holm's p", Format::p_value, against}}};
  table.rows.resize(contrasts.size());
  parallel_for(contrasts.size(), 0, [&](std::size_t i) {
    const auto& [variant, differences, mean, holm_p] = contrasts[i];
    const std::string& metric = scene.metrics[i / scene.variants.size()];
    const Sample& sample = variant->sample(metric);
    table.rows[i] = {metric,
                     variant->name,
                     sample.trials.size(),
                     sample.mean,
                     variant->published_value(metric),
                     variant == &baseline ? Cell(kNone) : Cell(differences.size()),
                     mean.estimate,
                     experiments::signed_rank_p(differences),
                     mean.p,
                     holm_p};
  });
  return table;
}

Section scene_section(const Scene& scene, const std::string& wanted,
                      std::vector<Paragraph>& verdicts) {
  Section section{.title = scene.name, .scope = Scope{}.of("scene", scene.name)};
  if (scene.variants.empty()) return section;
  std::vector<std::string> names;
  names.reserve(scene.variants.size());
  for (const Variant& variant : scene.variants) names.push_back(variant.name);
  const std::size_t named = place_in_any_case(names, wanted);
  const Variant& baseline = scene.variants[named < names.size() ? named : 0];
  const std::vector<Contrast> contrasts = contrasts_of(scene, baseline);
  for (std::size_t i = 0; i < scene.metrics.size(); ++i) {
    add_scene_verdicts(scene, scene.metrics[i], baseline,
                       std::span(contrasts).subspan(i * names.size(), names.size()), verdicts);
  }
  section.tables.push_back(metrics_table(scene, baseline, contrasts));
  return section;
}

std::vector<Menu> scene_menus(const SceneRuns& runs) {
  experiments::Numbering<std::string> scenes;
  experiments::Numbering<std::string> variants;
  experiments::Numbering<std::string> metrics;
  for (const Scene& scene : runs.scenes) {
    scenes(scene.name);
    for (const Variant& variant : scene.variants) variants(variant.name);
    for (const std::string& metric : scene.metrics) metrics(metric);
  }
  return {{"scene", scenes.values()}, {"variant", variants.values()}, {"metric", metrics.values()}};
}

void check_baseline(const std::vector<std::string>& names, const std::string& baseline) {
  if (baseline.empty() || place_in_any_case(names, baseline) < names.size()) return;
  throw std::invalid_argument("--baseline: " + unknown_name("variant", baseline, names));
}

/// What a figure names and its scene lacks; empty if there is nothing.
std::string missing_from(const Scene& scene, const FigureRequest& request) {
  for (const std::string& name : request.variants) {
    if (std::ranges::count(scene.variants, name, &Variant::name) == 0) return "the variant " + name;
  }
  if (request.kind == FigureRequest::Kind::series) return "";
  for (const std::string& metric : {request.x, request.y}) {
    const auto has_it = [&](const Variant& variant) { return variant.samples.contains(metric); };
    if (std::ranges::none_of(scene.variants, has_it)) return "the metric " + metric;
  }
  return "";
}

/// Gives the reason if the figure cannot be drawn. There is a section for each scene.
std::string add_requested(const SceneRuns& runs, const FigureRequest& request,
                          std::vector<Section>& sections) {
  const auto scene = std::ranges::find(runs.scenes, request.scene, &Scene::name);
  if (scene == runs.scenes.end()) return "there is no scene " + request.scene;
  if (const std::string missing = missing_from(*scene, request); !missing.empty()) {
    return concat("no run of ", request.scene, " has ", missing);
  }
  const std::optional<Figure> figure = requested_figure(*scene, request);
  if (!figure) return concat("no run of ", request.scene, " has its values of ", request.y);
  sections[scene - runs.scenes.begin()].figures.push_back(*figure);
  return "";
}

}  // namespace

Document scene_document(const SceneRuns& runs, const Manifest& manifest,
                        const std::string& baseline) {
  Document document;
  document.menus = scene_menus(runs);
  check_baseline(std::ranges::find(document.menus, "variant", &Menu::facet)->values, baseline);
  document.kind = "scenes";
  document.subtitle =
      concat(counted(runs.rows, "run"), " of ", counted(runs.scenes.size(), "scene"), '.');
  document.baseline = baseline.empty() ? manifest["baseline"].text() : baseline;
  document.rows = runs.rows;
  document.warnings = runs.warnings;
  document.failures = failed_runs(runs.failures);
  Section summary{"Summary"};
  summary.tables = {summary_table(runs),
                    failure_table(runs.failures, {{"scene", "Scene", Format::facet},
                                                  {"variant", "Variant", Format::facet}})};
  for (const Scene& scene : runs.scenes)
    document.sections.push_back(scene_section(scene, document.baseline, summary.paragraphs));
  for (std::size_t i = 0; i < runs.figures.size(); ++i) {
    const std::string reason = add_requested(runs, runs.figures[i], document.sections);
    if (!reason.empty())
      document.warnings.push_back(
          concat("The suite's figure ", i + 1, " is left out: ", reason, '.'));
  }
  for (std::size_t i = 0; i < runs.scenes.size(); ++i) {
    for (Figure& figure : scene_figures(runs.scenes[i]))
      document.sections[i].figures.push_back(std::move(figure));
  }
  document.sections.insert(document.sections.begin(), std::move(summary));
  return document;
}

}  // namespace chase::report
