#include "cpd/build/build.h"
#include "cpd/database/tables_access.h"
#include "scenarios/cli/database_output.h"
#include "scenarios/files/file_kind.h"
#include "scenarios/files/output_files.h"

namespace chase::cli {
namespace {

template <class Paths>
void drop_index(Paths& paths) {
  Tables tables = tables_of(paths);
  tables.distances.reset();
  paths = database_of<Paths>(std::move(tables));
}

struct ConvertCommand final : DatabaseCommand {
  Syntax syntax() override {
    form.reset();
    return {options::file("FILE.cpd", input, ""),
            "Writes a database in the compact or the mapped form. It may replace its own input.",
            "chase build maps/rooms.map -o rooms.cpd\n"
            "chase convert rooms.cpd -o rooms-mapped.cpd --form mapped",
            output_table() +
                options::Table{options::flag("waypoints", wants_waypoints,
                                             "add the corners' rows, which make paths faster")}};
  }

  ExitCode run(const options::Table& given) override {
    const auto claims = experiments::claim_outputs(given, {});
    expect_kind(input, experiments::FileKind::database);
    AnyDatabase database = read_any_database(input);
    if (wants_waypoints) add_waypoints(database);
    // An index that was converted from version 1 is larger than a new one.
    if (distances) std::visit([](auto& paths) { drop_index(paths); }, database);
    deliver(std::move(database));
    return ExitCode::done;
  }

  void add_waypoints(AnyDatabase& database) const {
    if (auto* const paths = std::get_if<Database>(&database)) {
      *paths = with_waypoints(*paths, threads.value_or(0), terminal().progress_of("corners"));
      if (tables_of(*paths).corner_rows) return;
    }
    throw options::OptionError("waypoints",
                               "only a map without terrain costs, and with few corners for its "
                               "size, has rows for its corners");
  }

  std::filesystem::path input;
  bool wants_waypoints = false;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<ConvertCommand>(); }

}  // namespace chase::cli
