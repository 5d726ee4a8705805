#include "scenarios/runs/scene_catalogue.h"

#include "agents/simulation/scene.h"
#include "agents/world/scene_tables.h"
#include "scenarios/runs/scene_runner.h"

namespace chase::experiments {
namespace {

template <class Declared>
std::vector<SceneCatalogue::Entry> entries_of(const std::vector<Declared>& declarations) {
  std::vector<SceneCatalogue::Entry> entries;
  for (const Declared& each : declarations) {
    entries.push_back({each.name, each.summary, each.parameters});
    if constexpr (requires { each.metrics; }) entries.back().metrics = each.metrics;
  }
  return entries;
}

}  // namespace

SceneCatalogue scene_catalogue() {
  return {.kinds = entries_of(scene_kinds()),
          .tables = entries_of(agents::scene_tables()),
          .group_parameters = agents::group_parameters(),
          .behaviours = entries_of(agents::behaviour_registry().entries()),
          .stages = entries_of(agents::stage_registry().entries())};
}

}  // namespace chase::experiments
