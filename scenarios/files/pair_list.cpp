#include "scenarios/files/pair_list.h"

#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "cpd/support/line_reader.h"
#include "scenarios/files/pair_columns.h"

namespace chase::experiments {
namespace {

using PairFields = std::span<const std::string_view>;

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
  PairColumns columns(reader, form);
  std::vector<ListedPair<Place>> pairs;
  while (const auto line = reader.next()) {
    const std::vector<std::string_view> fields = columns.fields(*line);
    if (fields.empty()) continue;
    pairs.push_back({read(reader, PairFields(fields)),
                     read(reader, PairFields(fields).subspan(fields.size() / 2)), reader.line()});
  }
  columns.check_titles();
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

}  // namespace chase::experiments
