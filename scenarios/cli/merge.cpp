#include "cpd/build/shards.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/database_output.h"
#include "scenarios/experiments/file_kind.h"

namespace chase::cli {

ExitCode merge_command(const Words& words) {
  const auto line = CommandLine::parse(
      {"merge",
       {"SHARD..."},
       "Joins the shards of 'chase build --shard' into the file that one build would have written.",
       "for i in 1 2 3; do chase build maps/rooms.map --shard $i/3 -o rooms.$i; done\n"
       "chase merge rooms.1 rooms.2 rooms.3 -o rooms.cpd",
       DatabaseOutput::with_options({})},
      words);
  if (!line) return ExitCode::done;
  const DatabaseOutput output(*line, line->operands());
  for (const std::string& shard : line->operands()) {
    expect_kind(shard, experiments::FileKind::database);
  }
  output.deliver(merge_shards({line->operands().begin(), line->operands().end()}));
  return ExitCode::done;
}

}  // namespace chase::cli
