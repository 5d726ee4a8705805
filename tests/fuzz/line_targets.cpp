// The parsers of text that comes line by line, and of the words of a command line.
#include <stdexcept>

#include "cpd/graph/dimacs.h"
#include "cpd/graph/dimacs_input.h"
#include "cpd/grid/map_file.h"
#include "cpd/grid/scenario_file.h"
#include "cpd/harness/limit.h"
#include "cpd/harness/setting.h"
#include "cpd/support/text.h"
#include "mts/files/event_file.h"
#include "mts/files/route_file.h"
#include "mts/predators/table_file.h"
#include "mts/registry.h"
#include "scenarios/files/pair_list.h"
#include "tests/fuzz/targets.h"

namespace chase::fuzz {
namespace {

constexpr std::string_view kSmallMap = "type octile\nheight 3\nwidth 4\nmap\n..@.\n.GT.\nS...\n";
constexpr std::string_view kSmallGraph = "c roads\np sp 3 3\na 1 2 5\na 2 3 0\na 3 1 7\n";

const Map& small_map() {
  static const Map map = parse_map("map", std::string(kSmallMap));
  return map;
}

std::string in_utf16(std::string_view ascii) {
  std::string bytes("\xff\xfe");
  for (const char letter : ascii) bytes.append({letter, '\0'});
  return bytes;
}

void try_map(const std::string& bytes) {
  const Map map = parse_map("map", bytes);
  insist(parse_map("again", format_map(map)) == map, "a map survives being written");
  parse_map("terrain", bytes, {.terrain = {{'T', 2.5}}});
}

void try_scenario(const std::string& bytes) {
  const Scenario scenario = read_scenario(scratch_file("a.scen", bytes), small_map(), "a.map");
  for (const Instance& row : scenario.instances) {
    insist(small_map().passable(row.start) && small_map().passable(row.goal),
           "an instance joins passable cells");
  }
}

void try_graph(const std::string& bytes) {
  const Graph graph = parse_dimacs("graph", bytes);
  for (const Arc& arc : graph.arcs()) {
    insist(arc.tail < graph.node_count() && arc.head < graph.node_count(), "an arc joins nodes");
  }
}

void try_coordinates(const std::string& bytes) {
  insist(parse_coordinates({"points", bytes}, 3).size() == 3, "each node has a point");
}

void try_pairs(const std::string& bytes) {
  try {
    experiments::parse_cell_pairs({"cells", bytes});
  } catch (const InputError&) {
    experiments::parse_node_pairs({"nodes", bytes});
  }
}

void try_events(const std::string& bytes) {
  for (const mts::Event& event : mts::parse_events("events", bytes, small_map())) {
    insist(small_map().passable(event.cell) && event.cost >= 1, "an event makes nothing cheaper");
  }
}

void try_route(const std::string& bytes) {
  for (const mts::RouteStep& step : mts::parse_route({"route", bytes})) {
    insist(step.move <= Move::none, "a step is a move");
  }
}

void try_strategies(const std::string& bytes) {
  using mts::predators::parse_table;
  const auto table = parse_table("table", bytes);
  insist(parse_table("again", format_table(table)) == table, "a table survives being written");
}

// The first word says what the rest is. A wrong word on a command line is no InputError.
void try_words(const std::string& bytes) {
  const std::string text = bytes.substr(bytes.find(' ') + 1);
  try {
    if (bytes.starts_with("limit")) {
      const Limit limit = parse_limit(text);
      insist(limit.unit == Limit::Unit::none || limit.amount > 0, "a limit is positive");
    }
    if (bytes.starts_with("hunter")) mts::hunter_registry().choose(text);
    if (bytes.starts_with("prey")) mts::prey_registry().choose(text);
    if (bytes.starts_with("set")) {
      Setting scene = Setting::parse("scene", "size = [1, 2]\n[[group]]\nname = 'a'\n");
      scene.set(text);
      scene.spelling();
    }
  } catch (const std::invalid_argument& error) {
    throw InputError({"the command line"}, error.what());
  }
}

}  // namespace

std::vector<Target> line_targets() {
  return {
      {"map", try_map, {std::string(kSmallMap), in_utf16(kSmallMap)}},
      {"scenario",
       try_scenario,
       {"version 1\n0\ta.map\t4\t3\t0\t0\t3\t2\t4.41421356\n1 a.map 4 3 3 0 0 2 5\n"}},
      {"graph", try_graph, {std::string(kSmallGraph)}},
      {"coordinates", try_coordinates, {"c x y\np aux sp co 3\nv 1 -5 7\nv 2 0 0\nv 3 9 1\n"}},
      {"pairs", try_pairs, {"# cells\n0 0 3 2\n1,0,2,2\n", "1;2\n3;1\n"}},
      {"events", try_events, {"version 1\n1 close 1,0 # a door\n4 open 1,0\n2;cost;3;2;7\n"}},
      {"route", try_route, {"version 1\ne, south # twice\nsw stay\n"}},
      {"strategies", try_strategies, all_shipped("tests/stored/strategies-1", ".strategies")},
      {"words",
       try_words,
       {"limit 0.5ms", "limit 500exp", "hunter iara:eps=3:step=0.2", "prey scripted",
        "set group.a.start={ box = [1, 2.5] }", "set size.1=7"}},
  };
}

}  // namespace chase::fuzz
