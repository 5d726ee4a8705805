#include <nlohmann/json.hpp>

#include "cpd/build/shards.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/database_output.h"
#include "scenarios/cli/inputs.h"
#include "scenarios/cli/job_arguments.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/progress_bar.h"
#include "scenarios/cli/signals.h"
#include "scenarios/sweep/cluster.h"
#include "scenarios/sweep/sha256.h"

namespace chase::cli {
namespace {

Syntax syntax() {
  return {"build",
          {"MAP"},
          "Builds the compressed path database of a movingai map or a DIMACS graph. A long build\n"
          "saves its rows in the folder FILE.checkpoint, and the same command resumes from there.\n"
          "Under mpirun the ranks share the work.",
          "chase build maps/rooms.map -o rooms.cpd --moves 8",
          with_source_options(DatabaseOutput::with_options(
              {{"method", "sweep|plain", "plain is the slow, textbook builder", "sweep"},
               {"shard", "I/N", "build share I of N, counting from 1, for 'chase merge'"},
               {"checkpoint-every", "TIME", "how often to save, or none", "30s"},
               alone_option()}))};
}

BuildOptions build_options(const CommandLine& line) {
  BuildOptions options{
      .moves = moves_argument(line),
      .method = line.choice<BuildMethod>(
          "method", {{"sweep", BuildMethod::sweep}, {"plain", BuildMethod::plain}}),
      .threads = threads_argument(line),
      .distance_index = line.has("distances")};
  const Limit every = duration_argument(line, "checkpoint-every");
  const std::string& output = line.text("output");
  std::error_code unusable;  // which the check of the output says
  if (every.unit != Limit::Unit::none && !std::filesystem::is_other(output, unusable)) {
    options.checkpoint = output + ".checkpoint";
    options.checkpoint_interval = std::chrono::nanoseconds(every.amount);
  }
  return options;
}

// Runs `build` with a progress bar. What the builder refuses is the fault of the file.
template <class Build>
auto build_from(const std::string& path, BuildOptions options, Build build) {
  ProgressBar bar("building");
  options.progress = bar.callback();
  if (!options.checkpoint.empty()) set_last_words("; the same command resumes from the last save");
  try {
    return build(options);
  } catch (const std::invalid_argument& error) {
    throw InputError({path}, error.what());
  }
}

template <class Source>
ShardSummary write_shard(const Source& source, const std::string& input, Shard shard,
                         const std::string& path, const BuildOptions& options) {
  return build_from(input, options,
                    [&](const BuildOptions& how) { return build_shard(source, shard, path, how); });
}

void build_here(const CommandLine& line, std::optional<Shard> shard) {
  const std::string& input = line.operand(0);
  const DatabaseOutput output(line, {input, line.text_or_empty("co")});
  const BuildOptions options = build_options(line);
  const auto build_and_write = [&](const auto& source) {
    if (!shard) {
      return output.deliver(build_from(
          input, options, [&](const BuildOptions& how) { return build_database(source, how); }));
    }
    const ShardSummary summary = write_shard(source, input, *shard, output.path(), options);
    print_fields({{"nodes", summary.nodes},
                  {"runs", summary.runs},
                  {"file_bytes", summary.file_bytes},
                  {"shard", line.text("shard")},
                  {"seconds", output.seconds()}},
                 line.has("json"));
  };
  std::visit(build_and_write, read_source(line, Input::open(input)));
  remove_checkpoint(options.checkpoint);
}

// Only a regular file can be read twice. The merge finds whatever this misses.
void check_same_source(const CommandLine& line) {
  const std::string& input = line.operand(0);
  std::string source;
  sweep::together([&] {
    std::error_code unusable;
    if (std::filesystem::is_regular_file(input, unusable)) source = sweep::sha256(read_file(input));
    source += concat(static_cast<int>(moves_argument(line)));
  });
  const bool same = sweep::all_ranks_agree(source);
  sweep::together([&] {
    if (same) return;
    throw std::invalid_argument(concat("the ranks would build different databases into ",
                                       line.text("output"), "; give each its own --output"));
  });
}

// Each rank writes a shard beside the output, and the first joins them.
void build_on_ranks(const CommandLine& line, Shard rank) {
  const std::string& input = line.operand(0);
  std::vector<std::filesystem::path> shards;
  for (std::uint32_t number = 1; number <= rank.count; ++number) {
    shards.emplace_back(concat(line.text("output"), '.', number, "of", rank.count));
  }
  const std::string own_shard = shards[rank.number - 1];
  BuildOptions options = build_options(line);
  if (!options.checkpoint.empty()) options.checkpoint = own_shard + ".checkpoint";
  std::optional<DatabaseOutput> output;
  sweep::together([&] {
    if (rank.number == 1) output.emplace(line, std::vector{input, line.text_or_empty("co")});
    check_writable(own_shard);
  });
  check_same_source(line);
  std::error_code absent;
  try {
    sweep::together([&] {
      std::visit([&](const auto& source) { write_shard(source, input, rank, own_shard, options); },
                 read_source(line, Input::open(input)));
    });
    sweep::together([&] {
      if (rank.number == 1) output->deliver(merge_shards(shards));
    });
  } catch (...) {
    std::filesystem::remove(own_shard, absent);  // the checkpoint has what a second try can use
    throw;
  }
  std::filesystem::remove(own_shard, absent);
  remove_checkpoint(options.checkpoint);
}

}  // namespace

ExitCode build_command(const Words& words) {
  const auto line = CommandLine::parse(syntax(), words);
  if (!line) return ExitCode::done;
  line->exclusive("form", "shard");
  line->exclusive("distances", "shard");
  const std::optional<Shard> shard = shard_argument(*line);
  join_ranks(*line);
  if (const Shard rank = sweep::own_rank(); rank.count > 1) {
    build_on_ranks(*line, rank);
  } else {
    build_here(*line, shard);
  }
  return ExitCode::done;
}

}  // namespace chase::cli
