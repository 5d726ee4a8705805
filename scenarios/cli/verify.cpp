#include "cpd/build/verify.h"

#include <nlohmann/json.hpp>

#include "cpd/database/database_file.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/progress_bar.h"
#include "scenarios/experiments/file_kind.h"

namespace chase::cli {
namespace {

Verdict check_scenario(const CommandLine& line, const AnyDatabase& database) {
  if (!line.has("scen")) return {};
  const auto* const paths = std::get_if<Database>(&database);
  if (paths == nullptr)
    CommandLine::reject("scen", "it is for the database of a map, not of a graph");
  return verify_costs(*paths, load_scenario(line.text("scen"), paths->map(), ""));
}

Verdict check_rows(VerifyOptions options, const AnyDatabase& database) {
  ProgressBar bar("verifying");
  options.progress = bar.callback();
  return std::visit([&](const auto& paths) { return verify_rows(paths, options); }, database);
}

}  // namespace

ExitCode verify_command(const Words& words) {
  const auto line = CommandLine::parse(
      {"verify",
       {"FILE.cpd"},
       "Checks a database's checksums, and its first moves against plain searches. Exits with 1,\n"
       "and names the first wrong pair, if there is one.",
       "chase build maps/rooms.map -o rooms.cpd --moves 8\n"
       "chase verify rooms.cpd --scen maps/rooms.map.scen",
       {{"rows", "N|all", "how many sources to check against every target", "100"},
        {"scen", "FILE", "also compare with this scenario's costs, which are for 8 moves"},
        {"seed", "S", "chooses the rows", "1"},
        threads_option(),
        json_option()}},
      words);
  if (!line) return ExitCode::done;
  VerifyOptions options{.seed = line->count("seed"), .threads = threads_argument(*line)};
  if (line->text("rows") != "all") options.rows = line->count("rows");
  expect_kind(line->operand(0), experiments::FileKind::database);
  const AnyDatabase database = read_any_database(line->operand(0));
  const Verdict costs = check_scenario(*line, database);
  const Verdict rows = costs.fault ? Verdict() : check_rows(options, database);
  const auto& fault = costs.fault ? costs.fault : rows.fault;
  if (line->has("json")) {
    print_json({{"correct", !fault},
                {"rows", rows.checked},
                {"instances", costs.checked},
                {"first_wrong", fault ? Json(*fault) : Json()}});
  } else if (fault) {
    print("wrong " + *fault + "\n");
  } else {
    print(concat("correct: all checksums, ", counted(rows.checked, "row"),
                 line->has("scen") ? " and " + counted(costs.checked, "published cost") : "",
                 "\n"));
  }
  return fault ? ExitCode::check_failed : ExitCode::done;
}

}  // namespace chase::cli
