#include "scenarios/report/table.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "scenarios/results/csv.h"
#include "scenarios/results/numerals.h"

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
    if (table.columns[i].file_only) continue;
    const auto filled = [&](const auto& row) {
      return !row[i].text.empty() || !std::isnan(row[i].number.value);
    };
    if (table.rows.empty() || std::ranges::any_of(table.rows, filled)) columns.push_back(i);
  }
  return columns;
}

std::vector<ColumnGroup> column_groups(const Table& table,
                                       const std::vector<std::size_t>& columns) {
  std::vector<ColumnGroup> groups;
  for (const std::size_t i : columns) {
    const std::string& title = table.columns[i].group;
    if (groups.empty() || groups.back().title != title) groups.push_back({title, 0});
    ++groups.back().span;
  }
  if (groups.size() == 1 && groups.front().title.empty()) groups.clear();
  return groups;
}

Table flattened(const Table& table) {
  Table flat{table.name, table.title};
  flat.rows.resize(table.rows.size());
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    const bool bounded = column.format == Format::bounded;
    const bool estimated = bounded || column.format == Format::estimate;
    flat.columns.push_back(column);
    if (estimated) {
      flat.columns.insert(flat.columns.end(),
                          {{column.key + "_low", ""}, {column.key + "_high", ""}});
    }
    if (bounded) flat.columns.push_back({column.key + "_bound", "", Format::text});
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const Cell& cell = table.rows[row][i];
      std::vector<Cell>& cells = flat.rows[row];
      cells.push_back(cell);
      if (estimated) cells.insert(cells.end(), {cell.number.low, cell.number.high});
      if (bounded)
        cells.emplace_back(std::string(std::isnan(cell.number.value) ? "" : name_of(cell.bound)));
    }
  }
  return flat;
}

std::string table_csv(const Table& table) {
  using experiments::Field;
  const Table flat = flattened(table);
  experiments::Row fields;
  for (const Column& column : flat.columns) {
    fields.push_back(
        {column.key, is_text(column.format) ? Field::Type::text : Field::Type::number, ""});
  }
  std::string text = experiments::csv_header(fields);
  for (const auto& row : flat.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const double value = row[i].number.value;
      fields[i].value = std::isfinite(value) ? fmt::format("{}", value) : row[i].text;
    }
    text += experiments::csv_line(fields);
  }
  return text;
}

}  // namespace chase::report
