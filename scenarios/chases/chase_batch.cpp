#include "scenarios/chases/chase_batch.h"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string_view>

#include "cpd/support/random.h"
#include "cpd/support/text.h"
#include "scenarios/chases/race_options.h"
#include "scenarios/chases/race_setup.h"
#include "scenarios/options/kinds.h"

namespace chase::experiments {
namespace {

constexpr std::uint64_t kSeedBits = ~std::uint64_t{0} >> 1;   // Gymnasium keeps infos as int64
constexpr std::uint64_t kNextSeedStream = ~std::uint64_t{1};  // a race counts its own from 0
constexpr std::size_t kMostInstances = 10'000'000;

// Why an option means nothing when the caller plays this side. Empty if it does mean something.
std::string_view refusal_of(std::string_view option, mts::Side side) {
  const auto among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, option) > 0;
  };
  if (option == "seed") return "give it to reset()";
  if (among({"instances", "top-up"})) return "each episode draws an instance of its own";
  if (among({"csv", "trace", "trace-instances"})) return "an environment writes no files";
  if (side == mts::Side::prey) return option == "prey" ? "you play the prey" : "";
  if (among({"rest", "speed"})) return "it follows the name of a prey, as in prey=\"flee:rest=5\"";
  return among({"hunters", "limits", "overrun", "random-ties"}) ? "you play the hunters" : "";
}

Race race_of_batch(const RaceOptions& race, const Map& map, const Observer& observer) {
  using options::OptionError;
  if (race.hunters.size() > 1) throw OptionError("hunters", "an environment takes only one name");
  if (race.limits.size() > 1) throw OptionError("limits", "an environment takes only one");
  if (!race.only.empty() && race.scen.empty()) throw OptionError("only", "it needs --scen");
  if (race.random_ties && race.overrun == Overrun::forfeit) {
    throw OptionError("random-ties", "an environment plays once, so it cannot also forfeit rounds");
  }
  return race_of(race, map, observer);
}

mts::Pace pace_of_batch(const BatchOptions& batch) {
  std::string prey = "prey";
  if (!batch.rest.empty()) prey += ":rest=" + batch.rest;
  if (!batch.speed.empty()) prey += ":speed=" + batch.speed;
  return mts::pace_of(chase::detail::arguments_after_name(prey, mts::with_pace()));
}

}  // namespace

options::Table batch_table(BatchOptions& batch) {
  using namespace options;
  const Table own{whole("num-envs", batch.count, "N", "how many chases", 1, 1'000'000),
                  whole("radius", batch.radius, "R", "how far a view reaches", 1, 1000),
                  flag("oracle", batch.oracle, "observe the oracle's move and distance too"),
                  text("rest", batch.rest, "N", "the prey stays put in every such round"),
                  text("speed", batch.speed, "S", "its steps for each of a hunter's")};
  Table table;
  for (Option option : run_table(batch.race) + own) {
    option.refusal = refusal_of(option.name, batch.side);
    table = std::move(table) + Table{option};
  }
  return table;
}

ChaseBatch::ChaseBatch(const BatchOptions& options, const Map* map, const Database* database,
                       std::uint64_t entropy, Observer observer)
    : observer_(std::move(observer)),
      map_(open_map(options.race, map)),
      race_(race_of_batch(options.race, map_, observer_)),
      world_(open_world(options.race, map_, database, observer_)),
      viewer_(world_, race_.conditions, options.side, options.radius, options.oracle),
      team_size_(options.side == mts::Side::hunters ? race_.hunter_count : race_.prey_count),
      search_(map_.cell_count()),
      path_(map_.cell_count()) {
  if (options.race.scen.empty() && !options.race.from) pairs_.emplace(map_, world_.components());
  const mts::Rules rules{.limit = race_.limits.front(),
                         .overrun = race_.overrun,
                         .timed = false,
                         .conditions = race_.conditions,
                         .ties = race_.ties};
  const mts::Pace pace = pace_of_batch(options);
  Random seeds(entropy);
  while (slots_.size() < options.count) {
    if (options.side == mts::Side::hunters) {
      slots_.emplace_back(seeds.next(), world_, team_size_,
                          make_team(race_.prey, world_, race_.prey_count), rules);
    } else {
      slots_.emplace_back(seeds.next(), world_,
                          make_team(race_.hunters.front(), world_, race_.hunter_count), team_size_,
                          pace, rules);
    }
    observer_.progress("making agents", slots_.size(), options.count);
  }
  prepare_assignment(world_, race_);
  observer_ = {};  // the caller's need not outlive this call
}

void ChaseBatch::reset(std::size_t chase, std::optional<std::uint64_t> seed,
                       std::optional<std::size_t> instance) {
  Slot& slot = slots_.at(chase);
  const std::uint64_t own_seed = seed.value_or(slot.next_seed) & kSeedBits;
  const Instance chosen = instance_for(own_seed, instance);
  slot.seed = own_seed;
  slot.next_seed = Random(own_seed, kNextSeedStream).next();
  slot.instance = chosen.index;
  slot.episode.start(start_of_teams(world_, race_, chosen, own_seed),
                     round_cap(world_, race_, [&] { return start_distance(chosen); }));
}

Instance ChaseBatch::instance_for(std::uint64_t seed, std::optional<std::size_t> index) const {
  Random random(seed);
  const std::vector<Instance>& listed = race_.instances;
  if (pairs_ && index.value_or(0) < kMostInstances) {
    for (std::size_t i = 0; i < index.value_or(0); ++i) pairs_->draw(i, random);
    return pairs_->draw(index.value_or(0), random);
  }
  if (!index) return listed[random.below(listed.size())];
  const auto found = std::ranges::find(listed, *index, &Instance::index);
  if (found == listed.end()) throw std::invalid_argument(concat("there is no instance ", *index));
  return *found;
}

double ChaseBatch::start_distance(const Instance& instance) {
  if (!world_.connected(instance.start, instance.goal)) return 0;
  search_.find_path(world_.grid(), instance.start, instance.goal, path_);
  PathLength length;
  while (!path_.empty()) length.add(path_.take_step());
  return length.cost();
}

void ChaseBatch::check_started() const {
  if (std::ranges::all_of(slots_, [](const Slot& slot) { return slot.episode.started(); })) return;
  throw std::runtime_error("a chase has not begun, or broke off with an error; call reset()");
}

void ChaseBatch::step(std::span<const std::int64_t> actions, bool autoreset) {
  if (actions.size() != rows()) {
    throw std::invalid_argument(
        concat("expected ", counted(rows(), "action"), ", but found ", actions.size()));
  }
  check_started();
  auto action = actions.begin();
  for (Slot& slot : slots_) {
    if (slot.episode.ended() && !autoreset) {
      throw std::runtime_error("the chase has ended; call reset()");
    }
    for (mts::Learner& learner : slot.episode.learners()) {
      const std::optional<Move> move = mts::move_of(*action, world_.moves());
      if (!move) {
        throw std::invalid_argument(
            concat("an action must be from 0 to ", viewer_.action_count() - 1, ", not ", *action));
      }
      learner.move = *move;
      ++action;
    }
  }
  std::size_t chase = 0;
  for (Slot& slot : slots_) {
    if (slot.episode.ended()) {
      reset(chase);
    } else {
      slot.episode.step();
    }
    ++chase;
  }
}

void ChaseBatch::observe(const mts::Observations& observations, const Transitions& transitions) {
  check_started();
  std::size_t row = 0;
  for (Slot& slot : slots_) {
    mts::Episode& episode = slot.episode;
    viewer_.observe(episode, observations, row);
    const mts::ChaseResult& result = *episode.state().result;
    for (const mts::Learner& learner : episode.learners()) {
      transitions.reward[row] = learner.reward;
      transitions.terminated[row] = learner.terminated;
      transitions.truncated[row] = learner.truncated;
      transitions.seed[row] = static_cast<std::int64_t>(slot.seed);
      transitions.instance[row] = static_cast<std::int64_t>(slot.instance);
      transitions.rounds[row] = static_cast<std::int64_t>(episode.state().rounds);
      transitions.prey_caught[row] = static_cast<std::int64_t>(episode.prey_caught());
      transitions.path_cost[row] = result.walked.cost() + result.surcharge;
      transitions.outcome[row] =
          episode.ended() ? static_cast<std::int8_t>(result.outcome) : Transitions::kGoesOn;
      ++row;
    }
  }
}

void ChaseBatch::survey(std::int8_t* planes) const {
  check_started();
  for (const Slot& slot : slots_) {
    viewer_.survey(slot.episode, planes);
    planes += mts::Observations::kPlanes * map_.cell_count();
  }
}

}  // namespace chase::experiments
