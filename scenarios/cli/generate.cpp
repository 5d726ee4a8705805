#include <algorithm>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "cpd/grid/map_file.h"
#include "cpd/grid/map_generator.h"
#include "cpd/grid/scenario_file.h"
#include "cpd/grid/scenario_generator.h"
#include "cpd/support/atomic_file.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/output_files.h"

namespace chase::cli {
namespace {

Option output_option() {
  return {"output,o", "FILE", "the file to write (default: standard output)"};
}
Option seed_option() { return {"seed", "S", "the same seed gives the same file", "1"}; }

OutputClaim check_delivery(const CommandLine& line, const std::vector<std::string>& inputs) {
  if (line.has("json") && !line.has("output")) CommandLine::reject("json", "it needs --output");
  return check_output(line, "output", inputs);
}

void deliver(const CommandLine& line, const std::string& text, const Json& summary) {
  if (!line.has("output")) return print(text);
  write_file(line.text("output"), text);
  print_fields(summary, line.has("json"));
}

Map make_map(const CommandLine& line) {
  const auto length = [&](const std::string& option) {
    return static_cast<std::int32_t>(line.count(option, 1, Map::kLongestSide));
  };
  const auto density = [&](double fallback) {
    return line.has("density") ? line.number("density", 0, 1) : fallback;
  };
  const std::string& kind = line.operand(0);
  const std::vector<std::string> kinds{"rooms", "maze", "random", "caves"};
  if (std::ranges::count(kinds, kind) == 0)
    throw std::invalid_argument(unknown_name("kind of map", kind, kinds));
  const std::string own = kind == "rooms" ? "room-size" : (kind == "maze" ? "corridor" : "density");
  for (const std::string option : {"room-size", "corridor", "density"}) {
    if (line.has(option) && option != own)
      CommandLine::reject(option, "it does not apply to " + kind);
  }
  const MapRecipe recipe{length("width"), length("height"), line.count("seed")};
  if (kind == "rooms") return generate_rooms(recipe, length(own));
  if (kind == "maze") return generate_maze(recipe, length(own));
  if (kind == "random") return generate_random(recipe, density(0.25));
  return generate_caves(recipe, density(0.48));
}

ExitCode generate_map(const Words& words) {
  const auto line = CommandLine::parse(
      {"generate map",
       {"rooms|maze|random|caves"},
       "Makes a movingai map.",
       "chase generate map rooms --width 512 --height 512 --room-size 31 -o rooms.map",
       {output_option(),
        {"width", "N", "columns", "256"},
        {"height", "N", "rows", "256"},
        {"room-size", "N", "rooms: the side of a room", "15"},
        {"corridor", "N", "maze: the width of a corridor", "4"},
        {"density", "P", "random, caves: the share of cells drawn blocked (default: 0.25, 0.48)"},
        seed_option(),
        json_option()}},
      words);
  if (!line) return ExitCode::done;
  const OutputClaim claim = check_delivery(*line, {});
  const Map map = make_map(*line);
  deliver(
      *line, format_map(map),
      {{"width", map.width()}, {"height", map.height()}, {"nodes", map.passable_cells().size()}});
  return ExitCode::done;
}

ExitCode generate_scenario(const Words& words) {
  constexpr std::uint64_t kMostInstances = 10'000'000;
  const auto line = CommandLine::parse(
      {"generate scen",
       {"MAP"},
       "Makes a movingai scenario of reachable pairs, sorted by cost. As the format requires, the\n"
       "costs are for 8 moves whatever --moves says; the pairs suit both move sets.",
       "chase generate scen maps/rooms.map --instances 500 -o rooms.map.scen",
       with_map_options({output_option(),
                         {"instances", "N", "how many pairs", "1000"},
                         seed_option(),
                         threads_option(),
                         json_option()})},
      words);
  if (!line) return ExitCode::done;
  const OutputClaim claim = check_delivery(*line, line->operands());
  moves_argument(*line);
  const Map map = load_map(*line, line->operand(0));
  Scenario scenario{.map_name = std::filesystem::path(line->operand(0)).filename(),
                    .width = map.width(),
                    .height = map.height(),
                    .instances = seeded_pairs(map, line->count("instances", 1, kMostInstances),
                                              line->count("seed"))};
  const Database paths =
      build_database(map, {.moves = Moves::eight, .threads = threads_argument(*line)});
  for (Instance& pair : scenario.instances)
    pair.cost = paths.distance(pair.start, pair.goal).value();
  std::ranges::stable_sort(scenario.instances, {}, &Instance::cost);
  deliver(*line, format_scenario(scenario), {{"instances", scenario.instances.size()}});
  return ExitCode::done;
}

}  // namespace

ExitCode generate_command(const Words& words) {
  const std::string what = words.empty() ? "" : words.front();
  if (what == "map") return generate_map({words.begin() + 1, words.end()});
  if (what == "scen") return generate_scenario({words.begin() + 1, words.end()});
  if (what.empty()) throw std::invalid_argument("say what to generate: map or scen");
  if (what != "--help" && what != "-h") {
    throw std::invalid_argument(unknown_name("kind of file", what, {"map", "scen"}));
  }
  generate_map({what});
  print("\n");
  return generate_scenario({what});
}

}  // namespace chase::cli
