// What the program asks of scenes, in a build with CHASE_AGENTS=OFF.
#include <stdexcept>

#include "agents/simulation/scene.h"
#include "agents/world/scene_tables.h"
#include "scenarios/runs/play_scene.h"
#include "scenarios/runs/scene_runner.h"

namespace chase::experiments {
namespace {

[[noreturn]] void refuse_scenes() {
  throw std::invalid_argument(
      "this chase was built without scenes; build it with -DCHASE_AGENTS=ON");
}

}  // namespace

const std::vector<SceneKind>& scene_kinds() {
  static const std::vector<SceneKind> none;
  return none;
}

std::unique_ptr<SceneRunner> scene_runner(const Setting& /*scene*/, unsigned /*threads*/) {
  refuse_scenes();
}

void write_trajectories(const std::filesystem::path& /*path*/, const Setting& /*scene*/,
                        std::uint64_t /*seed*/, unsigned /*threads*/) {
  refuse_scenes();
}

void drive_robots(const Setting& /*file*/, std::uint64_t /*seed*/, unsigned /*threads*/,
                  const Tracker& /*tracker*/) {
  refuse_scenes();
}

}  // namespace chase::experiments

// So `chase list` has nothing to show of them.
namespace chase::agents {

const std::vector<SceneTable>& scene_tables() {
  static const std::vector<SceneTable> none;
  return none;
}

const std::vector<Parameter>& group_parameters() {
  static const std::vector<Parameter> none;
  return none;
}

BehaviourRegistry& behaviour_registry() {
  static BehaviourRegistry none("behaviour");
  return none;
}

StageRegistry& stage_registry() {
  static StageRegistry none("stage");
  return none;
}

}  // namespace chase::agents
