#include "cpd/graph/dimacs.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "cpd/graph/dimacs_input.h"
#include "cpd/support/gzip.h"
#include "cpd/support/line_reader.h"

namespace chase {
namespace {

// A file's lines, each of a given form such as "a FROM TO COST", in which lower case is literal.
class Records {
 public:
  Records(Input input, std::string_view expected)
      : reader_(gunzip(std::move(input)), {expected, 32 * kGiB}) {}

  bool next(std::string_view form) {
    if (form != form_) slots_ = words(form_ = form);
    while (const auto line = reader_.next()) {
      fields_ = words(*line);
      if (fields_[0][0] == 'c' || fields_[0][0] == 'C') continue;
      const auto matches = [](std::string_view slot, std::string_view field) {
        return slot[0] < 'a' || slot == lower_case(field);
      };
      if (std::ranges::equal(slots_, fields_, matches)) return true;
      reader_.fail(concat("expected '", form, "', but found ", quote(*line)));
    }
    return false;
  }

  void first(std::string_view form) {
    if (!next(form)) reader_.fail(concat("the file ends before its line '", form, "'"));
  }

  void require_room(std::size_t count, std::string_view noun) const {
    constexpr std::size_t kShortestLine = 8;
    if (!reader_.cannot_hold(count * kShortestLine)) return;
    reader_.fail(concat("the file is too short for ", counted(count, noun)));
  }

  std::int64_t number(std::size_t field, std::string_view what, std::int64_t least,
                      std::int64_t most) const {
    const auto value = reader_.number<std::int64_t>(fields_[field], what);
    if (value < least || value > most) {
      reader_.fail(concat(what, " is ", value < 0 && least == 0 ? "negative: " : "", value,
                          ", but must be ", least, " to ", most));
    }
    return value;
  }

  NodeId node(std::size_t field, std::size_t node_count) const {
    return static_cast<NodeId>(
        number(field, "a node's id", 1, static_cast<std::int64_t>(node_count)) - 1);
  }

  const LineReader& reader() const { return reader_; }

 private:
  LineReader reader_;
  std::string_view form_;
  std::vector<std::string_view> slots_;
  std::vector<std::string_view> fields_;
};

}  // namespace

std::vector<Point> parse_coordinates(Input input, std::size_t node_count) {
  using Limits = std::numeric_limits<std::int32_t>;
  Records records(std::move(input), "DIMACS coordinates");
  records.first("p aux sp co NODES");
  const std::size_t promised = records.number(4, "the number of nodes", 1, Graph::kMostNodes);
  if (promised != node_count) {
    records.reader().fail(
        concat("this file is for ", counted(promised, "node"), ", but the graph has ", node_count));
  }
  std::vector<Point> points(node_count);
  std::vector<bool> seen(node_count);
  while (records.next("v ID X Y")) {
    const NodeId node = records.node(1, node_count);
    if (seen[node]) records.reader().fail(concat("node ", node + 1, " has coordinates already"));
    seen[node] = true;
    points[node] = {
        static_cast<std::int32_t>(records.number(2, "x", Limits::min(), Limits::max())),
        static_cast<std::int32_t>(records.number(3, "y", Limits::min(), Limits::max()))};
  }
  if (const auto missing = std::ranges::find(seen, false); missing != seen.end()) {
    records.reader().fail(
        concat("the file ends without coordinates for node ", missing - seen.begin() + 1));
  }
  return points;
}

Graph read_dimacs(const std::filesystem::path& path, const std::filesystem::path& coordinates) {
  return parse_dimacs(Input::open(path), coordinates);
}

Graph parse_dimacs(const std::string& name, std::string bytes,
                   const std::filesystem::path& coordinates) {
  return parse_dimacs(Input(name, std::move(bytes)), coordinates);
}

Graph parse_dimacs(Input input, const std::filesystem::path& coordinates) {
  constexpr std::size_t kMostLoneNodes = 1 << 20;
  Records records(std::move(input), "a DIMACS graph");
  records.first("p sp NODES ARCS");
  const std::size_t node_count = records.number(2, "the number of nodes", 1, Graph::kMostNodes);
  const std::size_t promised = records.number(3, "the number of arcs", 0, Graph::kMostArcs);
  if (node_count > 2 * promised + kMostLoneNodes) {
    records.reader().fail(
        concat("over ", kMostLoneNodes, " of these nodes would have no arc; is the header right?"));
  }
  records.require_room(promised, "arc");
  std::vector<Arc> arcs;
  while (records.next("a FROM TO COST")) {
    if (arcs.size() == promised)
      records.reader().fail(concat("this arc is one too many: the header says ", promised));
    arcs.push_back(
        {records.node(1, node_count), records.node(2, node_count),
         static_cast<Cost>(records.number(3, "the cost", 0, std::numeric_limits<Cost>::max()))});
  }
  if (arcs.size() < promised) {
    records.reader().fail(concat("the file ends after ", counted(arcs.size(), "arc"),
                                 ", but the header says ", promised));
  }
  if (coordinates.empty()) return {node_count, arcs};
  return {node_count, arcs, parse_coordinates(Input::open(coordinates), node_count)};
}

}  // namespace chase
