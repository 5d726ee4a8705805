#include "mts/files/event_file.h"

#include <algorithm>
#include <set>
#include <utility>

#include "cpd/search/search_grid.h"
#include "mts/files/records.h"

namespace chase::mts {
namespace {

Event::Action read_action(std::string_view field, const LineReader& lines) {
  static const std::vector<std::string> names{"close", "open", "cost"};
  const auto found = std::ranges::find(names, field);
  if (found == names.end()) lines.fail(unknown_name("action", field, names));
  return static_cast<Event::Action>(found - names.begin());
}

std::uint8_t read_cost(std::string_view field, const LineReader& lines) {
  const auto cost = lines.number<double>(field, "the cost");
  if (cost < 1 || cost > CellState::kMostCost || cost != std::floor(cost)) {
    lines.fail(concat("the cost must be a whole number from 1 to ", int{CellState::kMostCost},
                      ", not ", quote(field)));
  }
  return static_cast<std::uint8_t>(cost);
}

Event read_event(std::span<const std::string_view> fields, const LineReader& lines,
                 const Map& map) {
  Event event;
  if (fields.size() > 1) event.action = read_action(fields[1], lines);
  if (fields.size() != (event.action == Event::Action::cost ? 5 : 4)) {
    lines.fail(concat("expected 'ROUND close X,Y', 'ROUND open X,Y' or 'ROUND cost X,Y COST', ",
                      "but found ", counted(fields.size(), "field")));
  }
  event.round = lines.number<std::uint64_t>(fields[0], "the round");
  event.cell = {lines.number<std::int32_t>(fields[2], "X"),
                lines.number<std::int32_t>(fields[3], "Y")};
  if (!map.contains(event.cell)) {
    lines.fail(concat(event.cell, " is outside the ", map.width(), " x ", map.height(), " map"));
  }
  if (event.action == Event::Action::cost) event.cost = read_cost(fields[4], lines);
  return event;
}

std::vector<Event> events_in(Input input, const Map& map) {
  std::vector<Event> events;
  std::set<Cell> opened;
  read_records(std::move(input), "an event file", [&](auto fields, const LineReader& lines) {
    const Event event = events.emplace_back(read_event(fields, lines, map));
    if (event.action == Event::Action::open) opened.insert(event.cell);
    if (!map.passable(event.cell) && !opened.contains(event.cell)) {
      lines.fail(concat(event.cell, " is a wall of the map, and no earlier line opens it"));
    }
  });
  std::ranges::stable_sort(events, {}, &Event::round);
  return events;
}

}  // namespace

std::vector<Event> read_events(const std::filesystem::path& path, const Map& map) {
  return events_in(Input::open(path), map);
}

std::vector<Event> parse_events(std::string name, std::string bytes, const Map& map) {
  return events_in({std::move(name), std::move(bytes)}, map);
}

}  // namespace chase::mts
