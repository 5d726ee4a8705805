#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/report/scope.h"
#include "scenarios/results/comparison.h"
#include "scenarios/results/result_table.h"

namespace chase::report {

using experiments::Estimate;
using experiments::kNone;     // NOLINT(misc-unused-using-decls)
using experiments::quotient;  // NOLINT(misc-unused-using-decls)

/// How people see a value. CSV and JSON hold it unrounded, in the unit that its key names.
enum class Format : std::uint8_t {
  text,
  facet,  ///< Text by which the page's reader chooses rows.
  count,
  number,
  as_given,  ///< With the digits that it was published with.
  estimate,  ///< A number with its interval.
  bounded,   ///< An estimate that may be only a bound.
  percent,
  nanoseconds,
  p_value,
};

struct Column {
  std::string key;
  std::string title;  ///< Without one, it is in the CSV and the JSON, but people do not see it.
  Format format = Format::number;
  std::string group{};  ///< A title over this column and its neighbours.
};

struct Cell {
  Cell(std::string words) : text(std::move(words)) {}
  Cell(Estimate value, experiments::Bound kind = {}) : number(value), bound(kind) {}
  Cell(double value) : number{.value = value} {}
  Cell(std::size_t count) : Cell(static_cast<double>(count)) {}

  std::string text{};
  Estimate number{};
  experiments::Bound bound{};
  std::string_view remark{};  ///< Shown to people after a bounded value.
};

struct Table {
  enum class Shown : std::uint8_t { open, folded, file_only };

  std::string name;  ///< Of its files.
  std::string title;
  std::string caption{};
  std::vector<Column> columns{};
  std::vector<std::vector<Cell>> rows{};
  Shown shown = Shown::open;
  Scope scope{};
  std::string_view unfolded_by{};  ///< A facet whose choice opens it.

  /// Adds a cell to the last row. The first row declares the columns.
  void put(Column column, Cell cell) {
    if (rows.back().size() == columns.size()) columns.push_back(std::move(column));
    rows.back().push_back(std::move(cell));
  }
};

inline bool is_text(Format format) { return format == Format::text || format == Format::facet; }

/// The value as people see it; a dash if there is none.
std::string cell_text(const Cell& cell, Format format);

/// "[LOW, HIGH]", or nothing.
std::string interval_text(const Cell& cell);

/// The columns that people see: those with a value in some row.
std::vector<std::size_t> filled_columns(const Table& table);

/// For programs: each estimate is three columns, KEY, KEY_low and KEY_high, and a bounded one also
/// has KEY_bound.
std::string table_csv(const Table& table);
ResultTable result_table(const Table& table);

/// A tabular that needs the booktabs package, and fits the text of a default article.
std::string table_latex(const Table& table);

/// With as many of its first rows as `most_bytes` hold.
struct TableHtml {
  TableHtml(const Table& table, std::size_t most_bytes);

  std::string html;
  std::size_t rows = 0;
};

}  // namespace chase::report
