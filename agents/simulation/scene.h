#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/simulation/behaviour.h"
#include "agents/simulation/region.h"
#include "cpd/harness/limit.h"

namespace chase::agents {

inline constexpr std::int64_t kSceneVersion = 1;

/// A behaviour or a stage as a scene asks for it.
template <class AnyRegistry>
struct Chosen {
  typename AnyRegistry::Entry entry;
  Arguments arguments;  ///< Fitted to the group's body; a stage's, to Scene::largest_physique().
  std::size_t first_metric = 0;  ///< Where its metrics begin in Scene::metrics.
};

struct GroupPlan {
  std::string name;
  std::uint32_t count;
  Region start;
  Chosen<BehaviourRegistry> behaviour;
  float radius = 0;
  float height = 0;
  float speed = 0;
  float speed_spread = 0;
  float max_speed = 0;
  float acceleration = 0;
  float sight = 0;
  float view_angle = 0;  ///< From one edge of the cone to the other, in radians.
  std::optional<float> facing{};
  Steering steering{};
  Limit limit{};
  Overrun overrun = Overrun::count;
  float clearance = 0;  ///< Of its roadmap.

  Physique physique() const { return {radius, speed}; }
};

/// An area that some groups would rather go round.
struct Zone {
  std::string name{};
  Polygon outline{};
  float cost = 1;  ///< Of a unit of length on a link that enters it.
  std::vector<GroupId> avoided_by{};
  std::optional<GroupId> owner{};
};

/// Metrics that are also reported as they stand at regular times.
struct Series {
  std::vector<std::size_t> metrics{};  ///< Places in Scene::metrics.
  std::uint32_t every = 0;             ///< In steps.
  std::size_t first_metric = 0;        ///< Where the samples begin, time by time.
};

/// A scene file, checked. docs/reference/scenes.md describes it.
struct Scene {
  std::string title{};
  float step = 0;
  std::uint32_t steps = 0;
  bool collisions = true;
  bool timed = false;
  WorldPlan world{};
  RoadmapOptions roadmap{};  ///< With the greatest clearance of any group.

  /// Without one, it is built anew from each run's seed.
  std::optional<std::uint64_t> world_seed{};
  std::optional<std::uint64_t> roadmap_seed{};

  std::vector<GroupPlan> groups{};
  std::vector<Zone> zones{};
  std::vector<Chosen<StageRegistry>> stages{};
  Series series{};
  std::vector<std::string> metrics{};  ///< Those of loop_metrics() come first.

  /// The widest group's body; of several, the fastest.
  Physique largest_physique() const;
};

/// Reads files that the scene names, but builds nothing. Throws what Setting::fail() throws.
Scene read_scene(const Setting& file);

/// The files that the scene names for reading.
std::vector<std::filesystem::path> input_files(const Scene& scene);

/// Throws std::invalid_argument, with the nearest name, if there is none.
GroupId group_named(const Scene& scene, std::string_view name);

/// The same for a value of the scene, which fails with its line.
GroupId find_group(const Scene& scene, const Setting& name);

/// Refuses a value that is neither a name nor a list of names.
void check_group_names(const Setting& names);

/// An optional parameter that names one group or several, for find_group().
Parameter group_names_parameter(std::string name, std::string help);

/// What the top table may set.
const std::vector<Parameter>& scene_parameters();

/// What every [[group]] may set, whatever its behaviour.
const std::vector<Parameter>& group_parameters();

/// What every run reports.
const std::vector<Metric>& loop_metrics();

}  // namespace chase::agents
