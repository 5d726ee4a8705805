#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace chase {

/// Rows of results, kept by column. The manual names the columns of each table.
class ResultTable {
 public:
  using Texts = std::vector<std::string>;
  using Wholes = std::vector<std::optional<std::uint64_t>>;
  using Numbers = std::vector<double>;  ///< NaN where there is none.

  struct Column {
    std::string name;
    std::variant<Texts, Wholes, Numbers> values;
  };

  /// The columns must be equally long.
  explicit ResultTable(std::vector<Column> columns = {}) : columns_(std::move(columns)) {}

  const std::vector<Column>& columns() const { return columns_; }
  std::size_t size() const;

  // These throw std::out_of_range unless the table has the row, and such a column.
  const std::string& text(std::size_t row, std::string_view column) const;
  std::optional<double> number(std::size_t row, std::string_view column) const;

 private:
  std::vector<Column> columns_;
};

}  // namespace chase
