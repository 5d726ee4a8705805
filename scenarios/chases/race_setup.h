#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <utility>
#include <vector>

#include "cpd/support/out_of_memory.h"
#include "cpd/support/text.h"
#include "scenarios/chases/race.h"
#include "scenarios/chases/race_runner.h"

// From a race's options to the start of a chase, whether that is then played or stepped.
namespace chase::experiments {

/// The map that is `held`, or else that of the options' file.
Map open_map(const RaceOptions& options, const Map* held);

/// With the database that is `held`, or that of --cpd, or else one that is built when it is first
/// needed. The map and the observer must outlive it.
mts::World open_world(const RaceOptions& options, const Map& map, const Database* held,
                      const Observer& observer);

/// Loads the distance index, if the race's assignments will read it.
void prepare_assignment(const mts::World& world, const Race& race);

template <class Choice>
auto make_team(const Choice& choice, const mts::World& world, std::size_t size) {
  std::vector<decltype(choice.make(world))> team;
  try {
    while (team.size() < size) team.push_back(choice.make(world));
  } catch (const std::bad_alloc&) {
    const std::size_t made = std::exchange(team, {}).size();
    throw OutOfMemory(concat("there was room for ", made, " of ", size, " agents '", choice.name,
                             "', each of which has memory of its own for every cell"));
  }
  return team;
}

/// The first of each team starts as the instance says, and the others anywhere that it can reach.
mts::Start start_of_teams(const mts::World& world, const Race& race, const Instance& instance,
                          std::uint64_t seed);

/// Asks for the length of the way between the two starts only if the cap depends on it.
std::uint64_t round_cap(const mts::World& world, const Race& race,
                        const std::function<double()>& start_distance);

}  // namespace chase::experiments
