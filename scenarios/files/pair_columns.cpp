#include "scenarios/files/pair_columns.h"

#include <algorithm>
#include <array>
#include <utility>

namespace chase::experiments {
namespace {

using Cells = std::vector<std::string_view>;

// Spreadsheets fill short and empty rows with separators.
std::string_view without_filling(std::string_view line) {
  return line.substr(0, line.find_last_not_of(",; \t") + 1);
}

std::string_view unquoted(std::string_view cell) {
  if (cell.starts_with('"')) cell.remove_prefix(1);
  if (cell.ends_with('"')) cell.remove_suffix(1);
  return cell;
}

// Between blanks, commas or semicolons. An empty cell gives no fields: it would shift the rest.
Cells loose_cells(std::string_view line) {
  const std::string_view row = without_filling(line);
  Cells cells;
  for (std::string_view piece : split(row, row.find(';') == std::string_view::npos ? ',' : ';')) {
    const std::size_t before = cells.size();
    for (std::string_view word : words(piece)) {
      if (!unquoted(word).empty()) cells.push_back(unquoted(word));
    }
    if (cells.size() == before) return {};
  }
  return cells;
}

// As in a CSV, where a cell may be empty or hold blanks, and in quotes anything.
Cells cells_of(std::string_view line, char separator) {
  if (separator == ' ') return loose_cells(line);
  Cells cells;
  bool in_quotes = false;
  for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
    if (end == line.size() || (line[end] == separator && !in_quotes)) {
      cells.push_back(trim(unquoted(trim(line.substr(start, end - start)))));
      start = end + 1;
    } else if (line[end] == '"') {
      in_quotes = !in_quotes;
    }
  }
  return cells;
}

// "Start X" and "start_x" are one name.
std::string bare_name(std::string_view cell) {
  std::string name = lower_case(cell);
  std::erase_if(
      name, [](char c) { return std::string_view(" _-.()[]").find(c) != std::string_view::npos; });
  return name;
}

// Whether a bare name is one of `ends`, with one of `parts` before or after it.
bool joins(std::string_view name, const Cells& ends, const Cells& parts) {
  return std::ranges::any_of(ends, [&](std::string_view end) {
    return std::ranges::any_of(parts, [&](std::string_view part) {
      return name.size() == end.size() + part.size() &&
             ((name.starts_with(end) && name.ends_with(part)) ||
              (name.starts_with(part) && name.ends_with(end)));
    });
  });
}

// The places of the names that stand for a field of a pair, which has `count`.
std::vector<std::size_t> places_named(const std::vector<std::string>& names, std::size_t field,
                                      std::size_t count) {
  const bool is_goal = field >= count / 2;
  const Cells ends = words(is_goal ? "g t v goal target to end dst dest destination head prey"
                                   : "s u start source from src origin tail hunter");
  const Cells parts = words(count == 2       ? "node vertex id nodeid"
                            : field % 2 == 0 ? "x col column"
                                             : "y row");
  const bool from_zero = std::ranges::any_of(
      names, [&](const std::string& name) { return joins(name, {"0"}, parts); });
  const std::string number = std::to_string((from_zero ? 0 : 1) + (is_goal ? 1 : 0));
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < names.size(); ++place) {
    const std::string& name = names[place];
    if (joins(name, ends, parts) || joins(name, {number}, parts) ||
        (count == 2 && joins(name, ends, {""}))) {
      places.push_back(place);
    }
  }
  return places;
}

bool has_a_number(std::string_view line) {
  return std::ranges::any_of(std::array{';', ',', ' '}, [&](char separator) {
    return std::ranges::any_of(cells_of(line, separator), [](std::string_view cell) {
      return parse_number<double>(cell).has_value();
    });
  });
}

}  // namespace

PairColumns::PairColumns(const LineReader& reader, std::string_view form)
    : reader_(reader), form_(form), expected_(quote(form)), layout_(layout_of(form)) {}

PairColumns::Layout PairColumns::layout_of(std::string_view header, char separator) const {
  const Cells cells = cells_of(without_filling(header), separator);
  std::vector<std::string> names(cells.size());
  std::ranges::transform(cells, names.begin(), bare_name);
  const Cells wanted = words(form_);
  Layout layout{separator, cells.size()};
  for (std::size_t field = 0; field < wanted.size(); ++field) {
    const std::vector<std::size_t> places = places_named(names, field, wanted.size());
    if (places.size() == 1) {
      layout.places.push_back(places[0]);
    } else if (layout.fault.empty()) {
      layout.fault = places.empty()
                         ? concat("this header has no column ", quote(wanted[field]))
                         : concat("both ", quote(cells[places[0]]), " and ",
                                  quote(cells[places[1]]), " could be ", quote(wanted[field]));
    }
  }
  return layout;
}

// By the separator that finds the most of the form's fields.
PairColumns::Layout PairColumns::layout_of(std::string_view header) const {
  return std::ranges::max({layout_of(header, ';'), layout_of(header, ','), layout_of(header, '\t'),
                           layout_of(header, ' ')},
                          {}, [](const Layout& layout) { return layout.places.size(); });
}

// Nothing if the line does not fit.
Cells PairColumns::pick(const Layout& layout, std::string_view line) {
  for (const char separator : {layout.separator, ' '}) {
    Cells cells = cells_of(line, separator);
    while (cells.size() > layout.width && cells.back().empty()) cells.pop_back();
    // The reader has dropped the tabs at the line's end.
    if (separator == '\t' && cells.size() < layout.width) cells.resize(layout.width);
    if (cells.size() != layout.width) continue;
    Cells fields(layout.places.size());
    std::ranges::transform(layout.places, fields.begin(), [&](std::size_t i) { return cells[i]; });
    if (std::ranges::none_of(fields, &std::string_view::empty)) return fields;
  }
  return {};
}

Cells PairColumns::fields(std::string_view line) {
  const std::string_view row = trim(without_filling(line));
  if (row.empty()) return {};
  if (row == "#" || row.starts_with("# ") || row.starts_with("#\t")) {
    if (past_header_) return {};
    if (Layout named = layout_of(trim(row.substr(1))); named.fault.empty()) commented_ = named;
    return {};
  }
  if (!past_header_) {
    Layout named = layout_of(row.starts_with('#') ? row.substr(1) : line);
    if (named.fault.empty()) {
      layout_ = std::move(named);
      expected_ = concat("the ", layout_.width, " columns of line ", reader_.line());
      past_header_ = true;
      unless_a_title_.reset();
      return {};
    }
    // A sentence may hold such names too, but the rows would not fit it.
    const Layout& layout = commented_ && !pick(*commented_, line).empty() ? *commented_ : layout_;
    const bool is_prose =
        unquoted(row).find_first_of("-+.0123456789") != 0 && pick(layout, line).empty();
    if (!has_a_number(row) || is_prose) {
      unless_a_title_.emplace(reader_.location(), concat(named.fault, "; expected ", quote(form_),
                                                         " in any order, but found ", quote(line)));
      if (reader_.line() <= kMostTitleLines) return {};
    }
    check_titles();
    layout_ = layout;
    past_header_ = true;
  }
  Cells found = pick(layout_, line);
  if (found.empty()) reader_.fail(concat("expected ", expected_, ", but found ", quote(line)));
  return found;
}

void PairColumns::check_titles() const {
  if (unless_a_title_) throw InputError(*unless_a_title_);
}

}  // namespace chase::experiments
