#include "scenarios/cli/pair_list.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "cpd/support/line_reader.h"

namespace chase::cli {
namespace {

using PairFields = std::span<const std::string_view>;

// Between blanks, commas or semicolons. An empty cell gives no fields: it would shift the rest.
std::vector<std::string_view> pair_fields(std::string_view row) {
  std::vector<std::string_view> fields;
  for (std::string_view cell : split(row, row.find(';') == std::string_view::npos ? ',' : ';')) {
    const std::size_t before = fields.size();
    for (std::string_view word : words(cell)) {
      if (word.starts_with('"')) word.remove_prefix(1);
      if (word.ends_with('"')) word.remove_suffix(1);
      if (!word.empty()) fields.push_back(word);
    }
    if (fields.size() == before) return {};
  }
  return fields;
}

// NumPy writes 7 as 7.000000000000000000e+00, and pandas as 7.0.
template <class Whole>
Whole whole_field(const LineReader& reader, std::string_view field, std::string_view what) {
  using Limits = std::numeric_limits<Whole>;
  if (const auto plain = parse_number<Whole>(field)) return *plain;
  if (field.ends_with(".000")) {
    reader.fail(concat(what, ' ', quote(field), " may mean thousands; write it without a point"));
  }
  const auto real = parse_number<double>(field);
  if (real && *real == std::trunc(*real) && *real >= Limits::min() && *real <= Limits::max()) {
    return static_cast<Whole>(*real);
  }
  return reader.number<Whole>(field, what);
}

// `form` names the fields of a pair, and `read` makes a place of half of them.
template <class Place, class Read>
std::vector<ListedPair<Place>> parse_pairs(Input input, std::string_view form, Read read) {
  LineReader reader(std::move(input), {"a list of pairs", kGiB});
  const std::vector<std::string_view> names = words(form);
  const std::size_t count = names.size();
  std::vector<ListedPair<Place>> pairs;
  while (const auto line = reader.next()) {
    // Spreadsheets fill short and empty rows with separators.
    const std::string_view row = line->substr(0, line->find_last_not_of(",; \t") + 1);
    if (row.empty() || words(row).front() == "#") continue;
    const std::vector<std::string_view> fields = pair_fields(row);
    if (fields.size() != count) {
      reader.fail(concat("expected '", form, "', but found ", quote(*line)));
    }
    // Only these names are a header: others might stand in another order.
    if (pairs.empty() && std::ranges::equal(fields, names, {}, lower_case, lower_case)) continue;
    pairs.push_back({read(reader, PairFields(fields)),
                     read(reader, PairFields(fields).subspan(count / 2)), reader.line()});
  }
  return pairs;
}

}  // namespace

std::vector<ListedPair<Cell>> parse_cell_pairs(Input input) {
  return parse_pairs<Cell>(std::move(input), "SX SY GX GY",
                           [](const LineReader& reader, PairFields fields) {
                             return Cell{whole_field<std::int32_t>(reader, fields[0], "x"),
                                         whole_field<std::int32_t>(reader, fields[1], "y")};
                           });
}

std::vector<ListedPair<NodeId>> parse_node_pairs(Input input) {
  return parse_pairs<NodeId>(std::move(input), "S T",
                             [](const LineReader& reader, PairFields fields) {
                               return whole_field<NodeId>(reader, fields[0], "a node's id") - 1;
                             });
}

}  // namespace chase::cli
