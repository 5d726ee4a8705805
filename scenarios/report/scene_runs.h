#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "scenarios/report/csv_reader.h"
#include "scenarios/report/manifest.h"
#include "scenarios/report/trials.h"

namespace chase::report {

struct SceneTrial {
  std::size_t key, line;
  double value;
};

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// One metric in the finished runs of one variant.
struct Sample {
  std::vector<SceneTrial> trials;  ///< Sorted for pairing.
  Estimate mean;
  bool binary = false;         ///< In its scene, the metric takes the values 0 and 1, and no other.
  double least = -kUnbounded;  ///< These two bound the mean's interval.
  double most = kUnbounded;
};

struct Variant {
  std::string name;
  std::string settings{};
  std::map<std::string, double> published{};
  std::vector<SceneTrial> runs{};
  std::size_t failed = 0;
  std::map<std::string, Sample> samples{};

  /// An empty one for a metric that no run has.
  const Sample& sample(const std::string& metric) const;
  double published_value(const std::string& metric) const;
};

struct Scene {
  std::string name;
  std::vector<std::string> metrics{};  ///< Those to show, and first the one to lead with.
  std::vector<Variant> variants{};
};

/// A file of scenes' runs. The order is the manifest's, and after that the file's.
struct SceneRuns {
  std::vector<Scene> scenes;
  std::vector<FigureRequest> figures;
  Failures failures;  ///< By scene and variant.
  std::vector<std::string> warnings;
  std::size_t rows = 0;
};

/// `metrics` are shown first. One that no run has is a std::invalid_argument.
SceneRuns read_scene_runs(CsvReader& csv, const Manifest& manifest,
                          const std::vector<std::string>& metrics);

}  // namespace chase::report
