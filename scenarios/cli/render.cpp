#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cpd/database/database_input.h"
#include "cpd/grid/grid_input.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/input_file.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/inputs.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/replay/map_picture.h"

namespace chase::cli {
namespace {

using replay::MapPicture;

Syntax render_syntax() {
  return {"render",
          {"FILE"},
          "Draws a map, or the map of a database. With --from, each cell takes the colour of the\n"
          "first move toward it from there.",
          "chase render maps/rooms.map --from 40,40 --moves 8 -o regions.svg",
          with_map_options({required_output("FILE", "the picture to write: FILE.svg or FILE.png"),
                            {"from", "X,Y", "the source whose first moves are drawn"},
                            {"scale", "N", "pixels a cell (default: as many as fit in 1024)"},
                            threads_option(),
                            json_option()})};
}

bool picture_is_svg(const CommandLine& line) {
  const std::string name = lower_case(line.text("output"));
  if (!name.ends_with(".svg") && !name.ends_with(".png")) {
    CommandLine::reject("output", "the name must end in .svg or .png");
  }
  return name.ends_with(".svg");
}

// `database()` is called only if there is a source.
MapPicture draw(const CommandLine& line, const Map& map, const auto& database) {
  const std::string name = std::filesystem::path(line.operand(0)).filename().string();
  if (!line.has("from")) return replay::map_picture(map, name);
  const Cell source = passable_cell(line, "from", map);
  return replay::first_move_picture(database(), source,
                                    concat(name, ": first moves from ", source));
}

MapPicture draw_file(const CommandLine& line) {
  Input input = Input::open(line.operand(0));
  expect_kind(input, {FileKind::map, FileKind::database});
  if (kind_of(input) != FileKind::database) {
    moves_argument(line);
    const Map map = parse_map(std::move(input), map_options(line));
    return draw(line, map, [&] { return build_with_progress(line, map); });
  }
  for (const std::string option : {"moves", "passable"}) {
    if (line.has(option)) CommandLine::reject(option, "it is for a map; a database has its own");
  }
  const Database database = parse_database(std::move(input));
  return draw(line, database.map(), [&]() -> const Database& { return database; });
}

// It doubles as a PNG's legend.
void print_regions(const MapPicture& picture, std::size_t file_bytes, bool as_json) {
  Json regions = Json::object();
  std::vector<std::vector<std::string>> rows{{"region", "colour", "cells"}};
  for (const auto& [name, colour, cells] : picture.regions) {
    if (cells == 0) continue;
    regions[name] = {{"colour", replay::hex(colour)}, {"cells", cells}};
    rows.push_back({name, replay::hex(colour), concat(cells)});
  }
  if (as_json) return print_json({{"regions", regions}, {"file_bytes", file_bytes}});
  print_table(rows, 2);
}

}  // namespace

ExitCode render_command(const Words& words) {
  const auto line = CommandLine::parse(render_syntax(), words);
  if (!line) return ExitCode::done;
  const auto encode = picture_is_svg(*line) ? replay::picture_svg : replay::picture_png;
  auto scale = static_cast<std::uint32_t>(line->has("scale") ? line->count("scale", 1, 256) : 0);
  const OutputClaim claim = check_output(*line, "output", {line->operand(0)});
  const MapPicture picture = draw_file(*line);
  if (scale == 0) scale = std::clamp(1024 / std::max(picture.width, picture.height), 1U, 32U);
  const std::string bytes = encode(picture, scale);
  write_file(line->text("output"), bytes);
  print_regions(picture, bytes.size(), line->has("json"));
  return ExitCode::done;
}

}  // namespace chase::cli
