#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/output_files.h"
#include "scenarios/sources/map_filters.h"
#include "scenarios/sources/ros_grid.h"

namespace chase::cli {
namespace {

constexpr double kLongest = 1e6;

Syntax import_syntax() {
  return {"import",
          {"FILE"},
          "Makes a movingai map from a PNG, PGM or BMP picture, or from the YAML file of a ROS\n"
          "occupancy grid. Lengths are in pixels for a picture, and in metres for a ROS grid.",
          "chase render maps/rooms.map --scale 4 -o plan.png\n"
          "  chase import plan.png --cell-size 4 -o plan.map",
          {required_output("FILE", "the map to write"),
           {"cell-size", "LENGTH", "the side of a cell, a whole number of pixels (default: one)"},
           {"clearance", "LENGTH", "block what is this near to an obstacle", "0"},
           {"threshold", "SHARE", "pictures: the least brightness that is passable", "0.5"},
           {"invert", "", "pictures: dark is passable"},
           {"unknown", "blocked|free", "ROS: what unexplored space becomes", "blocked"},
           json_option()}};
}

std::int32_t pixels_in_a_cell(const CommandLine& line, double pixel) {
  if (!line.has("cell-size")) return 1;
  const double pixels = line.number("cell-size", 0, kLongest) / pixel;
  if (std::round(pixels) < 1 || pixels > kLongest || std::abs(pixels - std::round(pixels)) > 1e-3) {
    CommandLine::reject("cell-size", concat("it must be a multiple of a pixel, ", pixel));
  }
  return static_cast<std::int32_t>(std::lround(pixels));
}

// `pixel` is the length of one of `fine`'s cells.
Json write_map(const CommandLine& line, const Map& fine, double pixel) {
  const std::int32_t side = pixels_in_a_cell(line, pixel);
  const Map map = sources::coarsen(
      sources::keep_clear(fine, line.number("clearance", 0, kLongest) / pixel), side);
  const std::size_t nodes = map.passable_cells().size();
  if (nodes == 0) throw InputError({line.operand(0)}, "with these options no cell is passable");
  write_file(line.text("output"), format_map(map));
  return {{"width", map.width()},
          {"height", map.height()},
          {"nodes", nodes},
          {"cell_size", side * pixel}};
}

Json import_picture(const CommandLine& line, Input input) {
  if (line.has("unknown")) CommandLine::reject("unknown", "it is for a ROS grid's YAML file");
  const OutputClaim claim = check_output(line, "output", {line.operand(0)});
  const sources::Picture picture = sources::read_picture(std::move(input));
  return write_map(
      line, sources::threshold(picture, line.number("threshold", 0, 1), line.has("invert")), 1);
}

Json import_ros_grid(const CommandLine& line, Input input) {
  const sources::RosGrid grid = sources::read_ros_grid(
      std::move(input), line.choice<bool>("unknown", {{"blocked", false}, {"free", true}}));
  for (const char* option : {"threshold", "invert"}) {
    if (line.has(option)) CommandLine::reject(option, "a ROS grid's YAML file decides that");
  }
  const OutputClaim claim = check_output(line, "output", {line.operand(0), grid.image});
  for (const std::string& warning : grid.warnings) warn(warning);
  Json fields = write_map(line, grid.map, grid.resolution);
  const auto [x, y, yaw] = grid.origin;
  const double height = grid.map.height() * grid.resolution;
  fields.update({{"corner_x", x - height * std::sin(yaw)},
                 {"corner_y", y + height * std::cos(yaw)},
                 {"yaw", yaw}});
  return fields;
}

}  // namespace

ExitCode import_command(const Words& words) {
  const auto line = CommandLine::parse(import_syntax(), words);
  if (!line) return ExitCode::done;
  Input input = Input::open(line->operand(0));
  const auto import_file = sources::is_picture(input.head()) ? import_picture : import_ros_grid;
  print_fields(import_file(*line, std::move(input)), line->has("json"));
  return ExitCode::done;
}

}  // namespace chase::cli
