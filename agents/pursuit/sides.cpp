#include "agents/pursuit/sides.h"

#include "agents/simulation/sight.h"
#include "cpd/harness/setting.h"

namespace chase::agents {

Side Side::targets_of(const Scene& scene, GroupId pursuers) {
  const auto evades = [&](std::size_t group) {
    return scene.groups[group].behaviour.entry.name == kEvade;
  };
  Side side(scene);
  const Setting* names = scene.groups[pursuers].behaviour.arguments.given("targets");
  if (names == nullptr) {
    for (std::size_t group = 0; group < scene.groups.size(); ++group) {
      side.members_[group] = evades(group) ? 1 : 0;
    }
    return side;
  }
  for (const Setting* name : names->items()) {
    const GroupId group = find_group(scene, *name);
    if (!evades(group)) name->fail(concat(quote(name->text()), " is no target: it does not evade"));
    side.members_[group] = 1;
  }
  return side;
}

Side Side::hunters_of(const Scene& scene, GroupId evaders) {
  Side side(scene);
  for (GroupId group = 0; const GroupPlan& plan : scene.groups) {
    if (plan.behaviour.entry.name == kPursue && targets_of(scene, group).has_group(evaders)) {
      side.members_[group] = 1;
    }
    ++group;
  }
  return side;
}

std::size_t spot(const Simulation& simulation, AgentId viewer, const Side& side,
                 std::span<Sighting> room, std::vector<Neighbour>& scratch) {
  const Agents& agents = simulation.agents();
  scratch.clear();
  simulation.neighbours().for_each_near(agents.position[viewer],
                                        simulation.group(agents.group[viewer]).plan.sight,
                                        [&](const Neighbour& other) {
                                          if (side.has(agents, other.id)) scratch.push_back(other);
                                        });
  std::ranges::sort(scratch, {}, [](const Neighbour& other) {
    return std::pair(other.distance_squared, other.id);
  });
  std::size_t count = 0;
  for (const Neighbour& other : scratch) {
    if (!sees(simulation, viewer, other.id)) continue;
    room[count] = {other.id, agents.place(other.id), agents.velocity[other.id]};
    if (++count == room.size()) break;
  }
  return count;
}

}  // namespace chase::agents
