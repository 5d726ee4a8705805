#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "cpd/build/build.h"
#include "cpd/support/shared_array.h"

namespace chase::sweep {

/// A database in the mapped form, with the cost of the build that made it.
struct CachedDatabase {
  Database database;
  SharedArray<char> file;
  double build_seconds;
  double build_cpu_seconds;

  /// Reads a byte of each page, so that no timed lookup of this process waits for one.
  void touch() const;
};

/// A folder of databases, each named by its graph and the format's version. One that is missing or
/// damaged is built, while other processes that want it wait.
struct DatabaseCache {
  std::filesystem::path folder;

  /// Runs a build, showing its progress. `subject` says what is built.
  std::function<void(const std::string& subject, const std::function<void(const Progress&)>& build)>
      watch_build;
  std::function<void(const std::string& subject)> on_wait;

  CachedDatabase database(const std::string& name, const Map& map, Moves moves) const;

  /// The same rows with a distance index, as an entry of their own.
  CachedDatabase with_index(const std::string& name, const Database& plain) const;
};

}  // namespace chase::sweep
