#include "scenarios/results/result_table.h"

#include <cmath>
#include <stdexcept>

#include "cpd/support/text.h"

namespace chase {
namespace {

template <class Values>
const Values* values_of(const ResultTable& table, std::string_view name) {
  for (const ResultTable::Column& column : table.columns()) {
    if (column.name == name) return std::get_if<Values>(&column.values);
  }
  return nullptr;
}

}  // namespace

std::size_t ResultTable::size() const {
  if (columns_.empty()) return 0;
  return std::visit([](const auto& values) { return values.size(); }, columns_.front().values);
}

const std::string& ResultTable::text(std::size_t row, std::string_view column) const {
  if (const auto* const texts = values_of<Texts>(*this, column)) return texts->at(row);
  throw std::out_of_range("no column of text is named " + quote(column));
}

std::optional<double> ResultTable::number(std::size_t row, std::string_view column) const {
  if (const auto* const wholes = values_of<Wholes>(*this, column)) {
    const std::optional<std::uint64_t> whole = wholes->at(row);
    return whole ? std::optional(static_cast<double>(*whole)) : std::nullopt;
  }
  const auto* const numbers = values_of<Numbers>(*this, column);
  if (numbers == nullptr) throw std::out_of_range("no column of numbers is named " + quote(column));
  return std::isnan(numbers->at(row)) ? std::nullopt : std::optional(numbers->at(row));
}

}  // namespace chase
