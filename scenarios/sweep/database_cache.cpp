#include "scenarios/sweep/database_cache.h"

#include <chrono>
#include <ctime>

#include "cpd/database/database_writer.h"
#include "cpd/database/tables_file.h"
#include "cpd/grid/map_file.h"
#include "cpd/harness/setting.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/descriptor.h"
#include "cpd/support/mapped_file.h"
#include "scenarios/files/cache_folder.h"
#include "scenarios/sweep/sha256.h"

namespace chase::sweep {
namespace {

// `stem` is a path without its extension.
CachedDatabase open_entry(const std::string& stem, const Map& map, Moves moves) {
  const Setting cost = Setting::read(stem + ".toml");
  const SharedArray<char> bytes = map_file(stem + ".cpd");
  const Container file(stem + ".cpd", bytes);
  file.check_all_checksums();
  const AnyDatabase any = as_database(read_tables(file));
  const Database* const database = std::get_if<Database>(&any);
  file.require(database != nullptr && database->map() == map && database->moves() == moves,
               "it is of another map");
  return {*database, bytes, cost.at("seconds").number(), cost.at("cpu_seconds").number()};
}

void build_entry(const std::string& stem, const std::function<Database()>& build) {
  const auto started = std::chrono::steady_clock::now();
  const std::clock_t cpu_started = std::clock();
  const Database database = build();
  const double cpu_seconds = static_cast<double>(std::clock() - cpu_started) / CLOCKS_PER_SEC;
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - started;
  write_file(stem + ".toml",
             concat("seconds = ", seconds.count(), "\ncpu_seconds = ", cpu_seconds, "\n"));
  write_database(database, stem + ".cpd", {.form = FileForm::mapped});
}

struct CacheRequest {
  std::string subject;
  const Map& map;
  Moves moves;
  std::string_view suffix;
  std::function<Database(const Progress&)> build;
};

std::string digest_of(const Map& map) {
  std::string text = format_map(map);
  for (std::size_t i = 0; map.has_terrain() && i < map.cell_count(); ++i) {
    text += std::to_string(map.cost_percent(map.cell_at(i))) + ' ';
  }
  return sha256(text).substr(0, 32);
}

CachedDatabase open_or_build(const DatabaseCache& cache, const CacheRequest& request) {
  const std::string stem =
      cache.folder / concat(digest_of(request.map), "-moves", static_cast<int>(request.moves),
                            "-format", kFormatVersion, request.suffix);
  const auto try_to_open = [&]() -> std::optional<CachedDatabase> {
    try {
      return open_entry(stem, request.map, request.moves);
    } catch (const InputError&) {
      return std::nullopt;
    }
  };
  if (auto entry = try_to_open()) return *entry;
  try {
    experiments::make_folder(cache.folder);
    const Descriptor builder = Descriptor::append_to(stem + ".lock");
    for (bool first = true; !builder.try_lock(); first = false) {
      if (first) cache.observer.warning("waiting for another chase to build " + request.subject);
      cache.observer.progress("waiting", 0, 0);
    }
    if (auto entry = try_to_open()) return *entry;
    check_writable(stem + ".cpd");
    build_entry(stem, [&] {
      return request.build(cache.observer.progress_of("building " + request.subject));
    });
  } catch (const IoError& error) {
    throw IoError(concat(error.what(), "; --cache chooses another folder"));
  }
  return open_entry(stem, request.map, request.moves);
}

}  // namespace

void CachedDatabase::touch() const {
  constexpr std::size_t kPageBytes = 4096;
  const volatile char* const bytes = file.data();
  for (std::size_t offset = 0; offset < file.size(); offset += kPageBytes) {
    [[maybe_unused]] const char byte = bytes[offset];
  }
}

CachedDatabase DatabaseCache::database(const std::string& name, const Map& map, Moves moves) const {
  return open_or_build(*this,
                       {"the database of " + name, map, moves, "", [&](const Progress& progress) {
                          return build_database(map, {.moves = moves, .progress = progress});
                        }});
}

CachedDatabase DatabaseCache::with_index(const std::string& name, const Database& plain) const {
  return open_or_build(*this,
                       {"the distance index of " + name, plain.map(), plain.moves(), "-distances",
                        [&](const Progress& /*progress*/) { return with_distance_index(plain); }});
}

}  // namespace chase::sweep
