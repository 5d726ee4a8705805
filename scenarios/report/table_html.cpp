#include <cmath>

#include <fmt/format.h>

#include "scenarios/drawing/markup.h"
#include "scenarios/report/table.h"

namespace chase::report {
namespace {

using drawing::escaped;

/// A title over `span` neighbouring columns; it is empty over those that have no group.
struct ColumnGroup {
  std::string title;
  std::size_t span;
};

// None if no column has a group.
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

std::string head_html(const Table& table, const std::vector<std::size_t>& columns) {
  std::string html;
  for (const auto& [title, span] : column_groups(table, columns)) {
    html += fmt::format("{}<{} colspan={}>{}", html.empty() ? "<tr class=groups>" : "",
                        title.empty() ? "td" : "th", span, escaped(title));
  }
  html += "<tr class=titles>";
  for (const std::size_t i : columns) {
    const Column& column = table.columns[i];
    html += fmt::format(
        "<th scope=col{}{}><button>{}</button>", is_text(column.format) ? " class=t" : "",
        column.format == Format::facet ? " data-facet=" + column.key : "", escaped(column.title));
  }
  return html;
}

// End tags and quotes are left out where HTML allows it, since rows are most of a large page.
std::string row_html(const Table& table, const std::vector<Cell>& row,
                     const std::vector<std::size_t>& columns) {
  std::string html = "<tr>";
  for (const std::size_t i : columns) {
    const Format format = table.columns[i].format;
    const double value = row[i].number.value;
    const bool sorts_apart = format == Format::nanoseconds && std::isfinite(value);
    html += is_text(format) ? "<td class=t>"
            : sorts_apart   ? fmt::format("<td data-v={:.0f}>", value)
                            : "<td>";
    html += escaped(cell_text(row[i], format));
    if (const std::string interval = interval_text(row[i]); !interval.empty()) {
      html += fmt::format(" <i>{}</i>", interval);
    }
  }
  return html;
}

}  // namespace

TableHtml::TableHtml(const Table& table, std::size_t most_bytes) {
  const std::vector<std::size_t> columns = filled_columns(table);
  html = fmt::format("<div class=scroll tabindex=0><table><thead>{}<tbody>",
                     head_html(table, columns));
  for (; rows < table.rows.size(); ++rows) {
    const std::string row = row_html(table, table.rows[rows], columns);
    if (html.size() + row.size() > most_bytes) break;
    html += row;
  }
  html += "</table></div>\n";
}

}  // namespace chase::report
