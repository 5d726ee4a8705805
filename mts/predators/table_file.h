#pragma once

#include <filesystem>
#include <string>

#include "mts/predators/strategy_table.h"

// A StrategyTable as text; docs/formats.md has the format.
namespace chase::mts::predators {

std::string format_table(const StrategyTable& table);

/// Both throw InputError, with the line and the cause.
StrategyTable parse_table(std::string name, std::string bytes);
StrategyTable read_table(const std::filesystem::path& path);

}  // namespace chase::mts::predators
