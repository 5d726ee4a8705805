#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <typeindex>
#include <utility>

#include "cpd/database/database.h"
#include "cpd/grid/components.h"
#include "cpd/search/search_grid.h"

namespace chase::mts {

/// What is known before any chase and changes in none. It must outlive the agents made for it.
class World {
 public:
  explicit World(const Database& database);

  /// `load` gives the database of this map and these moves. It is called once, and only if an agent
  /// asks for the database. `load_indexed`, if given, does the same with a distance index.
  World(Map map, Moves moves, std::function<Database()> load,
        std::function<Database()> load_indexed = {});

  const Map& map() const { return map_; }
  Moves moves() const { return grid_.moves(); }
  const SearchGrid& grid() const { return grid_; }
  const Components& components() const { return components_; }

  /// Throws std::invalid_argument if `load` gives the database of another graph.
  const Database& database() const;

  /// The database with a distance index, which the first call loads or builds.
  const Database& indexed_database() const;

  /// Whether a path joins two cells. It reads nothing from the database.
  bool connected(Cell a, Cell b) const {
    return map_.passable(a) && components_.around(a).data() == components_.around(b).data();
  }

  /// The one `Shared` of this world, for all its agents. The first call makes it, from the world.
  template <class Shared>
  Shared& shared() const {
    const std::scoped_lock lock(loading_);
    std::shared_ptr<void>& object = shared_[typeid(Shared)];
    if (!object) object = std::make_shared<Shared>(*this);
    return *static_cast<Shared*>(object.get());
  }

 private:
  Map map_;
  SearchGrid grid_;
  Components components_;
  std::function<Database()> load_;
  std::function<Database()> load_indexed_;
  mutable std::recursive_mutex loading_;  // `load_indexed_` may ask for database()
  mutable std::optional<Database> database_;
  mutable std::optional<Database> indexed_;
  mutable std::map<std::type_index, std::shared_ptr<void>> shared_;
};

}  // namespace chase::mts
