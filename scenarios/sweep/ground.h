#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cpd/harness/limit.h"
#include "mts/registry.h"
#include "scenarios/sweep/database_cache.h"

namespace chase::sweep {

/// A map's world, whose databases come from the cache when an agent asks for them.
class Ground {
 public:
  /// Each includes those before it.
  enum class Need : std::uint8_t { nothing, database, distance_index };

  /// The cache must outlive it.
  Ground(const std::string& name, const Map& map, Moves moves, const DatabaseCache& cache);

  const mts::World& world() const { return world_; }
  const std::optional<CachedDatabase>& cached() const { return plain_; }

  Need loaded() const;
  void load(Need need) const;

  /// Makes the hunter in a process of its own, and loads here what it asks for there. Throws what
  /// its constructor throws. A crash or a hang is left for its chases to find.
  void try_out(const mts::HunterRegistry::Choice& hunter, const Limit& timeout);

  /// Reads each page of the databases, so that no timed lookup of this process waits for one.
  void touch() const;

 private:
  void end_trial_for(Need need) const;

  std::optional<CachedDatabase> plain_;
  std::optional<CachedDatabase> indexed_;
  Need* trials_need_ = nullptr;  // set in the process of a trial
  mts::World world_;
};

}  // namespace chase::sweep
