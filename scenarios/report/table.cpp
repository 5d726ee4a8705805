#include "scenarios/report/table.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "scenarios/results/numerals.h"
#include "scenarios/results/row_collector.h"

namespace chase::report {
namespace {

using experiments::decimals_for;
using experiments::fixed_text;
using experiments::needs_exponent;
using experiments::number_text;

constexpr std::array kBoundSigns{"", "≥ ", "≤ ", "≈ "};

std::string given_text(double value) {
  const std::string digits = fmt::format("{:.10g}", value);
  if (digits.find('e') != std::string::npos) return number_text(value);
  const std::size_t point = digits.find('.');
  return fixed_text(value,
                    point == std::string::npos ? 0 : static_cast<int>(digits.size() - point - 1));
}

// An estimate and its ends share their decimals, with one more where the ends would look equal.
std::string estimate_part(double part, const Estimate& estimate) {
  const double largest = std::max(std::abs(estimate.low), std::abs(estimate.high));
  if (std::isnan(largest) || needs_exponent(largest)) return number_text(part);
  const int decimals = decimals_for(largest);
  const double width = estimate.high - estimate.low;
  return fixed_text(part, decimals + (width > 0 && width < 2 * std::pow(10, -decimals) ? 1 : 0));
}

// A cell that the row lacks is empty, so a row of none gives the header.
experiments::Row flat_row(const Table& table, const std::vector<Cell>& cells) {
  experiments::Row row;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto& [key, title, format, group] = table.columns[i];
    const Cell cell = i < cells.size() ? cells[i] : Cell(kNone);
    const auto [value, low, high] = cell.number;
    row.push_back(is_text(format) ? experiments::Field(key, cell.text)
                                  : experiments::Field(key, value));
    if (format == Format::count) row.back().type = experiments::Field::Type::whole;
    if (format == Format::estimate || format == Format::bounded)
      row.insert(row.end(), {{key + "_low", low}, {key + "_high", high}});
    if (format == Format::bounded)
      row.emplace_back(key + "_bound", std::isnan(value) ? "" : name_of(cell.bound));
  }
  return row;
}

}  // namespace

std::string cell_text(const Cell& cell, Format format) {
  const double value = cell.number.value;
  if (is_text(format)) return cell.text;
  if (!std::isfinite(value)) return number_text(value);
  switch (format) {
    case Format::count:
      return fixed_text(value, 0);
    case Format::as_given:
      return given_text(value);
    case Format::estimate:
      return estimate_part(value, cell.number);
    case Format::bounded:
      return kBoundSigns.at(static_cast<std::size_t>(cell.bound)) +
             estimate_part(value, cell.number).append(cell.remark);
    case Format::percent:
      return value > 0 && value < 0.05 ? "< 0.1" : fixed_text(value, 1);
    case Format::nanoseconds:
      return experiments::duration_text(value);
    case Format::p_value:
      return experiments::p_text(value);
    default:
      return number_text(value);
  }
}

std::string interval_text(const Cell& cell) {
  if (std::isnan(cell.number.low)) return "";
  return fmt::format("[{}, {}]", estimate_part(cell.number.low, cell.number),
                     estimate_part(cell.number.high, cell.number));
}

std::vector<std::size_t> filled_columns(const Table& table) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].title.empty()) continue;
    const auto filled = [&](const auto& row) {
      return !row[i].text.empty() || !std::isnan(row[i].number.value);
    };
    if (table.rows.empty() || std::ranges::any_of(table.rows, filled)) columns.push_back(i);
  }
  return columns;
}

std::string table_csv(const Table& table) {
  std::string text = csv_header(flat_row(table, {}));
  for (const auto& cells : table.rows) text += csv_line(flat_row(table, cells));
  return text;
}

ResultTable result_table(const Table& table) {
  experiments::RowCollector rows;
  rows.declare(flat_row(table, {}));
  for (const auto& cells : table.rows) rows.add(flat_row(table, cells));
  return std::move(rows).table();
}

}  // namespace chase::report
