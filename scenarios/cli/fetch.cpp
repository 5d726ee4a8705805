#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cpd/support/atomic_file.h"
#include "scenarios/cli/commands.h"
#include "scenarios/files/cache_folder.h"
#include "scenarios/sources/map_sets.h"

namespace chase::cli {
namespace {

namespace fs = std::filesystem;

std::size_t count_files(const fs::path& folder, const char* extension) {
  std::error_code absent;
  return std::ranges::count_if(fs::directory_iterator(folder, absent), [&](const auto& file) {
    return file.path().extension() == extension;
  });
}

struct FetchCommand final : Command {
  Syntax syntax() override {
    using namespace options;
    std::string description =
        "Downloads sets of Sturtevant's benchmark maps, with their scenarios, into the cache, "
        "where\n"
        "'chase sweep' finds them. Several are game data, given for research use. The sets:\n";
    std::vector<Suggestion> sets;
    for (const sources::MapSet& set : sources::map_sets()) {
      description += fmt::format("\n  {:<12}{}", set.name, set.summary);
      sets.push_back({std::string(set.name), std::string(set.summary)});
    }
    return {
        text("SET...", names, "", "", sources::find_map_set).suggesting([sets] { return sets; }),
        description,
        "chase fetch dao rooms",
        {text("base-url", base_url, "URL", "the site, or a mirror of it"),
         flag("again", again, "download a set that the cache has already"), cache_option(cache),
         json_option()}};
  }

  // Whether it downloaded the set, which another fetch may have done while this one waited.
  bool fetch_alone(const sources::MapSet& set, const fs::path& folder) const {
    const auto wanted = [&] { return again || count_files(folder, ".map") == 0; };
    if (!wanted()) return false;
    const fs::path all_sets = folder.parent_path();
    experiments::make_folder(all_sets);
    const auto lock = Descriptor::of_folder(all_sets);
    lock.lock([&](bool first) {
      if (first) warn("waiting for another fetch into " + all_sets.string());
    });
    if (!wanted()) return false;
    check_writable(fs::is_directory(folder) ? folder / concat(set.name, ".map") : folder);
    for (const fs::directory_entry& entry : fs::directory_iterator(all_sets)) {
      std::error_code ignored;
      if (AtomicFile::is_temporary(entry)) fs::remove_all(entry, ignored);  // of a killed fetch
    }
    sources::fetch_map_set(set, base_url, folder,
                           terminal().progress_of(concat("fetching ", set.name)));
    return true;
  }

  ExitCode run(const options::Table& /*given*/) override {
    Json fetched = Json::array();
    for (const std::string& name : names) {
      const sources::MapSet& set = sources::find_map_set(name);
      const fs::path folder = experiments::cache_folder(cache) / "maps" / set.name;
      const bool downloaded = fetch_alone(set, folder);
      const std::size_t maps = count_files(folder, ".map");
      const std::size_t scenarios = count_files(folder, ".scen");
      fetched.push_back({{"name", set.name},
                         {"folder", folder.string()},
                         {"maps", maps},
                         {"scenarios", scenarios},
                         {"downloaded", downloaded}});
      if (json) continue;
      print(concat(folder.string(), ": ", counted(maps, "map"), " and ",
                   counted(scenarios, "scenario"), downloaded ? "\n" : ", fetched before\n"));
    }
    if (json) print_json({{"sets", fetched}});
    return ExitCode::done;
  }

  Words names;
  std::string base_url = "https://movingai.com/benchmarks";
  bool again = false;
  fs::path cache;
};

}  // namespace

std::unique_ptr<Command> fetch_command() { return std::make_unique<FetchCommand>(); }

}  // namespace chase::cli
