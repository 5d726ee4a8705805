#include "scenarios/cli/suite_races.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <tuple>

#include "cpd/grid/grid_input.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/race_arguments.h"

namespace chase::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostRaces = 100'000;
constexpr double kUsualPairs = 100;
constexpr std::size_t kMostChases = 100'000'000;

std::string key_of(const Option& option) {
  std::string key = option.name == "seed" ? "seeds" : option.name;
  std::ranges::replace(key, '-', '_');
  return key;
}

bool is_file(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path, absent);
}

// One value of one option, as a command line would have it.
struct Choice {
  const Setting* setting;
  std::string option;
  std::string value;  // empty for a switch
};
using Choices = std::vector<Choice>;

// The values that one option takes in turn. None leaves the option out.
using Axis = std::vector<std::optional<Choice>>;

// A [[map]] whose file is here.
struct MapEntry {
  const Setting* table;
  std::string name;
  fs::path path;
  std::vector<Axis> axes;
};

// Its last axis turns fastest.
Choices combination(const std::vector<Axis>& axes, std::size_t number) {
  Choices choices;
  for (auto axis = axes.rbegin(); axis != axes.rend(); number /= axis->size(), ++axis) {
    if (const auto& choice = (*axis)[number % axis->size()]) choices.push_back(*choice);
  }
  std::ranges::reverse(choices);
  return choices;
}

// Stops counting once it is past the limit.
std::size_t combination_count(const std::vector<Axis>& axes) {
  std::size_t count = 1;
  for (const Axis& axis : axes) count = std::min(count * axis.size(), kMostRaces + 1);
  return count;
}

// An error of `chase run` is one of the suite here, on the line of the value at fault.
template <class Read>
auto blaming(const Setting& fallback, const Choices& choices, Read read) {
  try {
    return read();
  } catch (const std::invalid_argument& error) {
    const std::string_view message = error.what();
    for (const Choice& choice : choices) {
      const std::string prefix = concat("--", choice.option, ": ");
      if (!message.starts_with(prefix)) continue;
      choice.setting->fail(concat(choice.setting->key(), ": ", message.substr(prefix.size())));
    }
    fallback.fail(std::string(message));
  }
}

void check_name(const std::string& option, const Setting& item) {
  blaming(item, {}, [&] {
    if (option == "hunters") mts::hunter_registry().choose(item.text());
    if (option == "prey") mts::prey_registry().choose(item.text());
    if (option == "limits") parse_limit(item.spelling());
  });
}

// The files that parameters name, as in "recorded:file=route.txt".
void add_parameter_files(std::string_view name, std::vector<std::string>& files) {
  for (const std::string_view parameter : split(name, ':')) {
    const std::string value(split(parameter, '=').back());
    std::error_code absent;
    if (value != parameter && !parse_number<double>(value) && fs::is_regular_file(value, absent)) {
      files.push_back(value);
    }
  }
}

// The instances of the chases that are alike in all else. Mostly they are one race's, so they are
// indexed only when a second comes.
class InstancesRun {
 public:
  using Instances = std::shared_ptr<const std::vector<Instance>>;

  /// Returns one that was there already, if any.
  const Instance* add(const Instances& instances) {
    if (!first_) {
      first_ = instances;
      return nullptr;
    }
    if (keys_.empty()) index(*first_);
    return index(*instances);
  }

 private:
  const Instance* index(const std::vector<Instance>& instances) {
    for (const Instance& one : instances) {
      if (!keys_.emplace(one.index, one.start.x, one.start.y, one.goal.x, one.goal.y).second) {
        return &one;
      }
    }
    return nullptr;
  }

  Instances first_;
  std::set<std::tuple<std::size_t, int, int, int, int>> keys_;
};

class SuiteReader {
 public:
  SuiteReader(const sweep::Suite& suite, const std::vector<fs::path>& map_folders)
      : suite_(suite), map_folders_(map_folders) {
    for (const Option& option : syntax_.options) keys_.push_back(key_of(option));
    keys_.emplace_back("optional");
  }

  SuiteRaces read() && {
    suite_.allow_only(keys_, {"map", "published"});
    for (const Setting* entry : suite_.root().at("map").items()) read_map_entry(*entry);
    check_chase_count();
    for (const MapEntry& entry : entries_) add_races(entry);
    if (races_.venues.empty()) {
      suite_.root().at("map").fail(
          "none of the suite's maps is here; say where they are with --maps, or 'chase fetch' "
          "them");
    }
    return std::move(races_);
  }

 private:
  std::optional<fs::path> find_file(const Setting& name) const {
    if (is_file(name.path())) return name.path().lexically_normal();
    for (const fs::path& folder : map_folders_) {
      if (is_file(folder / name.text())) return folder / name.text();
    }
    return std::nullopt;
  }

  fs::path needed_file(const Setting& name) const {
    if (const auto path = find_file(name)) return *path;
    name.fail(concat(quote(name.text()), " is not beside the suite, under --maps or in the cache"));
  }

  void read_map_entry(const Setting& entry) {
    suite_.allow_only_in(entry, keys_, {"file", "name", "domain", "published"});
    const Setting& file = entry.at("file");
    const Setting* const own_name = entry.find("name");
    const std::string name = own_name != nullptr ? own_name->text() : file.path().stem().string();
    if (const Setting* domain = entry.find("domain")) domain->text();
    if (const Setting* published = entry.find("published")) {
      published->allow_only({"nodes", "megabytes", "cpu_minutes"});
      for (const Setting& figure : published->children()) figure.number(0);
    }
    const Setting* const optional = suite_.option(entry, "optional");
    if (optional != nullptr && optional->flag() && !find_file(file)) {
      races_.skipped.push_back({name, file.text() + " was not found"});
      return;
    }
    MapEntry& added = entries_.emplace_back(MapEntry{&entry, name, needed_file(file), {}});
    for (const Option& option : syntax_.options) {
      const Setting* const setting = suite_.option(entry, key_of(option));
      if (setting != nullptr) added.axes.push_back(axis_of(option, *setting, added.path));
    }
    race_count_ += combination_count(added.axes);
    if (race_count_ > kMostRaces) {
      entry.fail(concat("the suite's maps and lists make over ", kMostRaces, " combinations"));
    }
  }

  // Before any instance is made.
  void check_chase_count() {
    double chases = 0;
    for (const MapEntry& entry : entries_) {
      for (std::size_t i = 0; i < combination_count(entry.axes); ++i) {
        chases += chases_of(combination(entry.axes, i));
        if (chases <= kMostChases) continue;
        entry.table->fail(concat("the suite has over ", kMostChases, " chases"));
      }
    }
  }

  double chases_of(const Choices& choices) {
    const auto given = [&](std::string_view option) {
      const auto found = std::ranges::find(choices, option, &Choice::option);
      return found != choices.end() ? &*found : nullptr;
    };
    const auto length = [&](std::string_view option) {
      const std::string& list =
          given(option) != nullptr
              ? given(option)->value
              : std::ranges::find(syntax_.options, option, &Option::name)->fallback;
      return static_cast<double>(1 + std::ranges::count(list, ','));
    };
    std::optional<double> instances;
    if (const Choice* count = given("instances")) instances = parse_number<double>(count->value);
    if (const Choice* file = given("scen"); file && !(instances && given("top-up"))) {
      instances = std::min(instances.value_or(INFINITY), rows_of(file->value));
    }
    if (given("only") != nullptr || given("from") != nullptr) instances = length("only");
    return std::max(instances.value_or(kUsualPairs), 1.0) * length("hunters") * length("limits");
  }

  double rows_of(const std::string& scenario) {
    const auto [entry, fresh] = scenario_rows_.try_emplace(scenario);
    if (fresh) entry->second = parse_scenario(Input::open(scenario)).instances.size();
    return static_cast<double>(entry->second);
  }

  void add_races(const MapEntry& entry) {
    const std::size_t first_venue = races_.venues.size();
    for (std::size_t i = 0; i < combination_count(entry.axes); ++i) {
      const Choices choices = combination(entry.axes, i);
      blaming(*entry.table, choices, [&] { add_race(entry, choices, first_venue); });
    }
  }

  // A list is an axis of the sweep, unless the option takes a list itself.
  Axis axis_of(const Option& option, const Setting& setting, const fs::path& map) const {
    const bool takes_list = option.value == "LIST" || option.name == "only";
    if (setting.items().empty()) setting.fail(setting.key() + " is an empty list");
    Axis values;
    std::set<std::string> seen;
    std::string list;
    for (const Setting* item : setting.items()) {
      check_name(option.name, *item);
      if (!seen.insert(item->spelling()).second) {
        item->fail(concat(setting.key(), " has ", quote(item->spelling()), " twice"));
      }
      list += concat(list.empty() ? "" : ",", item->spelling());
      if (!takes_list) values.push_back(value_of(option, *item, map));
    }
    if (takes_list) values.emplace_back(Choice{&setting, option.name, list});
    return values;
  }

  std::optional<Choice> value_of(const Option& option, const Setting& item,
                                 const fs::path& map) const {
    Choice choice{&item, option.name, ""};
    if (option.name == "scen" && item.type() == Setting::Type::flag) {
      choice.value = map.string() + ".scen";
      if (!item.flag() || !is_file(choice.value)) return std::nullopt;
    } else if (option.value.empty()) {
      if (!item.flag()) return std::nullopt;
    } else {
      choice.value = option.value == "FILE" ? needed_file(item).string() : item.spelling();
      if (choice.value.empty()) item.fail(item.key() + " is empty");
    }
    return choice;
  }

  void add_race(const MapEntry& map, const Choices& choices, std::size_t first_venue) {
    const auto& [entry, name, path, axes] = map;
    std::vector<std::string> words;
    std::string settings = path;
    for (const auto& [setting, option, value] : choices) {
      words.push_back(concat("--", option, value.empty() ? "" : "=", value));
      settings += concat(' ', words.back());
    }
    words.insert(words.end(), {"--", path});
    const CommandLine line = CommandLine::parse(syntax_, words).value();

    sweep::Venue& venue =
        venue_for({entry, name, load_map(line, path), moves_argument(line)}, first_venue);
    sweep::Venue::Meeting meeting{
        race_source(line, venue.moves), read_race(line, venue.map), settings, {path}};
    for (const char* option : {"scen", "events"}) {
      if (line.has(option)) meeting.input_files.push_back(line.text(option));
    }
    add_parameter_files(meeting.race.prey.name, meeting.input_files);
    for (const auto& hunter : meeting.race.hunters) {
      add_parameter_files(hunter.name, meeting.input_files);
    }
    refuse_repeats(*entry, meeting);
    venue.meetings.push_back(std::move(meeting));
  }

  // The report refuses a chase that is there twice, and would do so only after the sweep.
  void refuse_repeats(const Setting& entry, const sweep::Venue::Meeting& meeting) {
    const experiments::Race& race = meeting.race;
    const auto instances = std::make_shared<const std::vector<Instance>>(race.instances);
    experiments::Heat heat{};
    heat.max_rounds = race.max_rounds.value_or(0);
    heat.results.resize(race.hunters.size());
    for (; heat.limit < race.limits.size(); ++heat.limit) {
      for (std::size_t hunter = 0; hunter < race.hunters.size(); ++hunter) {
        InstancesRun& run = instances_[csv_line(chase_row(meeting.source, race, heat, hunter))];
        if (const Instance* const twice = run.add(instances)) {
          entry.fail(concat("the suite has these chases already, such as instance ", twice->index,
                            " of ", race.hunters[hunter].name, " under the limit ",
                            race.limits[heat.limit].name));
        }
      }
    }
  }

  sweep::Venue& venue_for(sweep::Venue wanted, std::size_t first_venue) {
    for (sweep::Venue& venue : std::span(races_.venues).subspan(first_venue)) {
      if (venue.moves == wanted.moves && venue.map == wanted.map) return venue;
    }
    return races_.venues.emplace_back(std::move(wanted));
  }

  const sweep::Suite& suite_;
  const std::vector<fs::path>& map_folders_;
  Syntax syntax_{"run", {"MAP"}, "", "", with_race_options({})};
  std::vector<std::string> keys_;
  std::vector<MapEntry> entries_;
  std::size_t race_count_ = 0;
  std::map<std::string, std::size_t> scenario_rows_;
  std::map<std::string, InstancesRun> instances_;  // by the rest of their rows' settings
  SuiteRaces races_;
};

}  // namespace

SuiteRaces read_suite_races(const sweep::Suite& suite, const std::vector<fs::path>& map_folders) {
  return SuiteReader(suite, map_folders).read();
}

}  // namespace chase::cli
