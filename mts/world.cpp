#include "mts/world.h"

#include <stdexcept>
#include <utility>

#include "cpd/build/build.h"

namespace chase::mts {
namespace {

Database checked_for(const World& world, Database loaded) {
  if (loaded.map() != world.map() || loaded.moves() != world.moves()) {
    throw std::invalid_argument("the database was built for another map or other moves");
  }
  return loaded;
}

}  // namespace

World::World(const Database& database)
    : World(database.map(), database.moves(), [database] { return database; }) {}

World::World(Map map, Moves moves, std::function<Database()> load,
             std::function<Database()> load_indexed)
    : map_(std::move(map)),
      grid_(map_, moves),
      components_(map_),
      load_(std::move(load)),
      load_indexed_(std::move(load_indexed)) {}

const Database& World::database() const {
  const std::scoped_lock lock(loading_);
  if (!database_) database_ = checked_for(*this, load_());
  return *database_;
}

const Database& World::indexed_database() const {
  const Database& plain = database();
  const std::scoped_lock lock(loading_);
  if (indexed_) return *indexed_;
  if (plain.distance_index_bytes() > 0) {
    indexed_ = plain;
  } else {
    indexed_ = load_indexed_ ? checked_for(*this, load_indexed_()) : with_distance_index(plain, 1);
  }
  return *indexed_;
}

}  // namespace chase::mts
