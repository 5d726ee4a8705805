#include "scenarios/cli/run_instances.h"

#include <algorithm>
#include <set>

#include "cpd/grid/scenario_generator.h"
#include "cpd/support/error.h"
#include "cpd/support/random.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"

namespace chase::cli {
namespace {

constexpr std::uint64_t kDefaultPairs = 100;
constexpr std::uint64_t kMostInstances = 10'000'000;
constexpr std::uint64_t kSampleStream = ~std::uint64_t{0};  // the prey's are numbered by instance

std::vector<Instance> only(const CommandLine& line, const std::vector<Instance>& instances) {
  std::set<std::size_t> places;
  for (const std::string& item : line.list("only")) {
    const auto index = parse_number<std::size_t>(item);
    if (!index) CommandLine::reject("only", "expected a whole number, but found " + quote(item));
    const auto found = std::ranges::find(instances, *index, &Instance::index);
    if (found == instances.end()) {
      const std::size_t last = instances.back().index;
      CommandLine::reject(
          "only", *index < last ? concat("instance ", *index, " is on a blocked cell")
                                : concat("there is no instance ", *index, "; the last is ", last));
    }
    places.insert(found - instances.begin());
  }
  std::vector<Instance> chosen;
  chosen.reserve(places.size());
  for (const std::size_t place : places) chosen.push_back(instances[place]);
  return chosen;
}

// Across the whole file, since scenarios are sorted by length.
std::vector<Instance> sample(const std::vector<Instance>& instances, std::size_t count,
                             std::uint64_t seed) {
  if (count > instances.size()) {
    warn(concat("--instances: the scenario has only ", counted(instances.size(), "instance")));
  }
  std::vector<Instance> chosen;
  for (const std::size_t place : Random(seed, kSampleStream).sample(instances.size(), count)) {
    chosen.push_back(instances[place]);
  }
  return chosen;
}

void top_up(std::vector<Instance>& rows, const Map& map, std::size_t count, std::uint64_t seed) {
  if (rows.size() >= count) return;
  const std::size_t first_index = rows.back().index + 1;
  for (Instance pair : seeded_pairs(map, count - rows.size(), seed)) {
    pair.index += first_index;
    rows.push_back(pair);
  }
}

}  // namespace

std::vector<Instance> chosen_instances(const CommandLine& line, const Map& map,
                                       std::uint64_t seed) {
  if (line.has("from") || line.has("to")) {
    for (const char* other : {"scen", "instances", "only"}) line.exclusive("from", other);
    return {{.start = passable_cell(line, "from", map), .goal = passable_cell(line, "to", map)}};
  }
  const std::size_t count =
      line.has("instances") ? line.count("instances", 1, kMostInstances) : kDefaultPairs;
  if (!line.has("scen")) {
    const std::vector<Instance> pairs = seeded_pairs(map, count, seed);
    return line.has("only") ? only(line, pairs) : pairs;
  }
  std::vector<Instance> rows = load_scenario(line.text("scen"), map, line.operand(0)).instances;
  if (rows.empty()) throw InputError({line.text("scen")}, "it has no instance to run on this map");
  if (line.has("top-up") && line.has("instances")) top_up(rows, map, count, seed);
  if (line.has("only")) return only(line, rows);
  return line.has("instances") ? sample(rows, count, seed) : rows;
}

}  // namespace chase::cli
