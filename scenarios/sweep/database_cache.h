#pragma once

#include <filesystem>
#include <string>

#include "cpd/build/build.h"
#include "cpd/support/shared_array.h"
#include "scenarios/observer.h"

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
  const Observer& observer;

  CachedDatabase database(const std::string& name, const Map& map, Moves moves) const;

  /// The same rows with a distance index, as an entry of their own.
  CachedDatabase with_index(const std::string& name, const Database& plain) const;
};

}  // namespace chase::sweep
