#include "scenarios/python/batches.h"

#include <array>
#include <span>

namespace chase::python {
namespace {

// So many pairs pass between looks for Ctrl-C.
constexpr std::size_t kChunk = 1024;

constexpr std::size_t kWidth = 4;
static_assert(sizeof(CellPair) == kWidth * sizeof(std::int32_t));

// Calls `answer(first, answers)` for each chunk of `count` pairs. A small batch reads no clock.
template <class Number, class Answer>
Array<Number> in_chunks(py::ssize_t count, Answer answer) {
  Array<Number> array(count);
  const std::span<Number> all(array.mutable_data(), count);
  released([&] {
    if (all.size() <= kChunk) return answer(0, all);
    Interrupts interrupts;
    for (std::size_t first = 0; first < all.size(); first += kChunk) {
      answer(first, all.subspan(first, std::min(kChunk, all.size() - first)));
      interrupts.check();
    }
  });
  return array;
}

// NumPy's own conversion is slow to find that it has nothing to do.
template <class Number>
Array<Number> as_array_of(const py::array& rows) {
  const bool ready = py::isinstance<Array<Number>>(rows) && (rows.flags() & kAligned) != 0;
  return ready ? py::reinterpret_borrow<Array<Number>>(rows) : Array<Number>(rows);
}

// The first loop has no branch, and so becomes vector code. The second is rarely needed.
void to_coordinates(std::span<const std::int64_t> values, std::int32_t* out) {
  std::int64_t bits = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    bits |= values[i];
    out[i] = static_cast<std::int32_t>(values[i]);
  }
  if (bits >> 31 != 0) std::ranges::transform(values, out, coordinate);
}

std::span<const CellPair> as_pairs(const std::int32_t* coordinates, std::size_t count) {
  return {reinterpret_cast<const CellPair*>(coordinates), count};
}

// Narrows a few rows at a time, so that the next few come from memory while these are answered.
template <class Number, class Answer>
void answer_wide(std::span<const std::int64_t> rows, std::span<Number> out, Answer answer) {
  constexpr std::size_t kRows = 64;
  constexpr std::size_t kCacheLine = 64 / sizeof(std::int64_t);
  std::array<std::int32_t, kWidth * kRows> narrow;
  while (!out.empty()) {
    const std::size_t count = std::min(kRows, out.size());
    to_coordinates(rows.first(kWidth * count), narrow.data());
    rows = rows.subspan(kWidth * count);
    for (std::size_t i = 0; i < std::min(narrow.size(), rows.size()); i += kCacheLine) {
      __builtin_prefetch(&rows[i]);
    }
    answer(as_pairs(narrow.data(), count), out.first(count));
    out = out.subspan(count);
  }
}

// Calls `answer(pairs, answers)`. Rows of int32 are read where they lie.
template <class Number, class Answer>
Array<Number> for_cell_pairs(const py::object& pairs, Answer answer) {
  const py::array rows = whole_rows(pairs, kWidth, "pairs");
  if (py::isinstance<py::array_t<std::int32_t>>(rows)) {
    const auto narrow = as_array_of<std::int32_t>(rows);
    return in_chunks<Number>(rows.shape(0), [&](std::size_t first, std::span<Number> out) {
      answer(as_pairs(narrow.data() + kWidth * first, out.size()), out);
    });
  }
  const auto wide = as_array_of<std::int64_t>(rows);
  return in_chunks<Number>(rows.shape(0), [&](std::size_t first, std::span<Number> out) {
    answer_wide(std::span(wide.data(), wide.size()).subspan(kWidth * first), out, answer);
  });
}

// Calls `answer(from, to)`, which gives a number or nothing; nothing becomes -1.
template <class Answer>
Array<std::int64_t> for_node_pairs(const py::object& pairs, Answer answer) {
  const auto rows = as_array_of<std::int64_t>(whole_rows(pairs, 2, "pairs"));
  return in_chunks<std::int64_t>(rows.shape(0), [&](std::size_t first, auto out) {
    const std::int64_t* row = rows.data() + 2 * first;
    for (std::int64_t& result : out) {
      const auto found = answer(node_id(row[0]), node_id(row[1]));
      result = found ? static_cast<std::int64_t>(*found) : -1;
      row += 2;
    }
  });
}

}  // namespace

Array<std::uint8_t> moves_on_map(const Database& database, const py::object& pairs) {
  return for_cell_pairs<std::uint8_t>(pairs, [&](std::span<const CellPair> chunk, auto out) {
    database.first_moves(chunk, {reinterpret_cast<Move*>(out.data()), out.size()});
  });
}

Array<double> distances_on_map(const Database& database, const py::object& pairs) {
  return for_cell_pairs<double>(pairs, [&](std::span<const CellPair> chunk, auto out) {
    std::ranges::transform(chunk, out.begin(), [&](CellPair pair) {
      return database.distance(pair.from, pair.to)
          .value_or(std::numeric_limits<double>::infinity());
    });
  });
}

Array<std::int64_t> moves_on_graph(const GraphDatabase& database, const py::object& pairs) {
  return for_node_pairs(pairs,
                        [&](NodeId from, NodeId to) { return next_node(database, from, to); });
}

Array<std::int64_t> distances_on_graph(const GraphDatabase& database, const py::object& pairs) {
  return for_node_pairs(pairs, [&](NodeId from, NodeId to) { return database.distance(from, to); });
}

}  // namespace chase::python
