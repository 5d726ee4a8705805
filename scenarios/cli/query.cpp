#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cpd/database/database_file.h"
#include "cpd/grid/sight.h"
#include "cpd/support/error.h"
#include "cpd/support/message.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/source_options.h"
#include "scenarios/files/file_kind.h"
#include "scenarios/files/pair_list.h"

namespace chase::cli {
namespace {

struct Query : Command {
  std::filesystem::path path;
  std::string from;  // a cell or a node, as the database decides
  std::string to;
  std::string pairs;
  bool waypoints = false;
  bool smooth = false;
  bool no_check = false;
};

// How users name the places of a map.
struct MapPlaces {
  static constexpr auto kParsePairs = experiments::parse_cell_pairs;
  static constexpr std::string_view kAbsent = "a cell outside the map";
  const Database& paths;

  Cell argument(const std::string& option, const std::string& typed) const {
    std::optional<Cell> given;
    options::Table{options::cell(option, given, "")}.give(option, {typed});
    const Cell cell = given.value_or(Cell{});
    if (!paths.map().passable(cell)) {
      warn(concat(cell, paths.map().contains(cell) ? " is a blocked cell" : " is outside the map"));
    }
    return cell;
  }
  bool exists(Cell cell) const { return paths.map().contains(cell); }
  static Json json(Cell cell) { return {cell.x, cell.y}; }
  static std::string text(Cell cell) { return concat(cell); }
  static void add_details(Json& /*result*/, const std::vector<Cell>& /*path*/) {}
};

// Nodes count from 1 in files, and so here.
struct GraphPlaces {
  static constexpr auto kParsePairs = experiments::parse_node_pairs;
  static constexpr std::string_view kAbsent = "an id that is no node; ids count from 1";
  const GraphDatabase& paths;

  NodeId argument(const std::string& option, const std::string& typed) const {
    NodeId id = 0;
    options::Table{options::whole(option, id, "", "")}.give(option, {typed});
    if (id - 1 >= paths.node_count())
      warn(concat("there is no node ", id, "; ids are 1 to ", paths.node_count()));
    return id - 1;
  }
  bool exists(NodeId node) const { return node < paths.node_count(); }
  static Json json(NodeId node) { return node + 1; }
  static std::string text(NodeId node) { return concat(node + 1); }
  void add_details(Json& result, const std::vector<NodeId>& path) const {
    const std::span<const Point> points = paths.graph().points();
    if (points.empty()) return;
    result["coordinates"] = Json::array();
    for (const NodeId node : path)
      result["coordinates"].push_back({points[node].x, points[node].y});
  }
};

MapPlaces places_of(const Database& paths) { return {paths}; }
GraphPlaces places_of(const GraphDatabase& paths) { return {paths}; }

std::string distance_text(std::optional<double> distance) {
  return distance ? fmt::format("{:.6f}", *distance) : "unreachable";
}
std::string distance_text(std::optional<std::uint64_t> distance) {
  return distance ? fmt::format("{}.000000", *distance) : "unreachable";
}

template <class Number>
Json distance_json(std::optional<Number> distance) {
  return distance ? Json(*distance) : Json();
}

// A file that was not checked may still give its damage away.
[[noreturn]] void fail_as_damaged(const Query& query) {
  throw InputError({query.path},
                   "this file is damaged: a path misses its goal; 'chase verify' says where");
}

template <class Paths, class Place>
auto sound_distance(const Query& query, const Paths& paths, Place from, Place to) {
  const auto distance = paths.distance(from, to);
  if (distance.has_value() != paths.reachable(from, to)) fail_as_damaged(query);
  return distance;
}

// What --waypoints and --smooth add to an answer, as text and as JSON.
struct Extras {
  template <class Cells>
  void add_cells(const std::string& name, const Cells& cells) {
    text += fmt::format("{:9}", name);
    Json& list = fields[name] = Json::array();
    for (const Cell cell : cells) {
      text += concat(' ', cell);
      list.push_back(MapPlaces::json(cell));
    }
    text += "\n";
  }

  std::string text;
  Json fields = Json::object();
};

Extras extras_of(const Query& query, const Database& paths, Cell from, Cell to) {
  Extras extras;
  if (query.waypoints) extras.add_cells("waypoints", paths.waypoints(from, to));
  if (!query.smooth) return extras;
  std::vector<Cell> bends;
  try {
    bends = smooth_path(paths.map(), paths.waypoints(from, to));
  } catch (const std::invalid_argument&) {
    fail_as_damaged(query);
  }
  double length = 0;
  for (std::size_t i = 1; i < bends.size(); ++i)
    length += std::hypot(bends[i].x - bends[i - 1].x, bends[i].y - bends[i - 1].y);
  const bool in_sight = line_of_sight(paths.map(), from, to);
  extras.add_cells("smooth", bends);
  extras.text += fmt::format("length    {:.6f}\nin sight  {}\n", length, in_sight ? "yes" : "no");
  extras.fields["smooth_length"] = bends.empty() ? Json() : Json(length);
  extras.fields["line_of_sight"] = in_sight;
  return extras;
}

Extras extras_of(const Query& query, const GraphDatabase& /*paths*/, NodeId /*from*/,
                 NodeId /*to*/) {
  if (!query.waypoints && !query.smooth) return {};
  throw options::OptionError(query.smooth ? "smooth" : "waypoints",
                             "it is for the database of a map, not of a graph");
}

template <class Places>
void answer_one(const Query& query, const Places& places) {
  const auto from = places.argument("from", query.from);
  const auto to = places.argument("to", query.to);
  const auto distance = sound_distance(query, places.paths, from, to);
  std::vector<std::remove_const_t<decltype(from)>> path;
  for (const auto place : places.paths.path(from, to)) path.push_back(place);
  if (distance && (path.empty() || path.back() != to)) fail_as_damaged(query);
  const Extras extras = extras_of(query, places.paths, from, to);
  if (!query.json) {
    if (!distance) return print("unreachable\n");
    std::string text = fmt::format("distance  {}\nsteps     {}\npath     ", distance_text(distance),
                                   path.size() - 1);
    for (const auto place : path) text.append(" ").append(places.text(place));
    return print(text + "\n" + extras.text);
  }
  Json result{{"reachable", distance.has_value()},
              {"distance", distance_json(distance)},
              {"path", Json::array()}};
  for (const auto place : path) result["path"].push_back(places.json(place));
  places.add_details(result, path);
  result.update(extras.fields);
  print_json(result);
}

// Nothing is printed until all pairs are answered, so a bad line or row leaves no half result.
template <class Places>
void answer_pairs(const Query& query, const Places& places) {
  const std::string& path = query.pairs;
  Input input = path == "-" ? Input::standard_input() : Input::open(path);
  const std::string name = input.name();
  const auto pairs = Places::kParsePairs(std::move(input));
  const auto is_stray = [&](const auto& pair) {
    return !places.exists(pair.from) || !places.exists(pair.to);
  };
  if (const auto first = std::ranges::find_if(pairs, is_stray); first != pairs.end()) {
    warn(at({name, first->line},
            concat("the first of ", counted(std::ranges::count_if(pairs, is_stray), "pair"),
                   " with ", Places::kAbsent)));
  }
  const auto answer = [&](const auto& pair) {
    return sound_distance(query, places.paths, pair.from, pair.to);
  };
  if (!query.json) {
    std::string text;
    for (const auto& pair : pairs) text.append(distance_text(answer(pair))).append("\n");
    return print(text);
  }
  Json result{{"distances", Json::array()}};
  for (const auto& pair : pairs) result["distances"].push_back(distance_json(answer(pair)));
  print_json(result);
}

struct QueryCommand final : Query {
  Syntax syntax() override {
    using namespace options;
    return {
        file("FILE.cpd", path, ""),
        "Gives a shortest path, or the distances of many pairs.",
        "chase query rooms.cpd --from 0,0 --to 150,150",
        {text("from", from, "X,Y", "the start; on a graph, a node's id").excludes({"pairs"}),
         text("to", to, "X,Y", "the goal").excludes({"pairs"}),
         file("pairs", pairs, "lines of 'SX SY GX GY', or 'S T' on a graph; - is standard input"),
         flag("waypoints", waypoints, "also give the path's ends and turning points")
             .excludes({"pairs"}),
         flag("smooth", smooth,
              "also give the path pulled taut, at any angle, and the line of sight")
             .excludes({"pairs"}),
         no_check_option(no_check), json_option()}};
  }

  ExitCode run(const options::Table& /*given*/) override {
    if (pairs.empty() && (from.empty() || to.empty()))
      throw std::invalid_argument("give --from and --to, or --pairs");
    expect_kind(path, experiments::FileKind::database);
    std::visit(
        [&](const auto& paths) {
          if (!pairs.empty()) return answer_pairs(*this, places_of(paths));
          answer_one(*this, places_of(paths));
        },
        read_any_database(path, {.check_all = !no_check}));
    return ExitCode::done;
  }
};

}  // namespace

std::unique_ptr<Command> query_command() { return std::make_unique<QueryCommand>(); }

}  // namespace chase::cli
