#pragma once

#include <string>
#include <vector>

#include "cpd/harness/parameters.h"

namespace chase::experiments {

/// All that a scene's file can name.
struct SceneCatalogue {
  struct Entry {
    std::string name;
    std::string summary;
    std::vector<Parameter> parameters;
    std::vector<Metric> metrics{};
  };

  std::vector<Entry> kinds;
  std::vector<Entry> tables;
  std::vector<Parameter> group_parameters;
  std::vector<Entry> behaviours;
  std::vector<Entry> stages;
};

/// Empty in a build without scenes.
SceneCatalogue scene_catalogue();

}  // namespace chase::experiments
