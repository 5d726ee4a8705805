#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "scenarios/report/table.h"

namespace chase::report {
namespace {

std::string latex_text(std::string_view text) {
  static constexpr auto kEscapes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\\", "\\textbackslash{}"},
      {"&", "\\&"},
      {"%", "\\%"},
      {"$", "\\$"},
      {"#", "\\#"},
      {"_", "\\_"},
      {"{", "\\{"},
      {"}", "\\}"},
      {"~", "\\textasciitilde{}"},
      {"^", "\\textasciicircum{}"},
      {"<", "\\textless{}"},
      {">", "\\textgreater{}"},
      {"|", "\\textbar{}"},
      {"\"", "\\texttt{\"}"},
      {"`", "\\textasciigrave{}"},
      {"[", "{[}"},  // after the \\ of the row above, [ and * would be its arguments
      {"*", "{*}"},
      {"--", "-{}-{}"},  // these three pairs would each become one sign
      {"''", "'{}'{}"},
      {",,", ",{},{}"},
      {"µ", "$\\mu$"},
      {"−", "$-$"},
      {"≥", "$\\geq$"},
      {"≤", "$\\leq$"},
      {"≈", "$\\approx$"},
      {"×", "$\\times$"},
      {"–", "--"},
      {"\n", " "},
      {"\r", " "},
      {"\t", " "},
      {"\x7f", " "},
  });
  std::string latex;
  while (!text.empty()) {
    const auto* match = std::ranges::find_if(
        kEscapes, [&](const auto& rule) { return text.starts_with(rule.first); });
    if (match != kEscapes.end()) {
      latex += match->second;
    } else if (static_cast<unsigned char>(text.front()) >= ' ') {
      latex += text.front();
    }
    text.remove_prefix(match == kEscapes.end() ? 1 : match->first.size());
  }
  return latex;
}

template <class Items, class Spell>
std::string latex_row(const Items& items, Spell spell) {
  std::string row;
  for (const auto& item : items)
    row.append(spell(item)).append(&item == &items.back() ? "" : " & ");
  return row + " \\\\\n";
}

std::string latex_groups(const std::vector<ColumnGroup>& groups) {
  if (groups.empty()) return "";
  std::string text = latex_row(groups, [](const ColumnGroup& group) {
    return fmt::format("\\multicolumn{{{}}}{{c}}{{{}}}", group.span, latex_text(group.title));
  });
  std::size_t passed = 0;
  for (const auto& [title, span] : groups) {
    if (!title.empty()) text += fmt::format("\\cmidrule(lr){{{}-{}}}", passed + 1, passed + span);
    passed += span;
  }
  return text + "\n";
}

std::string latex_cell(const Cell& cell, Format format) {
  const std::string value = latex_text(cell_text(cell, format));
  const std::string interval = latex_text(interval_text(cell));
  return interval.empty() ? value : fmt::format("{} {{\\footnotesize {}}}", value, interval);
}

}  // namespace

std::string table_latex(const Table& table) {
  const std::vector<std::size_t> columns = filled_columns(table);
  std::string alignment;
  for (const std::size_t i : columns) alignment += is_text(table.columns[i].format) ? 'l' : 'r';
  std::string text = fmt::format("% {}. {}\n\\begin{{tabular}}{{{}}}\n\\toprule\n",
                                 latex_text(table.title), latex_text(table.caption), alignment);
  text += latex_groups(column_groups(table, columns));
  text += latex_row(columns, [&](std::size_t i) { return latex_text(table.columns[i].title); });
  text += "\\midrule\n";
  for (const auto& row : table.rows) {
    text += latex_row(columns,
                      [&](std::size_t i) { return latex_cell(row[i], table.columns[i].format); });
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace chase::report
