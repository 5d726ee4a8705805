#include "scenarios/cli/race_arguments.h"

#include <set>

#include "scenarios/cli/completion.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/run_conditions.h"
#include "scenarios/cli/run_instances.h"

namespace chase::cli {
namespace {

// Rows are told apart by these names, so the report would refuse those of one that is there twice.
std::vector<std::string> distinct_items(const CommandLine& line, const std::string& option) {
  std::vector<std::string> items = line.list(option);
  std::set<std::string_view> seen;
  for (const std::string& item : items) {
    if (!seen.insert(item).second)
      CommandLine::reject(option, concat("it has ", quote(item), " twice"));
  }
  return items;
}

template <class Registry>
auto choose_player(const Registry& registry, const std::string& option, const std::string& text) {
  if (text.find('=') < text.find(':')) {
    CommandLine::reject(option, concat(quote(text),
                                       " is no name; parameters are joined to a name by "
                                       "':', as in NAME:KEY=VALUE:KEY=VALUE"));
  }
  return registry.choose(text);
}

}  // namespace

std::vector<Option> with_race_options(const std::vector<Option>& options) {
  std::vector<Option> all = with_map_options(with_condition_options(
      {{"hunters", "LIST", "the hunters; ratios are to the first", "mtscopa,iara",
        completer_of(mts::hunter_registry())},
       {"limits", "LIST", "times (3us), expansions (500exp) or none", "3us,30us,300us,3000us"},
       {"overrun", "count|forfeit", "whether a late move also costs rounds", "count"},
       {"prey", "NAME", "the prey", "scripted", completer_of(mts::prey_registry())},
       {"scen", "FILE", "a scenario with the starts (default: seeded pairs)"},
       {"instances", "N", "how many to run (default: the whole scenario, or 100 pairs)"},
       {"top-up", "", "add seeded pairs if the scenario has fewer than --instances"},
       {"only", "I,J", "run only these instances"},
       {"from", "X,Y", "run one chase, with the hunter here"},
       {"to", "X,Y", "and the prey here"},
       {"seed", "S", "fixes the instances and all that is left to chance", "1"},
       {"max-rounds", "N", "give up after these (default: 20 x start distance + 1000)"}}));
  all.insert(all.end(), options.begin(), options.end());
  return all;
}

experiments::Race read_race(const CommandLine& line, const Map& map) {
  experiments::Race race;
  for (const std::string& hunter : distinct_items(line, "hunters")) {
    race.hunters.push_back(choose_player(mts::hunter_registry(), "hunters", hunter));
  }
  race.prey = choose_player(mts::prey_registry(), "prey", line.text("prey"));
  for (const std::string& limit : distinct_items(line, "limits"))
    race.limits.push_back(parse_limit(limit));
  race.overrun =
      line.choice<Overrun>("overrun", {{"count", Overrun::count}, {"forfeit", Overrun::forfeit}});
  race.seed = line.count("seed");
  if (line.has("max-rounds")) race.max_rounds = line.count("max-rounds", 1);
  race.instances = chosen_instances(line, map, race.seed);
  read_conditions(line, map, race);
  return race;
}

experiments::RaceSource race_source(const CommandLine& line, Moves moves) {
  return {line.operand(0), line.text_or_empty("scen"), line.text_or_empty("passable"), moves,
          line.text_or_empty("events")};
}

}  // namespace chase::cli
