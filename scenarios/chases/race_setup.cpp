#include "scenarios/chases/race_setup.h"

#include <span>
#include <string>

#include "cpd/build/build.h"
#include "cpd/database/database_file.h"
#include "cpd/support/error.h"
#include "cpd/support/random.h"
#include "scenarios/files/file_kind.h"
#include "scenarios/files/map_inputs.h"
#include "scenarios/options/option.h"

namespace chase::experiments {
namespace {

using options::OptionError;

constexpr std::uint64_t kTeamStream = 2;  // of a start's seed; the chase uses 0 and 1

Database read_database_of(const RaceOptions& options, const Map& map) {
  expect_kind(options.cpd, FileKind::database);
  Database database = read_database(options.cpd);
  if (database.map() == map) return database;
  throw InputError({options.cpd},
                   concat("it was built for another map than ", options.map.string(),
                          ", or with another --passable or --terrain; build it again"));
}

}  // namespace

Map open_map(const RaceOptions& options, const Map* held) {
  if (held == nullptr) return load_map(options.map, options.passable, options.terrain);
  if (options.passable.empty() && options.terrain.empty()) return *held;
  throw OptionError(options.passable.empty() ? "terrain" : "passable",
                    "it is only for a map's file");
}

mts::World open_world(const RaceOptions& options, const Map& map, const Database* held,
                      const Observer& observer) {
  if (held == nullptr && options.cpd.empty()) {
    const BuildOptions how{.moves = options.moves.value_or(Moves::four),
                           .threads = options.threads.value_or(0),
                           .progress = observer.progress_of("building"),
                           .rows = RowSet::cells};
    return {map, how.moves, [&map, how] { return build_database(map, how); }};
  }
  if (held != nullptr && !options.cpd.empty())
    throw OptionError("cpd", "the race has its database already");
  const Database database = held != nullptr ? *held : read_database_of(options, map);
  if (options.moves.value_or(database.moves()) == database.moves()) return mts::World(database);
  const std::string cause =
      concat("the database was built for ", static_cast<int>(database.moves()), " moves, not ",
             static_cast<int>(*options.moves));
  if (held != nullptr) throw OptionError("moves", cause);
  throw InputError({options.cpd}, cause);
}

void prepare_assignment(const mts::World& world, const Race& race) {
  if (race.prey_count > 1 && !race.conditions.teamwork.by_search &&
      !race.conditions.map_changes()) {
    world.indexed_database();
  }
}

mts::Start start_of_teams(const mts::World& world, const Race& race, const Instance& instance,
                          std::uint64_t seed) {
  mts::Start start = start_of(instance, seed);
  Random random(start.seed, kTeamStream);
  const auto fill = [&](std::vector<Cell>& cells, std::size_t size) {
    if (!world.map().passable(cells.front())) return;  // run_chase() says so
    const std::span<const Cell> places = world.components().around(cells.front());
    while (cells.size() < size) cells.push_back(places[random.below(places.size())]);
  };
  fill(start.prey, race.prey_count);
  fill(start.hunters, race.hunter_count);
  return start;
}

std::uint64_t round_cap(const mts::World& world, const Race& race,
                        const std::function<double()>& start_distance) {
  if (race.max_rounds) return *race.max_rounds;
  const bool way_is_known =
      race.prey_count == 1 && !race.conditions.map_changes() && !race.conditions.senses.sight;
  if (way_is_known) return static_cast<std::uint64_t>(20 * start_distance()) + 1000;
  // One pair's distance says nothing of other prey, of a way round, or of a search.
  const std::uint64_t prey_each = (race.prey_count - 1) / race.hunter_count + 1;
  return 20 * prey_each * world.components().step_bound() + 1000;
}

}  // namespace chase::experiments
