#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cpd/harness/parameters.h"
#include "cpd/harness/setting.h"

namespace chase::agents {

/// A table of a scene's file that is no group or stage. Its reader checks the values.
struct SceneTable {
  std::string name;  ///< As its header is written: "[[world.ramp]]".
  std::string summary;
  std::vector<Parameter> parameters;
};

/// For `chase list`.
const std::vector<SceneTable>& scene_tables();

/// Refuses any key that the SceneTable of that name lacks, so that none can go without help.
void allow_keys_of(std::string_view name, const Setting& table);

}  // namespace chase::agents
