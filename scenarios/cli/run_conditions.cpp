#include "scenarios/cli/run_conditions.h"

#include "cpd/search/search_grid.h"

namespace chase::cli {
namespace {

constexpr std::uint64_t kLargestTeam = 1000;

mts::Teamwork read_teamwork(const CommandLine& line, const mts::Upheaval& upheaval) {
  // On a changed map the distances come from searches anyway, so the index is not worth building.
  const bool by_search =
      line.has("assign-by")
          ? line.choice<bool>("assign-by", {{"database", false}, {"search", true}})
          : upheaval.any();
  return {.objective = line.choice<Objective>("assign", {{"nearest", Objective::nearest},
                                                         {"total", Objective::total},
                                                         {"makespan", Objective::makespan}}),
          .period = line.count("reassign"),
          .by_search = by_search};
}

mts::Upheaval read_upheaval(const CommandLine& line, const Map& map) {
  mts::Upheaval upheaval{
      .closed_share = line.number("closed", 0, 1),
      .churn = static_cast<std::uint32_t>(line.count("churn", 0, 1'000'000)),
      .churn_rounds = line.count("churn-rounds", 1, 1'000'000'000),
      .churn_cost = static_cast<std::uint8_t>(line.count("churn-cost", 0, CellState::kMostCost))};
  for (const char* option : {"churn-rounds", "churn-cost"}) {
    if (line.has(option) && !line.has("churn")) CommandLine::reject(option, "it needs --churn");
  }
  if (line.has("events")) upheaval.events = mts::read_events(line.text("events"), map);
  return upheaval;
}

std::optional<std::int32_t> read_radius(const CommandLine& line, const std::string& option) {
  if (!line.has(option)) return std::nullopt;
  return static_cast<std::int32_t>(line.count(option, 1, Map::kLongestSide));
}

}  // namespace

std::vector<Option> with_condition_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"hunter-count", "N", "the size of each team of hunters", "1"},
       {"prey-count", "N", "how many prey they chase", "1"},
       {"assign", "nearest|total|makespan", "who chases whom", "total"},
       {"reassign", "N", "rounds between assignments; 0 waits for a capture", "1"},
       {"assign-by", "database|search",
        "where its distances come from (default: search if the map changes, else database)"},
       {"events", "FILE", "cells that close, reopen or change their cost"},
       {"closed", "SHARE", "close this share of the cells at the start", "0"},
       {"churn", "N", "change this many cells in each round", "0"},
       {"churn-rounds", "N", "how long each stays changed", "50"},
       {"churn-cost", "C", "what it then costs; 0 closes it", "0"},
       {"sensor", "R", "hunters find changes only this near (default: anywhere)"},
       {"sight", "R", "hunters see prey only this near (default: anywhere)"}});
  return options;
}

void read_conditions(const CommandLine& line, const Map& map, experiments::Race& race) {
  race.hunter_count = line.count("hunter-count", 1, kLargestTeam);
  race.prey_count = line.count("prey-count", 1, kLargestTeam);
  const mts::Upheaval upheaval = read_upheaval(line, map);
  race.conditions = {read_teamwork(line, upheaval),
                     upheaval,
                     {read_radius(line, "sensor"), read_radius(line, "sight")}};
  if (line.has("sensor") && !line.has("events") && !race.conditions.upheaval.any()) {
    CommandLine::reject("sensor", "there is nothing to find without --closed, --churn or --events");
  }
}

}  // namespace chase::cli
