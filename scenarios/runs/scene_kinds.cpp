#include "scenarios/runs/scene_kinds.h"

namespace chase::experiments {

const std::vector<SceneKind>& scene_kinds() {
  static const std::vector<SceneKind> kinds{agents_scene_kind(), predators_scene_kind()};
  return kinds;
}

}  // namespace chase::experiments
