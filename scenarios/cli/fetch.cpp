#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cpd/support/atomic_file.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/job_arguments.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/progress_bar.h"
#include "scenarios/experiments/cache_folder.h"
#include "scenarios/sources/map_sets.h"

namespace chase::cli {
namespace {

namespace fs = std::filesystem;

Syntax fetch_syntax() {
  std::string description =
      "Downloads sets of Sturtevant's benchmark maps, with their scenarios, into the cache, where\n"
      "'chase sweep' finds them. Several are game data, given for research use. The sets:\n";
  Completions sets;
  for (const sources::MapSet& set : sources::map_sets()) {
    description += fmt::format("\n  {:<12}{}", set.name, set.summary);
    sets.items.push_back({std::string(set.name), std::string(set.summary)});
  }
  return {"fetch",
          {"SET..."},
          description,
          "chase fetch dao rooms",
          {{"base-url", "URL", "the site, or a mirror of it", "https://movingai.com/benchmarks"},
           {"again", "", "download a set that the cache has already"},
           cache_option(),
           json_option()},
          [sets](std::string_view /*typed*/) { return sets; }};
}

std::size_t count_files(const fs::path& folder, const char* extension) {
  std::error_code absent;
  return std::ranges::count_if(fs::directory_iterator(folder, absent), [&](const auto& file) {
    return file.path().extension() == extension;
  });
}

// Whether it downloaded the set, which another fetch may have done while this one waited.
bool fetch_alone(const CommandLine& line, const sources::MapSet& set, const fs::path& folder) {
  const auto wanted = [&] { return line.has("again") || count_files(folder, ".map") == 0; };
  if (!wanted()) return false;
  const fs::path all_sets = folder.parent_path();
  experiments::make_folder(all_sets);
  const auto lock = Descriptor::of_folder(all_sets);
  lock.lock([&] { warn(concat("waiting for another fetch into ", all_sets.string())); });
  if (!wanted()) return false;
  check_writable(fs::is_directory(folder) ? folder / concat(set.name, ".map") : folder);
  for (const fs::directory_entry& entry : fs::directory_iterator(all_sets)) {
    std::error_code ignored;
    if (AtomicFile::is_temporary(entry)) fs::remove_all(entry, ignored);  // of a killed fetch
  }
  ProgressBar bar(concat("fetching ", set.name));
  sources::fetch_map_set(set, line.text("base-url"), folder, bar.callback());
  return true;
}

}  // namespace

ExitCode fetch_command(const Words& words) {
  const auto line = CommandLine::parse(fetch_syntax(), words);
  if (!line) return ExitCode::done;
  std::vector<sources::MapSet> sets;
  for (const std::string& name : line->operands()) sets.push_back(sources::find_map_set(name));

  Json fetched = Json::array();
  for (const sources::MapSet& set : sets) {
    const fs::path folder = cache_argument(*line) / "maps" / set.name;
    const bool downloaded = fetch_alone(*line, set, folder);
    const std::size_t maps = count_files(folder, ".map");
    const std::size_t scenarios = count_files(folder, ".scen");
    fetched.push_back({{"name", set.name},
                       {"folder", folder.string()},
                       {"maps", maps},
                       {"scenarios", scenarios},
                       {"downloaded", downloaded}});
    if (line->has("json")) continue;
    print(concat(folder.string(), ": ", counted(maps, "map"), " and ",
                 counted(scenarios, "scenario"), downloaded ? "\n" : ", fetched before\n"));
  }
  if (line->has("json")) print_json({{"sets", fetched}});
  return ExitCode::done;
}

}  // namespace chase::cli
