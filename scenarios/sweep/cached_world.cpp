#include "scenarios/sweep/cached_world.h"

namespace chase::sweep {

CachedWorld::CachedWorld(const std::string& name, const Map& map, Moves moves,
                         const DatabaseCache& cache)
    : world_(
          map, moves,
          [this, name, &cache] {
            return plain_.emplace(cache.database(name, world_.map(), world_.moves())).database;
          },
          [this, name, &cache] {
            return indexed_.emplace(cache.with_index(name, plain_->database)).database;
          }) {}

void CachedWorld::load(Needs needs) const {
  if (needs == Needs::database) world_.database();
  if (needs == Needs::distance_index) world_.indexed_database();
}

void CachedWorld::touch() const {
  if (plain_) plain_->touch();
  if (indexed_) indexed_->touch();
}

}  // namespace chase::sweep
