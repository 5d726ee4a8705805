#include "agents/live/scenery.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "agents/live_scene.h"
#include "agents/world/shapes_file.h"
#include "agents/world/world_file.h"

namespace chase::agents {
namespace {

Obstacle shifted(Obstacle obstacle, const std::array<double, 3>& offset) {
  const auto shift = [&](float& coordinate, std::size_t axis) {
    if (offset[axis] == 0) return;
    if (std::abs(coordinate + offset[axis]) > kFarthest) {
      throw std::invalid_argument(
          concat("an obstacle must stay within ", kFarthest, " of the origin"));
    }
    coordinate = static_cast<float>(coordinate + offset[axis]);
  };
  for (Vec2& corner : obstacle.outline) {
    shift(corner.x, 0);
    shift(corner.y, 1);
  }
  shift(obstacle.base, 2);
  return obstacle;
}

// Whether a roadmap that is repaired for a world will have a node that can be used.
bool keeps_a_node(const Roadmap& roadmap, const World& world) {
  const auto fits = [&](Place place) { return world.fits(place, roadmap.clearance()); };
  if (std::ranges::any_of(roadmap.network().places, fits)) return true;
  const Landmarks landmarks = find_landmarks(world, roadmap.clearance());
  return !landmarks.bends.empty() || !landmarks.nooks.empty();
}

// Agents and nodes know their surfaces by number, so no surface may come or go.
std::shared_ptr<const World> world_instead_of(const Timeline::Version& version,
                                              std::shared_ptr<const WorldPlan> plan) {
  std::shared_ptr<const World> world;
  try {
    world = std::make_shared<const World>(std::move(plan), version.begins);
  } catch (const InputError&) {
    throw NoRoom("this would leave nothing to walk on");
  }
  if (world->surfaces().size() != version.world->surfaces().size()) {
    throw std::invalid_argument(
        "an obstacle that comes, goes or moves must not cover a whole surface");
  }
  for (const auto& roadmap : version.roadmaps) {
    if (!keeps_a_node(*roadmap, *world)) {
      throw NoRoom(
          concat("this would leave no place that is ", roadmap->clearance(), " from every wall"));
    }
  }
  return world;
}

}  // namespace

Scenery::Scenery(Simulation& simulation)
    : simulation_(simulation),
      first_plan_(simulation.timeline().versions().front().world->plan()),
      items_(first_plan_.obstacle_tables, Item{}) {
  for (const Obstacle& part : first_plan_.obstacles) {
    if (part.table) items_[*part.table]->parts.push_back(part);
  }
}

std::size_t Scenery::add(const Setting& table) {
  for (const char* key : {"appears", "vanishes"}) {
    if (const Setting* time = table.find(key)) {
      time->fail("an obstacle that is added stands from now until it is removed");
    }
  }
  const auto is_free = [](const std::optional<Item>& each) { return !each; };
  const std::size_t number = std::ranges::find_if(items_, is_free) - items_.begin();
  replace(number, Item{read_obstacle(table, first_plan_.scale)});
  return number;
}

void Scenery::remove(std::size_t number) {
  item(number);
  replace(number, std::nullopt);
}

void Scenery::move(std::size_t number, Vec3 offset) {
  const auto& [parts, before] = item(number);
  if (offset == Vec3{}) return;
  replace(number, Item{parts, {before[0] + offset.x, before[1] + offset.y, before[2] + offset.z}});
}

void Scenery::commit() {
  if (pending_.empty()) return;
  std::vector<Timeline::Version> versions;
  versions.reserve(pending_.size());
  for (std::size_t version = simulation_.world_version(); const auto& world : pending_) {
    versions.push_back(simulation_.timeline().amended(simulation_.scene(), version++, world,
                                                      simulation_.options().threads));
  }
  pending_.clear();
  simulation_.amend(std::move(versions));
}

const Scenery::Item& Scenery::item(std::size_t number) const {
  if (number >= items_.size() || !items_[number]) {
    throw std::out_of_range(concat("there is no obstacle ", number));
  }
  return *items_[number];
}

void Scenery::replace(std::size_t number, std::optional<Item> item) {
  const std::shared_ptr<const WorldPlan> plan = plan_with(number, item);
  std::vector<std::shared_ptr<const World>> worlds;
  for (const Timeline::Version& version :
       std::span(simulation_.timeline().versions()).subspan(simulation_.world_version())) {
    worlds.push_back(world_instead_of(version, plan));
  }
  // Later ones wait until nobody is in their way.
  if (item) check_room(*worlds.front());
  items_.resize(std::max(items_.size(), number + 1));
  items_[number] = std::move(item);
  pending_ = std::move(worlds);
}

std::shared_ptr<const WorldPlan> Scenery::plan_with(std::size_t number,
                                                    const std::optional<Item>& item) const {
  auto plan = std::make_shared<WorldPlan>(first_plan_);
  std::erase_if(plan->obstacles, [](const Obstacle& part) { return part.table.has_value(); });
  for (std::size_t i = 0; i < std::max(items_.size(), number + 1); ++i) {
    const std::optional<Item>& each = i == number ? item : items_[i];
    if (!each) continue;
    for (const Obstacle& part : each->parts) plan->obstacles.push_back(shifted(part, each->offset));
  }
  return plan;
}

void Scenery::check_room(const World& world) const {
  const Agents& agents = simulation_.agents();
  for (AgentId id = 0; id < agents.size(); ++id) {
    if (agents.present(id) && !world.holds(agents.place(id), agents.radius[id])) {
      throw NoRoom(concat("agent ", id, " is in the way of this obstacle"));
    }
  }
}

}  // namespace chase::agents
