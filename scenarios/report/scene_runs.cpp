#include "scenarios/report/scene_runs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "cpd/support/parallel.h"
#include "scenarios/experiments/csv.h"
#include "scenarios/report/trials.h"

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
  std::vector<std::vector<SceneTrial>> trials;  ///< For each candidate.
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

void estimate_means(std::vector<Scene>& scenes, const std::string& file) {
  std::vector<Sample*> samples;
  for (Scene& scene : scenes) {
    for (Variant& variant : scene.variants) {
      sort_trials(variant.runs, file);
      for (auto& [name, sample] : variant.samples) samples.push_back(&sample);
    }
  }
  parallel_for(samples.size(), 0, [&](std::size_t i) {
    sort_trials(samples[i]->trials, file);
    std::vector<double> values;
    for (const SceneTrial& trial : samples[i]->trials) values.push_back(trial.value);
    samples[i]->mean = mean_of(std::move(values));
  });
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

  SceneRuns read(const Manifest& manifest) {
    for (; csv_.next(); ++runs_.rows) add_to(pile());
    check_candidates();
    for (const SceneRecord& record : manifest.scenes) {
      Scene& scene = find_or_add(runs_.scenes, record.name);
      scene.metrics = record.metrics;
      for (const auto& [name, published] : record.variants) {
        find_or_add(scene.variants, name).published = published;
      }
    }
    gather_piles();
    estimate_means(runs_.scenes, csv_.location().file);
    for (Scene& scene : runs_.scenes) choose_metrics(scene);
    return std::move(runs_);
  }

 private:
  Pile& pile() {
    const std::array key{std::string(csv_.text(scene_)), std::string(csv_.text(variant_)),
                         std::string(csv_.text(settings_))};
    if (key[0].empty()) csv_.fail("this row has no scene");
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
    const std::string_view outcome = csv_.text(outcome_);
    if (outcome == "failed") {
      ++pile.variant.failed;
      runs_.failures.add({pile.scene, pile.variant.name, std::string(csv_.text(failure_))},
                         run.line);
      return;
    }
    if (outcome != "finished") csv_.fail(unknown_name("outcome", outcome, {"finished", "failed"}));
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
    if (scene.metrics.empty()) scene.metrics = present;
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

SceneRuns read_scene_runs(CsvReader& csv, const Manifest& manifest) {
  return SceneReader(csv).read(manifest);
}

}  // namespace chase::report
