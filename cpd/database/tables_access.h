#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include "cpd/database/database.h"
#include "cpd/database/graph_database.h"
#include "cpd/database/tables.h"

// Between a database and its tables, which the installed headers keep private.
namespace chase {

struct detail::TablesAccess {
  static const Tables& unwrap(const DatabaseBase& database) { return database.tables(); }

  template <class Kind>
  static Kind wrap(Tables tables) {
    return Kind(std::make_shared<const Tables>(std::move(tables)));
  }
};

inline const Tables& tables_of(const DatabaseBase& database) {
  return detail::TablesAccess::unwrap(database);
}

/// `Kind` is Database if the tables have a map, and GraphDatabase if they have a graph.
template <std::derived_from<DatabaseBase> Kind>
Kind database_of(Tables tables) {
  tables.make_skip_index();
  return detail::TablesAccess::wrap<Kind>(std::move(tables));
}

}  // namespace chase
