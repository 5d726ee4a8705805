// The batches of scripts/measuring/batches.py, as a C++ user would write them. Each function
// answers `count` pairs from the database in `file`, and returns the seconds that its second pass
// took.
#include <chrono>
#include <cmath>

#include "cpd/database/database_file.h"

namespace {

template <class Batch>
double warm_seconds(Batch batch) {
  batch();
  const auto start = std::chrono::steady_clock::now();
  batch();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

extern "C" double first_moves(const char* file, const chase::CellPair* pairs, std::size_t count,
                              chase::Move* moves) {
  const chase::Database paths = chase::read_database(file);
  return warm_seconds([&] { paths.first_moves({pairs, count}, {moves, count}); });
}

extern "C" double distances(const char* file, const chase::CellPair* pairs, std::size_t count,
                            double* lengths) {
  const chase::Database paths = chase::read_database(file);
  return warm_seconds([&] {
    for (std::size_t i = 0; i < count; ++i) {
      lengths[i] = paths.distance(pairs[i].from, pairs[i].to).value_or(HUGE_VAL);
    }
  });
}

extern "C" double next_nodes(const char* file, const chase::NodeId* pairs, std::size_t count,
                             std::int64_t* nodes) {
  const chase::GraphDatabase paths = chase::read_graph_database(file);
  return warm_seconds([&] {
    for (std::size_t i = 0; i < count; ++i) {
      const auto arc = paths.first_move(pairs[2 * i], pairs[2 * i + 1]);
      nodes[i] = arc ? std::int64_t{arc->head} : -1;
    }
  });
}
