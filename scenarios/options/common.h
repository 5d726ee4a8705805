#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cpd/build/shards.h"
#include "scenarios/options/kinds.h"

// The options that several commands have.
namespace chase::options {

/// --moves and --passable.
Table map_options(std::optional<Moves>& moves, std::string& passable);

Option terrain_option(std::vector<std::string>& field);

/// What the items of --terrain say. Throws OptionError.
std::map<char, double> terrain_costs(const std::vector<std::string>& items);

Option threads_option(std::optional<unsigned>& field, const std::string& fallback = "one a core");
Option cache_option(std::filesystem::path& field);
Option shard_option(std::optional<Shard>& field, std::string help);
Option alone_option(bool& field);

/// A file that the call writes.
Option output(std::string name, std::filesystem::path& field, std::string help);

/// --output or -o, which is a file or a folder.
Option output_option(std::filesystem::path& field, std::string help,
                     Option::Kind kind = Option::Kind::output);

}  // namespace chase::options
