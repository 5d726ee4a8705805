// What the program asks of scenes, in a build with CHASE_AGENTS=OFF.
#include <stdexcept>

#include "scenarios/runs/play_scene.h"
#include "scenarios/runs/scene_catalogue.h"
#include "scenarios/runs/scene_runner.h"

namespace chase::experiments {
namespace {

[[noreturn]] void refuse_scenes() {
  throw std::invalid_argument(
      "this chase was built without scenes; build it with -DCHASE_AGENTS=ON");
}

}  // namespace

SceneCatalogue scene_catalogue() { return {}; }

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
