#include "cpd/build/verify.h"

#include <gtest/gtest.h>

#include "cpd/build/build.h"
#include "cpd/database/rows_builder.h"
#include "cpd/database/tables_access.h"

namespace chase::testing {
namespace {

// Every row but the last stays as it is; the last says `symbol` for everything.
Tables with_last_row(Tables tables, Symbol symbol) {
  RowsBuilder builder(tables.rows.format);
  builder.add_rows(tables.rows, {0, tables.column_count() - 1});
  builder.add_row(std::vector<chase::Run>{{0, symbol}});
  tables.rows = std::move(builder).finish();
  return tables;
}

TEST(Verify, NamesTheFirstWrongMove) {
  const Database right = build_database(Map(3, 1, true));
  EXPECT_EQ(verify_rows(right).fault, std::nullopt);
  const auto wrong =
      database_of<Database>(with_last_row(tables_of(right), static_cast<Symbol>(Move::east)));
  EXPECT_EQ(verify_rows(wrong).fault,
            "from 2,0 to 0,0: the first move is wrong; the true distance is 2.000000");

  const GraphDatabase ring = build_database(Graph(2, std::vector<Arc>{{0, 1, 5}, {1, 0, 7}}));
  EXPECT_EQ(verify_rows(ring).fault, std::nullopt);
  EXPECT_EQ(
      verify_rows(database_of<GraphDatabase>(with_last_row(tables_of(ring), kNoPathOnGraph))).fault,
      "from 2 to 1: the first move is wrong; the true distance is 7.000000");
}

TEST(Verify, NamesAWrongDistanceInTheIndex) {
  Tables tables = tables_of(with_distance_index(build_database(Map(3, 1, true))));
  tables.distances->shape.scale.terrain = 2;
  EXPECT_EQ(verify_rows(database_of<Database>(tables)).fault,
            "from 0,0 to 1,0: the distance index gives 2.000000, not 1.000000");
}

}  // namespace
}  // namespace chase::testing
