#include "scenarios/cli/commands.h"
#include "scenarios/cli/database_output.h"
#include "scenarios/experiments/file_kind.h"

namespace chase::cli {

ExitCode convert_command(const Words& words) {
  const auto line = CommandLine::parse(
      {"convert",
       {"FILE.cpd"},
       "Writes a database in the compact or the mapped form. It may replace its own input.",
       "chase build maps/rooms.map -o rooms.cpd\n"
       "chase convert rooms.cpd -o rooms-mapped.cpd --form mapped",
       DatabaseOutput::with_options({}, "")},
      words);
  if (!line) return ExitCode::done;
  const DatabaseOutput output(*line, {});
  expect_kind(line->operand(0), experiments::FileKind::database);
  output.deliver(read_any_database(line->operand(0)));
  return ExitCode::done;
}

}  // namespace chase::cli
