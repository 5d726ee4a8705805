#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cpd/build/shards.h"
#include "cpd/harness/limit.h"
#include "scenarios/cli/command_line.h"

// Options of the long jobs: builds, sweeps and downloads.
namespace chase::cli {

/// --shard I/N, if it is given.
std::optional<Shard> shard_argument(const CommandLine& line);

Option alone_option();

/// Joins the ranks that a launcher has started with the same --output, unless the line has --shard
/// or --alone.
void join_ranks(const CommandLine& line);

/// A time such as 300s, or none.
Limit duration_argument(const CommandLine& line, const std::string& option);

Option cache_option();
std::filesystem::path cache_argument(const CommandLine& line);

}  // namespace chase::cli
