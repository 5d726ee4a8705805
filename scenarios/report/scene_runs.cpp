#include "scenarios/report/scene_runs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "cpd/support/parallel.h"
#include "scenarios/report/spellings.h"
#include "scenarios/results/csv.h"
#include "scenarios/runs/scene_catalogue.h"

namespace chase::report {
namespace {

/// A column that may be a metric. One of text alone is somebody's remarks.
struct Candidate {
  std::size_t column;
  std::string name;
  bool has_numbers = false;
  std::optional<std::pair<std::size_t, std::string>> first_text{};  ///< With its line.
};

/// The runs of one variant with one list of settings, as they are read.
struct Pile {
  std::string scene;
  Variant variant;
  std::vector<std::vector<SceneTrial>> trials;                  ///< For each candidate.
  std::vector<std::pair<std::string, std::size_t>> failures{};  ///< Causes and lines.
};

template <class Named>
Named& find_or_add(std::vector<Named>& list, const std::string& name) {
  const auto found = std::ranges::find(list, name, &Named::name);
  return found != list.end() ? *found : list.emplace_back(Named{name});
}

// A variant that ran with several lists of settings is several variants.
void add_variant(Scene& scene, Variant variant, bool ambiguous) {
  if (variant.name.empty()) {
    variant.name = variant.settings.empty() ? "default" : variant.settings;
  } else if (ambiguous) {
    variant.name += concat(" (", variant.settings, ')');
  }
  Variant& slot = find_or_add(scene.variants, variant.name);
  if (!slot.runs.empty()) return scene.variants.push_back(std::move(variant));
  variant.published = std::move(slot.published);
  slot = std::move(variant);
}

/// What one metric's values are like throughout a scene.
struct Extent {
  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
    only_0_and_1 = only_0_and_1 && (value == 0 || value == 1);
  }

  bool is_binary() const { return only_0_and_1 && least < most; }
  bool is_share() const { return least >= 0 && most <= 1 && (least == 0 || most == 1); }

  double least = kUnbounded;
  double most = -kUnbounded;
  bool only_0_and_1 = true;
};

void mark_bounds(Scene& scene) {
  std::map<std::string, Extent> extents;
  for (const Variant& variant : scene.variants) {
    for (const auto& [metric, sample] : variant.samples) {
      Extent& extent = extents[metric];
      for (const SceneTrial& trial : sample.trials) extent.add(trial.value);
    }
  }
  for (Variant& variant : scene.variants) {
    for (auto& [metric, sample] : variant.samples) {
      const Extent& extent = extents[metric];
      sample.binary = extent.is_binary();
      if (extent.least == 0 || extent.is_share()) sample.least = 0;
      if (extent.is_share()) sample.most = 1;
    }
  }
}

void estimate_means(std::vector<Scene>& scenes, const std::string& file) {
  std::vector<Sample*> samples;
  for (Scene& scene : scenes) {
    mark_bounds(scene);
    for (Variant& variant : scene.variants) {
      sort_trials(variant.runs, file);
      for (auto& [name, sample] : variant.samples) samples.push_back(&sample);
    }
  }
  parallel_for(samples.size(), 0, [&](std::size_t i) {
    sort_trials(samples[i]->trials, file);
    std::vector<double> values;
    for (const SceneTrial& trial : samples[i]->trials) values.push_back(trial.value);
    const std::array count{experiments::Count{
        static_cast<std::size_t>(std::ranges::count(values, 1.0)), values.size()}};
    samples[i]->mean =
        samples[i]->binary ? experiments::rate_of(count) : experiments::mean_of(values).estimate;
    for (double* end : {&samples[i]->mean.low, &samples[i]->mean.high})
      *end = std::clamp(*end, samples[i]->least, samples[i]->most);
  });
}

// 0 if seeds change it, 1 if only variants do, as they do a head count, and 2 if nothing does.
int steadiness(const std::string& metric, const Scene& scene) {
  std::set<double> values;
  for (const Variant& variant : scene.variants) {
    const std::vector<SceneTrial>& trials = variant.sample(metric).trials;
    for (const SceneTrial& trial : trials) {
      if (trial.value != trials.front().value) return 0;
    }
    if (!trials.empty()) values.insert(trials.front().value);
  }
  return values.size() > 1 ? 1 : 2;
}

// Low for what a report leads with: a metric that was published, then one that a figure draws.
// The bookkeeping that every scene of agents has comes late, and what never varies last.
int prominence(const std::string& metric, const Scene& scene,
               const std::vector<FigureRequest>& figures) {
  const auto published = [&](const Variant& variant) { return variant.published.contains(metric); };
  const auto draws = [&](const FigureRequest& figure) {
    if (figure.scene != scene.name) return false;
    return figure.kind == FigureRequest::Kind::series ? metric.starts_with(figure.y + '_')
                                                      : metric == figure.x || metric == figure.y;
  };
  if (std::ranges::any_of(scene.variants, published)) return 0;
  if (std::ranges::any_of(figures, draws)) return 1;
  static const auto kinds = experiments::scene_catalogue().kinds;
  const auto keeps = [&](const experiments::SceneCatalogue::Entry& kind) {
    return kind.name == "agents" && std::ranges::count(kind.metrics, metric, &Metric::name) > 0;
  };
  const int steady = steadiness(metric, scene);
  const bool bookkeeping = std::ranges::any_of(kinds, keeps);
  return 2 + (steady == 2 ? 4 : 0) + (bookkeeping ? 2 : 0) + steady % 2;
}

class SceneReader {
 public:
  explicit SceneReader(CsvReader& csv) : csv_(csv) {
    const std::array fixed{scene_,
                           variant_,
                           settings_,
                           seed_,
                           outcome_,
                           failure_,
                           csv.find(experiments::kVersionColumn)};
    for (std::size_t i = 0; i < csv.header().size(); ++i) {
      const std::string& name = csv.header()[i];
      const bool pandas_index = name.empty() || name.starts_with("Unnamed: ");
      if (pandas_index || std::ranges::count(fixed, CsvReader::Column(i)) > 0) continue;
      candidates_.push_back({csv.need(name), name});
    }
  }

  SceneRuns read(const Manifest& manifest, const std::vector<std::string>& metrics) {
    for (; csv_.next(); ++runs_.rows) add_to(pile());
    check_candidates();
    for (const Manifest& record : manifest["scenes"].items()) {
      Scene& scene = find_or_add(runs_.scenes, record["name"].text());
      scene.metrics = record["metrics"].texts();
      for (const Manifest& variant : record["variants"].items()) {
        auto& published = find_or_add(scene.variants, variant["name"].spelt()).published;
        for (const std::string& key : variant["published"].keys())
          published[key] = variant["published"][key].number();
      }
    }
    unify_spellings();
    gather_piles();
    estimate_means(runs_.scenes, csv_.location().file);
    for (const Manifest& figure : manifest["figures"].items()) runs_.figures.emplace_back(figure);
    for (Scene& scene : runs_.scenes) choose_metrics(scene);
    for (std::size_t i = metrics.size(); i-- > 0;) lead_with(metrics[i]);
    return std::move(runs_);
  }

 private:
  Pile& pile() {
    if (csv_.text(scene_).empty()) csv_.fail("this row has no scene");
    return pile({std::string(csv_.text(scene_)), std::string(csv_.text(variant_)),
                 std::string(csv_.text(settings_))});
  }

  Pile& pile(const std::array<std::string, 3>& key) {
    const auto [entry, added] = pile_numbers_.try_emplace(key, piles_.size());
    if (added) {
      piles_.push_back({key[0], {key[1], key[2]}, {}});
      piles_.back().trials.resize(candidates_.size());
    }
    return piles_[entry->second];
  }

  void add_to(Pile& pile) {
    const SceneTrial run{std::hash<std::string>{}(csv_.label(seed_)), csv_.line(), kNone};
    pile.variant.runs.push_back(run);
    const std::string outcome = lower_case(csv_.text(outcome_));
    if (outcome == "failed") {
      pile.failures.emplace_back(csv_.text(failure_), run.line);
      return;
    }
    if (outcome != "finished")
      csv_.fail(unknown_name("outcome", csv_.text(outcome_), {"finished", "failed"}));
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      Candidate& candidate = candidates_[i];
      if (csv_.blank(candidate.column)) continue;
      if (const auto value = csv_.number(candidate.column)) {
        candidate.has_numbers = true;
        pile.trials[i].push_back({run.key, run.line, *value});
      } else if (!candidate.first_text) {
        candidate.first_text.emplace(run.line, csv_.text(candidate.column));
      }
    }
  }

  void check_candidates() {
    for (const Candidate& candidate : candidates_) {
      if (!candidate.first_text) continue;
      const auto& [line, text] = *candidate.first_text;
      if (candidate.has_numbers) {
        throw InputError(
            {csv_.location().file, line},
            concat(candidate.name, " must be a finite number or blank, not ", quote(text)));
      }
      runs_.warnings.push_back(concat("The column ", candidate.name,
                                      " is left out: it holds no numbers, but ", quote(text), '.'));
    }
  }

  // Joins the piles whose names differ only in letter case, and spells all as the manifest does.
  void unify_spellings() {
    std::vector<std::string> scenes;
    std::vector<std::string> metrics;
    std::map<std::string, std::vector<std::string>> variants;
    for (const Scene& record : runs_.scenes) {
      scenes.push_back(record.name);
      metrics.insert(metrics.end(), record.metrics.begin(), record.metrics.end());
      for (const Variant& variant : record.variants) {
        variants[record.name].push_back(variant.name);
        for (const auto& [metric, value] : variant.published) metrics.push_back(metric);
      }
    }
    for (Candidate& candidate : candidates_) {
      const std::size_t place = place_in_any_case(metrics, candidate.name);
      if (place < metrics.size()) candidate.name = metrics[place];
    }
    Spellings of_scenes;
    for (const Pile& one : piles_) {
      of_scenes.add(one.scene, one.variant.name + '\0' + one.variant.settings, one.variant.runs);
    }
    const auto scene_names = of_scenes.unified(scenes);
    std::map<std::string, Spellings> of_variants;
    for (const Pile& one : piles_) {
      of_variants[scene_names.at(one.scene)].add(one.variant.name, one.variant.settings,
                                                 one.variant.runs);
    }
    std::map<std::string, std::map<std::string, std::string>> variant_names;
    for (const auto& [scene, names] : of_variants)
      variant_names[scene] = names.unified(variants[scene]);
    pile_numbers_.clear();
    for (Pile& old : std::exchange(piles_, {})) {
      const std::string& scene = scene_names.at(old.scene);
      absorb(pile({scene, variant_names[scene].at(old.variant.name), old.variant.settings}), old);
    }
  }

  void absorb(Pile& into, Pile& old) {
    join_trials(into.variant.runs, std::move(old.variant.runs));
    for (std::size_t i = 0; i < candidates_.size(); ++i)
      join_trials(into.trials[i], std::move(old.trials[i]));
    into.variant.failed += old.failures.size();
    for (const auto& [cause, line] : old.failures)
      add_failure(runs_.failures, {into.scene, into.variant.name, cause}, line);
  }

  void lead_with(const std::string& asked) {
    std::vector<std::string> names;
    for (const Candidate& candidate : candidates_) {
      if (candidate.has_numbers) names.push_back(candidate.name);
    }
    const std::size_t place = place_in_any_case(names, asked);
    if (place == names.size()) {
      throw std::invalid_argument(names.empty()
                                      ? "--metric: these runs have no metrics"
                                      : "--metric: " + unknown_name("metric", asked, names));
    }
    const auto has_it = [&](const Variant& variant) {
      return variant.samples.contains(names[place]);
    };
    for (Scene& scene : runs_.scenes) {
      if (std::ranges::none_of(scene.variants, has_it)) continue;
      std::erase(scene.metrics, names[place]);
      scene.metrics.insert(scene.metrics.begin(), names[place]);
    }
  }

  void gather_piles() {
    std::map<std::pair<std::string, std::string>, int> uses;
    for (const Pile& pile : piles_) ++uses[{pile.scene, pile.variant.name}];
    for (Pile& pile : piles_) {
      for (std::size_t i = 0; i < candidates_.size(); ++i) {
        if (pile.trials[i].empty()) continue;
        pile.variant.samples[candidates_[i].name].trials = std::move(pile.trials[i]);
      }
      const bool ambiguous = uses[{pile.scene, pile.variant.name}] > 1;
      add_variant(find_or_add(runs_.scenes, pile.scene), std::move(pile.variant), ambiguous);
    }
  }

  void choose_metrics(Scene& scene) {
    std::vector<std::string> present;
    for (const Candidate& candidate : candidates_) {
      const auto has_it = [&](const Variant& variant) {
        return variant.samples.contains(candidate.name);
      };
      if (std::ranges::any_of(scene.variants, has_it)) present.push_back(candidate.name);
    }
    for (const std::string& metric : scene.metrics) {
      if (present.empty() || std::ranges::count(present, metric) > 0) continue;
      runs_.warnings.push_back(concat("No run of ", scene.name, " has the metric ", metric,
                                      "; the nearest is ", nearest_name(metric, present), '.'));
    }
    if (!scene.metrics.empty()) return;
    scene.metrics = present;
    std::ranges::stable_sort(scene.metrics, {}, [&](const std::string& metric) {
      return prominence(metric, scene, runs_.figures);
    });
  }

  CsvReader& csv_;
  CsvReader::Column scene_ = csv_.need("scene"), seed_ = csv_.need("seed"),
                    outcome_ = csv_.need("outcome");
  CsvReader::Column variant_ = csv_.find("variant"), settings_ = csv_.find("settings"),
                    failure_ = csv_.find("failure");
  std::vector<Candidate> candidates_;
  std::map<std::array<std::string, 3>, std::size_t> pile_numbers_;
  std::vector<Pile> piles_;
  SceneRuns runs_;
};

}  // namespace

const Sample& Variant::sample(const std::string& metric) const {
  static const Sample none;
  const auto found = samples.find(metric);
  return found == samples.end() ? none : found->second;
}

double Variant::published_value(const std::string& metric) const {
  const auto found = published.find(metric);
  return found == published.end() ? kNone : found->second;
}

SceneRuns read_scene_runs(CsvReader& csv, const Manifest& manifest,
                          const std::vector<std::string>& metrics) {
  return SceneReader(csv).read(manifest, metrics);
}

}  // namespace chase::report
