#include "scenarios/cli/database_output.h"

#include <nlohmann/json.hpp>

#include "cpd/database/database_writer.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"

namespace chase::cli {

std::vector<Option> DatabaseOutput::with_options(std::vector<Option> options,
                                                 const std::string& form) {
  options.insert(options.begin(), required_output("FILE", "the database to write"));
  options.insert(options.end(),
                 {{"form",
                   "compact|mapped",
                   "compact is small; mapped opens at once, and is shared between processes",
                   form,
                   {},
                   form.empty()},
                  {"distances", "", "add an index that gives distances without a walk"},
                  threads_option(),
                  json_option()});
  return options;
}

DatabaseOutput::DatabaseOutput(const CommandLine& line, const std::vector<std::string>& inputs)
    : line_(line),
      path_(line.text("output")),
      form_(line.choice<FileForm>("form",
                                  {{"compact", FileForm::compact}, {"mapped", FileForm::mapped}})),
      threads_(threads_argument(line)),
      claim_(check_output(line, "output", inputs)) {}

double DatabaseOutput::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
}

void DatabaseOutput::deliver(AnyDatabase database) const {
  std::visit(
      [&](auto& paths) {
        std::string refusal;
        try {
          if (line_.has("distances")) paths = with_distance_index(paths, threads_);
        } catch (const std::invalid_argument& error) {
          // The rows may have taken hours, so they are written all the same.
          refusal = error.what();
        }
        const std::uint64_t file_bytes =
            write_database(paths, path_, {.form = form_, .threads = threads_});
        if (!refusal.empty())
          CommandLine::reject("distances", concat(refusal, "; wrote ", path_, " without one"));
        print_fields({{"nodes", paths.node_count()},
                      {"runs", paths.run_count()},
                      {"file_bytes", file_bytes},
                      {"memory_bytes", paths.memory_bytes()},
                      {"distance_index_bytes", paths.distance_index_bytes()},
                      {"seconds", seconds()}},
                     line_.has("json"));
      },
      database);
}

}  // namespace chase::cli
