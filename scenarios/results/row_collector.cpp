#include "scenarios/results/row_collector.h"

#include <cmath>

#include <nlohmann/json.hpp>

#include "cpd/support/text.h"

namespace chase::experiments {

void RowCollector::add(const Row& row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    const auto& [column, type, value] = row[i];
    if (i == columns_.size()) {
      columns_.push_back({column, {}});
      if (type == Field::Type::whole) columns_[i].values = ResultTable::Wholes();
      if (type == Field::Type::number) columns_[i].values = ResultTable::Numbers();
    }
    auto& values = columns_[i].values;
    if (auto* const wholes = std::get_if<ResultTable::Wholes>(&values)) {
      wholes->push_back(parse_number<std::uint64_t>(value));
    } else if (auto* const numbers = std::get_if<ResultTable::Numbers>(&values)) {
      numbers->push_back(parse_number<double>(value).value_or(NAN));
    } else {
      std::get<ResultTable::Texts>(values).push_back(value);
    }
  }
}

nlohmann::ordered_json rows_json(const ResultTable& table) {
  auto rows = nlohmann::ordered_json::array();
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (const auto& [name, values] : table.columns()) {
      auto& cell = rows[row][name];
      if (const auto* const wholes = std::get_if<ResultTable::Wholes>(&values)) {
        if (const auto whole = (*wholes)[row]) cell = *whole;
      } else if (const auto* const numbers = std::get_if<ResultTable::Numbers>(&values)) {
        if (!std::isnan((*numbers)[row])) cell = (*numbers)[row];
      } else {
        cell = std::get<ResultTable::Texts>(values)[row];
      }
    }
  }
  return rows;
}

}  // namespace chase::experiments
