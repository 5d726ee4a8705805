// The competition's command line and outputs, for running the entry without its starter kit.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <limits>

#include "cpd/grid/map_file.h"
#include "cpd/grid/scenario_file.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "scenarios/cli/commands.h"
#include "scenarios/files/map_inputs.h"
#include "scenarios/gppc/entry.h"
#include "scenarios/results/csv.h"

namespace chase::cli {
namespace {

using Turns = std::vector<GPPC::xyLoc>;

constexpr std::string_view kUsage =
    "Usage: chase-gppc -pre|-run|-check|-full MAP SCEN\n\n"
    "  -pre    build the map's database in index_data/ (SCEN may be 'none')\n"
    "  -run    answer the scenario, and write result.csv\n"
    "  -check  the same, and print each path with its validity\n"
    "  -full   -pre, then -run\n\n"
    "Example:\n  chase-gppc -full maps/rooms.map maps/rooms.map.scen\n";

GPPC::xyLoc location(Cell cell) {
  return {static_cast<std::int16_t>(cell.x), static_cast<std::int16_t>(cell.y)};
}

double length_of(const Turns& path) {
  double length = 0;
  for (std::size_t i = 1; i < path.size(); ++i)
    length += std::hypot(path[i].x - path[i - 1].x, path[i].y - path[i - 1].y);
  return length;
}

// Each segment must be legal steps in one direction.
std::string validity(const Map& map, const Turns& path) {
  const auto sign = [](int value) { return std::clamp(value, -1, 1); };
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    Cell at{path[i].x, path[i].y};
    const Cell end{path[i + 1].x, path[i + 1].y};
    const auto move =
        static_cast<Move>(std::ranges::find(chase::detail::kMoveOffsets,
                                            Cell{sign(end.x - at.x), sign(end.y - at.y)}) -
                          chase::detail::kMoveOffsets.begin());
    while (at != end && contains(map.legal_moves(at, Moves::eight), move)) at = step(at, move);
    if (at != end) return fmt::format("invalid-{}", i);
  }
  return "valid";
}

experiments::Row result_row(const Words& words, const Instance& instance, const Turns& path,
                            std::chrono::nanoseconds time) {
  using enum experiments::Field::Type;
  const auto ns = time.count();  // one call gives the whole path
  return {{"map", words[1]},
          {"scen", words[2]},
          {"experiment_id", instance.index},
          {"path_size", path.size()},
          {"path_length", number, fmt::format("{:.9f}", length_of(path))},
          {"ref_length", number, fmt::format("{:.9f}", instance.cost)},
          {"time_cost", ns},
          {"20steps_cost", ns},
          {"max_step_time", ns}};
}

void answer_scenario(const Words& words, const Map& map, void* data) {
  const Scenario scenario = experiments::load_scenario(words[2], map, words[1], terminal());
  constexpr std::string_view kLineEnd = "\n";  // as the competition's own program has it
  std::string table = csv_header(result_row(words, {}, {}, {}), kLineEnd);
  Turns path;
  for (const Instance& row : scenario.instances) {
    const auto started = std::chrono::steady_clock::now();
    GetPath(data, location(row.start), location(row.goal), path);
    const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - started;
    table += csv_line(result_row(words, row, path, time), kLineEnd);
    if (words[0] != "-check") continue;
    print(fmt::format("{} {} {} {} {} {}", row.start.x, row.start.y, row.goal.x, row.goal.y,
                      validity(map, path), path.size()));
    for (const GPPC::xyLoc turn : path) print(fmt::format(" {} {}", turn.x, turn.y));
    print(fmt::format(" {:.5f}\n", length_of(path)));
  }
  write_file("result.csv", table);
}

ExitCode compete(const Words& words) {
  const std::string mode = words.empty() ? "" : words[0];
  if (mode == "--help" || mode == "-h") {
    print(kUsage);
    return ExitCode::done;
  }
  const bool builds = mode == "-pre" || mode == "-full";
  const bool answers = mode == "-run" || mode == "-check" || mode == "-full";
  if ((!builds && !answers) || words.size() < (answers ? 3 : 2) || words.size() > 3) {
    print_aside(kUsage);
    return ExitCode::usage;
  }
  const Map map = read_map(words[1]);
  if (std::max(map.width(), map.height()) > std::numeric_limits<std::int16_t>::max()) {
    throw InputError({words[1]}, "the competition's coordinates end at 32767");
  }
  std::vector<bool> bits(map.cell_count());
  for (const Cell cell : map.passable_cells()) bits[map.index(cell)] = true;
  const std::string index =
      "index_data/" + GetName() + "-" + std::filesystem::path(words[1]).stem().string();
  if (builds) PreprocessMap(bits, map.width(), map.height(), index);
  if (answers)
    answer_scenario(words, map, PrepareForSearch(bits, map.width(), map.height(), index));
  return ExitCode::done;
}

}  // namespace
}  // namespace chase::cli

int main(int argc, char** argv) {
  return chase::cli::run_guarded([&] { return chase::cli::compete({argv + 1, argv + argc}); });
}
