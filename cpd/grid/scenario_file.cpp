#include "cpd/grid/scenario_file.h"

#include <algorithm>
#include <iomanip>
#include <span>
#include <utility>

#include "cpd/grid/grid_input.h"
#include "cpd/support/line_reader.h"
#include "cpd/support/message.h"
#include "cpd/support/platform.h"

namespace chase {
namespace {

using Fields = std::span<const std::string_view>;

constexpr FileFormat kScenarioFormat{"a movingai scenario", kGiB};
constexpr std::size_t kInstanceFields = 5;  // start, goal and cost
constexpr std::size_t kOldFields = 2 + kInstanceFields;
constexpr std::size_t kFields = kOldFields + 2;

double cost_margin(std::string_view field, double cost) {
  const std::size_t point = field.find('.');
  const bool two_decimals = point != std::string_view::npos && field.size() - point == 3;
  // The published files round to two decimals, to six significant digits or to eight decimals.
  return two_decimals ? 0.0051 : std::max(1e-6, 5.1e-6 * cost);
}

Instance parse_instance(const LineReader& reader, Fields fields, std::size_t index) {
  Instance instance{.index = index, .line = reader.line()};
  instance.start = {reader.number<std::int32_t>(fields[0], "the start's x"),
                    reader.number<std::int32_t>(fields[1], "the start's y")};
  instance.goal = {reader.number<std::int32_t>(fields[2], "the goal's x"),
                   reader.number<std::int32_t>(fields[3], "the goal's y")};
  instance.cost = reader.number<double>(fields[4], "the cost");
  if (instance.cost < 0) reader.fail("the cost is negative: " + quote(fields[4]));
  instance.cost_margin = cost_margin(fields[4], instance.cost);
  return instance;
}

void parse_size(const LineReader& reader, Fields fields, Scenario& scenario) {
  const auto width = reader.number<std::int32_t>(fields[0], "the map's width");
  const auto height = reader.number<std::int32_t>(fields[1], "the map's height");
  if (width < 1 || height < 1) reader.fail(concat("a map cannot be ", width, " x ", height));
  if (scenario.instances.empty()) {
    scenario.width = width;
    scenario.height = height;
  } else if (width != scenario.width || height != scenario.height) {
    reader.fail(concat("this row is for a ", width, " x ", height, " map, but the first is for ",
                       scenario.width, " x ", scenario.height));
  }
}

// The map's path may hold spaces, so the fields after it are counted from the end of the line.
void parse_row(const LineReader& reader, std::string_view line, bool sized, Scenario& scenario) {
  const auto all = words(line);
  const Fields fields = all;
  const std::size_t expected = sized ? kFields : kOldFields;
  if (fields.size() < expected || !parse_number<std::uint64_t>(fields[0])) {
    reader.fail(concat("expected a scenario's row of ", expected, " fields (bucket, map, ",
                       sized ? "width, height, " : "",
                       "start x, start y, goal x, goal y, cost), but found ", quote(line)));
  }
  const Fields numbers = fields.last(expected - 2);
  const std::string_view map_name = trim({fields[1].data(), numbers[0].data()});
  if (scenario.instances.empty()) scenario.map_name = map_name;
  // A spare number would otherwise join the path, and shift every field without a word.
  const Fields path = fields.subspan(1, fields.size() - expected + 1);
  if (path.size() > 1 && parse_number<double>(path.back())) {
    reader.fail(concat("this row has ", fields.size(), " fields, not ", expected));
  }
  if (sized) parse_size(reader, numbers, scenario);
  scenario.instances.push_back(
      parse_instance(reader, numbers.last(kInstanceFields), scenario.instances.size()));
}

bool is_version_line(const LineReader& reader, std::string_view line) {
  const auto fields = words(line);
  if (lower_case(fields[0]) != "version") return false;
  if (line.find('=') != line.npos) reader.fail("expected a movingai scenario, but this is TOML");
  if (fields.size() != 2 || parse_number<double>(fields[1]) != 1.0) {
    reader.fail("expected 'version 1', but found " + quote(line));
  }
  return true;
}

bool has_size_fields(std::string_view line) {
  const auto fields = words(line);
  return fields.size() >= kFields && parse_number<int>(fields[fields.size() - kOldFields]);
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

void check_inside(const std::string& file, const Instance& instance, const Map& map) {
  for (const auto& [role, cell] : {std::pair{"start", instance.start}, {"goal", instance.goal}}) {
    if (map.contains(cell)) continue;
    throw InputError(
        {file, instance.line},
        concat("the ", role, ' ', cell, " is outside the ", map.width(), " x ", map.height(),
               " map", map.contains({cell.y, cell.x}) ? "; x and y look swapped" : ""));
  }
}

void drop_blocked_rows(const std::string& file, const Map& map, Scenario& scenario) {
  const auto blocked = [&](const Instance& instance) {
    return !map.passable(instance.start) || !map.passable(instance.goal);
  };
  const auto first = std::ranges::find_if(scenario.instances, blocked);
  if (first == scenario.instances.end()) return;
  const Location where{file, first->line};
  const std::size_t dropped = std::erase_if(scenario.instances, blocked);
  if (scenario.instances.empty()) {
    throw InputError(where, "every row starts or ends on a blocked cell; is this the right map?");
  }
  scenario.warnings.push_back(
      at(where, concat("skipped ", counted(dropped, "row"),
                       " with a start or goal on a blocked cell; the first is line ", where.line)));
}

}  // namespace

Scenario parse_scenario(std::string name, std::string bytes) {
  return parse_scenario(Input(std::move(name), std::move(bytes)));
}

Scenario parse_scenario(Input input) {
  LineReader reader(std::move(input), kScenarioFormat);
  auto line = reader.next();
  const bool versioned = line && is_version_line(reader, *line);
  if (versioned) line = reader.next();
  if (!line) reader.fail("the scenario has no rows");
  const bool sized = versioned || has_size_fields(*line);
  Scenario scenario;
  for (; line; line = reader.next()) parse_row(reader, *line, sized, scenario);
  return scenario;
}

Scenario read_scenario(const std::filesystem::path& path, const Map& map,
                       const std::string& map_name) {
  const std::string file = platform::text_of(path);
  Scenario scenario = parse_scenario(Input::open(path));
  const Location first_row{file, scenario.instances.front().line};
  if (scenario.width != 0 && (scenario.width != map.width() || scenario.height != map.height())) {
    throw InputError(first_row,
                     concat("this scenario was made for a ", scenario.width, " x ", scenario.height,
                            " map, but the map is ", map.width(), " x ", map.height()));
  }
  if (!map_name.empty() &&
      lower_case(file_name(scenario.map_name)) != lower_case(file_name(map_name))) {
    scenario.warnings.push_back(
        at(first_row, concat("this scenario names the map ", quote(file_name(scenario.map_name)),
                             ", but is used with ", quote(file_name(map_name)))));
  }
  for (const Instance& instance : scenario.instances) check_inside(file, instance, map);
  drop_blocked_rows(file, map, scenario);
  return scenario;
}

std::string format_scenario(const Scenario& scenario) {
  constexpr double kBucketWidth = 4;
  std::string map_name = scenario.map_name;
  std::ranges::replace_if(
      map_name, [](unsigned char letter) { return letter < ' '; }, '_');
  std::string text = "version 1\n";
  for (const Instance& row : scenario.instances) {
    text += concat(static_cast<std::uint64_t>(row.cost / kBucketWidth), '\t', map_name, '\t',
                   scenario.width, '\t', scenario.height, '\t', row.start.x, '\t', row.start.y,
                   '\t', row.goal.x, '\t', row.goal.y, '\t', std::fixed, std::setprecision(8),
                   row.cost, '\n');
  }
  return text;
}

}  // namespace chase
