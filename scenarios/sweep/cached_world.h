#pragma once

#include <optional>
#include <string>

#include "mts/registry.h"
#include "scenarios/sweep/database_cache.h"

namespace chase::sweep {

/// A map's world, whose databases come from the cache when an agent asks for them.
class CachedWorld {
 public:
  /// The cache must outlive it.
  CachedWorld(const std::string& name, const Map& map, Moves moves, const DatabaseCache& cache);

  const mts::World& world() const { return world_; }
  const std::optional<CachedDatabase>& cached() const { return plain_; }

  void load(Needs needs) const;

  /// Reads each page of the databases, so that no timed lookup of this process waits for one.
  void touch() const;

 private:
  std::optional<CachedDatabase> plain_;
  std::optional<CachedDatabase> indexed_;
  mts::World world_;
};

}  // namespace chase::sweep
