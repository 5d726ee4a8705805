#include "scenarios/chases/race_runner.h"

#include <new>
#include <stdexcept>

#include "cpd/grid/terrain.h"
#include "cpd/harness/caches.h"
#include "cpd/support/error.h"
#include "cpd/support/random.h"
#include "cpd/support/text.h"
#include "scenarios/chases/race_setup.h"

namespace chase::experiments {
namespace {

// Stands in for a hunter that could not be made.
class UnmadeHunter final : public mts::Hunter {
 public:
  explicit UnmadeHunter(std::string_view what) : cause_(concat("its constructor threw", what)) {}

  void start() override { throw std::runtime_error(cause_); }
  Move decide(const mts::View& /*view*/, Budget& /*budget*/) override { return Move::none; }

 private:
  std::string cause_;
};

std::unique_ptr<mts::Hunter> make_or_stand_in(const mts::HunterRegistry::Choice& choice,
                                              const mts::World& world) {
  try {
    return choice.make(world);
  } catch (const std::invalid_argument&) {
    throw;
  } catch (const InputError&) {
    throw;
  } catch (const IoError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return std::make_unique<UnmadeHunter>(concat(": ", error.what()));
  } catch (...) {
    return std::make_unique<UnmadeHunter>(" something that is no std::exception");
  }
}

}  // namespace

void forgive_constructors(Race& race) {
  for (mts::HunterRegistry::Choice& hunter : race.hunters) {
    hunter.make = [strict = hunter](const mts::World& world) {
      return make_or_stand_in(strict, world);
    };
  }
}

mts::Start start_of(const Instance& instance, std::uint64_t seed) {
  return {.hunters = {instance.start},
          .prey = {instance.goal},
          .seed = Random(seed, instance.index).next()};
}

RaceRunner::RaceRunner(const mts::World& world, const Race& race, Hunters hunters)
    : world_(world),
      race_(race),
      teams_(race.hunters.size()),
      prey_(make_team(race.prey, world, race.prey_count)),
      search_(world.grid().cell_count()),
      path_(world.grid().cell_count()) {
  for (std::size_t i = 0; hunters == Hunters::made_at_once && i < teams_.size(); ++i) team_of(i);
  prepare_assignment(world, race);
}

void RaceRunner::run(const std::function<void(const InstanceChases&)>& report,
                     const Progress& progress) {
  const std::size_t count = race_.instances.size();
  for (std::size_t limit = 0; limit < race_.limits.size(); ++limit) {
    // Each limit repeats the same chases, and would otherwise find their memory in the cache.
    if (race_.limits.size() > 1) evict_caches(world_.map().cell_count());
    for (std::size_t place = 0; place < count; ++place) {
      InstanceChases chases = open_instance(limit, place);
      for (std::size_t turn = 0; turn < teams_.size(); ++turn) {
        run_chase(chases, (place + turn) % teams_.size());  // each goes first as often
      }
      report(chases);
      if (progress) progress(limit * count + place + 1, race_.limits.size() * count);
    }
  }
}

InstanceChases RaceRunner::open_instance(std::size_t limit, std::size_t place) {
  const Instance& instance = race_.instances[place];
  const std::optional<Way> way = way_between(instance.start, instance.goal);
  return {instance, limit, way ? std::optional(way->cost) : std::nullopt,
          max_rounds(way ? way->length : 0), std::vector<mts::ChaseResult>(teams_.size())};
}

void RaceRunner::run_chase(InstanceChases& chases, std::size_t hunter) {
  mts::Rules rules{.limit = race_.limits[chases.limit],
                   .overrun = race_.overrun,
                   .max_rounds = chases.max_rounds,
                   .conditions = race_.conditions,
                   .ties = race_.ties};
  if (before_chase) before_chase(chases, hunter, rules);
  chases.results[hunter] =
      mts::run_chase(world_, team_of(hunter), prey_, team_start(chases.instance), rules);
}

const mts::Team<mts::Hunter>& RaceRunner::team_of(std::size_t hunter) {
  mts::Team<mts::Hunter>& team = teams_[hunter];
  if (team.empty()) team = make_team(race_.hunters[hunter], world_, race_.hunter_count);
  return team;
}

mts::Start RaceRunner::team_start(const Instance& instance) const {
  return start_of_teams(world_, race_, instance, race_.seed);
}

std::uint64_t RaceRunner::max_rounds(double start_distance) const {
  return round_cap(world_, race_, [=] { return start_distance; });
}

// By search, since a walk through the database would warm the very rows that a hunter reads next.
std::optional<RaceRunner::Way> RaceRunner::way_between(Cell from, Cell to) {
  const Map& map = world_.map();
  if (!map.passable(from) || !map.passable(to) || !world_.connected(from, to)) return std::nullopt;
  search_.find_path(world_.grid(), from, to, path_);
  PathLength length;
  PathLength factors;
  for (Cell at = from; !path_.empty();) {
    const Move move = path_.take_step();
    length.add(move);
    (is_diagonal(move) ? factors.diagonal : factors.straight) +=
        step_factor(map, at, step(at, move));
    at = step(at, move);
  }
  return Way{length.cost(), cost_of(map, factors)};
}

}  // namespace chase::experiments
