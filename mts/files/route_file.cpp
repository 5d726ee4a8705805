#include "mts/files/route_file.h"

#include <algorithm>
#include <utility>

#include "mts/files/records.h"

namespace chase::mts {
namespace {

Move read_move(std::string_view field, const LineReader& lines) {
  // Each list is in the order of the moves' values.
  static const std::vector<std::string> letters{"n", "e", "s", "w", "ne", "se", "sw", "nw", "stay"};
  static const std::vector<std::string> names{
      "north", "east", "south", "west", "north-east", "south-east", "south-west", "north-west"};
  for (const auto* spellings : {&letters, &names}) {
    const auto found = std::ranges::find(*spellings, field);
    if (found != spellings->end()) return static_cast<Move>(found - spellings->begin());
  }
  lines.fail(unknown_name("move", field, letters));
}

}  // namespace

std::vector<RouteStep> parse_route(Input input) {
  std::vector<RouteStep> steps;
  read_records(std::move(input), "a file of moves", [&](auto fields, const LineReader& lines) {
    for (const std::string_view field : fields) {
      steps.push_back({read_move(field, lines), static_cast<std::uint32_t>(lines.line())});
    }
  });
  return steps;
}

}  // namespace chase::mts
