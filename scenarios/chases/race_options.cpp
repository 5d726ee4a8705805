#include "scenarios/chases/race_options.h"

#include "scenarios/options/common.h"

namespace chase::experiments {

using options::Table;

Table race_table(RaceOptions& race) {
  using namespace options;
  constexpr std::uint64_t kLargestTeam = 1000;
  const auto named = [](auto value) { return std::pair(std::string(name_of(value)), value); };
  return Table{
             algorithm("hunters", race.hunters, mts::hunter_registry(), "LIST",
                       "the hunters; ratios are to the first")
                 .distinct(),
             text("limits", race.limits, "LIST", "times (3us), expansions (500exp) or none",
                  parse_limit)
                 .distinct(),
             choice("overrun", race.overrun, {named(Overrun::count), named(Overrun::forfeit)},
                    "whether a late move also costs rounds"),
             algorithm("prey", race.prey, mts::prey_registry(), "NAME", "the prey"),
             file("scen", race.scen, "a scenario with the starts (default: seeded pairs)"),
             whole("instances", race.instances, "N",
                   "how many to run (default: the whole scenario, or 100 pairs)", 1, 10'000'000),
             flag("top-up", race.top_up,
                  "add seeded pairs if the scenario has fewer than --instances"),
             whole("only", race.only, "I,J", "run only these instances"),
             cell("from", race.from, "run one chase, with the hunter here")
                 .needs("to")
                 .excludes({"scen", "instances", "only"}),
             cell("to", race.to, "and the prey here").needs("from"),
             whole("seed", race.seed, "S", "fixes the instances and all that is left to chance"),
             whole("max-rounds", race.max_rounds, "N",
                   "give up after these (default: 20 x start distance + 1000, or more)", 1),
             flag("random-ties", race.random_ties,
                  "the seed chooses among shortest paths, for all hunters alike")
                 .recorded(),
             whole("hunter-count", race.hunter_count, "N",
                   "the size of each team of hunters, up to 1000", 1, kLargestTeam)
                 .recorded(),
             whole("prey-count", race.prey_count, "N", "how many prey they chase, up to 1000", 1,
                   kLargestTeam)
                 .recorded(),
             choice(
                 "assign", race.assign,
                 {named(Objective::nearest), named(Objective::total), named(Objective::makespan)},
                 "who chases whom")
                 .recorded(),
             whole("reassign", race.reassign, "N",
                   "rounds between assignments; 0 waits for a capture")
                 .recorded(),
             choice("assign-by", race.assign_by,
                    {{"database", AssignBy::database}, {"search", AssignBy::search}},
                    "where its distances come from (default: database)")
                 .recorded(),
             file("events", race.events, "cells that close, open or change their cost").recorded(),
             number("closed", race.closed, "SHARE", "close this share of the cells at the start", 0,
                    1)
                 .recorded(),
             whole("churn", race.churn, "N", "change this many cells in each round", 0, 1'000'000)
                 .recorded(),
             whole("churn-rounds", race.churn_rounds, "N", "how long each stays changed", 1,
                   1'000'000'000)
                 .needs("churn")
                 .recorded(),
             whole("churn-cost", race.churn_cost, "C", "what it then costs; 0 closes it", 0,
                   CellState::kMostCost)
                 .needs("churn")
                 .recorded(),
             whole("shift", race.shift, "N",
                   "in each round, close this many cells and open as many walls", 0, 1'000'000)
                 .recorded(),
             whole("sensor", race.sensor, "R",
                   "hunters find changes only this near (default: anywhere)", 1, Map::kLongestSide)
                 .recorded(),
             whole("sight", race.sight, "R", "hunters see prey only this near (default: anywhere)",
                   1, Map::kLongestSide)
                 .recorded(),
             flag("unexplored", race.unexplored,
                  "hunters start out believing that every cell is open")
                 .needs("sensor")
                 .recorded(),
             flag("line-of-sight", race.line_of_sight, "walls block --sight and --sensor")
                 .recorded()} +
         map_options(race.moves, race.passable) + Table{terrain_option(race.terrain).recorded()};
}

Table run_table(RaceOptions& race) {
  using namespace options;
  return race_table(race) +
         Table{file("cpd", race.cpd, "the map's database, which sets --moves (default: build it)"),
               output("csv", race.csv, "write a row for each chase"),
               output("trace", race.trace, "record chases for 'chase replay'"),
               whole("trace-instances", race.trace_instances, "N",
                     "how many instances it holds, from the first (default: 5)", 1)
                   .needs("trace"),
               threads_option(race.threads)};
}

Race race_of(const RaceOptions& options, const Map& map, const Observer& observer) {
  if (options.prey.empty()) throw options::OptionError("prey", "its value is missing");
  Race race{.prey = mts::prey_registry().choose(options.prey),
            .instances = chosen_instances(options, map, observer),
            .overrun = options.overrun,
            .seed = options.seed,
            .max_rounds = options.max_rounds,
            .hunter_count = options.hunter_count,
            .prey_count = options.prey_count,
            .ties = options.random_ties ? mts::Ties::random : mts::Ties::own};
  for (const std::string& name : options.hunters) {
    race.hunters.push_back(mts::hunter_registry().choose(name));
  }
  for (const std::string& limit : options.limits) race.limits.push_back(parse_limit(limit));

  auto& [teamwork, upheaval, senses] = race.conditions;
  upheaval = {.closed_share = options.closed,
              .churn = options.churn,
              .churn_rounds = options.churn_rounds,
              .churn_cost = options.churn_cost,
              .shift = options.shift};
  if (!options.events.empty()) upheaval.events = mts::read_events(options.events, map);
  senses = {options.sensor, options.sight, options.unexplored, options.line_of_sight};
  if (options.sensor && options.events.empty() && !race.conditions.map_changes()) {
    throw options::OptionError(
        "sensor",
        "there is nothing to find without --closed, --churn, --shift, --events or --unexplored");
  }
  if (options.line_of_sight && !options.sensor && !options.sight) {
    throw options::OptionError("line-of-sight", "it needs --sight or --sensor");
  }
  teamwork = {options.assign, options.reassign, options.assign_by == AssignBy::search};
  return race;
}

}  // namespace chase::experiments
