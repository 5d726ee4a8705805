#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "cpd/grid/map.h"

namespace chase::mts {

/// Something that happens to a cell, before the hunters move in a round. `open` also opens a wall.
struct Event {
  enum class Action : std::uint8_t { close, open, cost };

  std::uint64_t round = 0;
  Action action = Action::close;
  Cell cell{};
  std::uint8_t cost = 1;  ///< For Action::cost: from 1 to CellState::kMostCost.
};

/// The events of a file, by round; docs/formats.md has the format. Throws InputError, also
/// for an event on a wall that no line so far has opened.
std::vector<Event> read_events(const std::filesystem::path& path, const Map& map);

/// The same for a file's bytes; `name` stands in the errors.
std::vector<Event> parse_events(std::string name, std::string bytes, const Map& map);

}  // namespace chase::mts
