#include "tests/cpd/checks.h"

#include <cmath>
#include <fstream>
#include <limits>
#include <vector>

#include "cpd/database/tables_access.h"
#include "cpd/support/random.h"
#include "tests/support/reference.h"

namespace chase::testing {
namespace {

bool same(double a, double b) { return a == b || std::abs(a - b) < 1e-7; }

// Walks, and so distances, cost a path's length a pair, so only some pairs get them.
bool gets_a_walk(std::size_t source, std::size_t target) { return (source * 7 + target) % 13 == 0; }

bool walk_is_right(const Database& paths, Cell from, Cell to, double truth) {
  std::vector<Cell> cells;
  for (const Cell at : paths.path(from, to)) cells.push_back(at);
  if (!same(paths.distance(from, to).value_or(kNoPath), truth)) return false;
  if (cells.empty()) return truth == kNoPath;
  double cost = 0;
  for (std::size_t i = 1; i < cells.size(); ++i)
    cost += step_cost(paths.map(), paths.moves(), cells[i - 1], cells[i]);
  return cells.front() == from && cells.back() == to && same(cost, truth);
}

bool walk_is_right(const GraphDatabase& paths, NodeId from, NodeId to, double truth) {
  std::vector<NodeId> nodes;
  for (const NodeId at : paths.path(from, to)) nodes.push_back(at);
  const auto distance = paths.distance(from, to);
  if (!distance) return truth == kNoPath && nodes.empty();
  return static_cast<double>(*distance) == truth && !nodes.empty() && nodes.front() == from &&
         nodes.back() == to;
}

bool walks_agree(const Database& paths, const Database& other, Cell at, Cell goal) {
  Cursor cursor(other, at);
  // With the corners' rows a path may be another of the same length.
  const bool by_first_moves = paths.rows() == RowSet::cells;
  std::vector<Cell> cells;
  for (const Cell cell : other.path(at, goal)) cells.push_back(cell);
  if (!std::ranges::equal(cells, paths.path(at, goal))) return false;
  for (const Cell cell : cells) {
    const Move move = paths.first_move(at, goal);
    if ((by_first_moves && cell != at) || cursor.step_toward(goal) != move) return false;
    at = step(at, move);
  }
  return paths.first_move(at, goal) == Move::none;
}

Tables without_avx2(Tables tables) {
  tables.use_avx2 = false;
  return tables;
}

Cost seeded_cost(GraphKind kind, Random& random) {
  const auto draw = static_cast<Cost>(random.below(5));
  if (kind == GraphKind::free_arcs) return draw / 3 * draw;
  return kind == GraphKind::dear ? 0xffffffff - draw : 1 + draw;
}

std::uint32_t seeded_degree(GraphKind kind, std::uint64_t seed, Random& random) {
  constexpr std::array kAroundTheHubLimit{62U, 63U, 64U, 65U, 300U};
  if (kind == GraphKind::hubs && random.chance(0.05)) return kAroundTheHubLimit[random.below(5)];
  const std::uint64_t dense = seed % 2 == 0 ? 32 : 64;
  const std::uint64_t thin = kind == GraphKind::sparse ? 3 : 5;
  return static_cast<std::uint32_t>(random.below(kind == GraphKind::dense ? dense : thin));
}

}  // namespace

::testing::AssertionResult matches_dijkstra(const Database& paths) {
  const Map& map = paths.map();
  for (const Cell to : map.passable_cells()) {
    const std::vector<double> truth = reference_distances(map, paths.moves(), to);
    for (std::size_t i = 0; i < map.cell_count(); ++i) {
      const Cell from = map.cell_at(i);
      const Move move = paths.first_move(from, to);
      const Cell next = step(from, move);
      bool right = paths.reachable(from, to) == (truth[i] != kNoPath);
      if (from == to || truth[i] == kNoPath) {
        right &= move == Move::none && paths.first_move(to, from) == Move::none;
      } else {
        right &= map.contains(next) &&
                 same(step_cost(map, paths.moves(), from, next) + truth[map.index(next)], truth[i]);
      }
      if (!right || (gets_a_walk(i, map.index(to)) && !walk_is_right(paths, from, to, truth[i]))) {
        return ::testing::AssertionFailure()
               << (right ? "path" : "move") << " from " << from << " to " << to;
      }
    }
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult matches_dijkstra(const GraphDatabase& paths) {
  const auto count = static_cast<NodeId>(paths.graph().node_count());
  std::vector<std::vector<double>> truth;
  truth.reserve(count);
  for (NodeId from = 0; from < count; ++from)
    truth.push_back(reference_distances(paths.graph(), from));
  for (NodeId from = 0; from < count; ++from) {
    for (NodeId to = 0; to < count; ++to) {
      const auto arc = paths.first_move(from, to);
      const bool reachable = truth[from][to] != kNoPath;
      const bool right = arc ? reachable && from != to && arc->tail == from &&
                                   arc->cost + truth[arc->head][to] == truth[from][to]
                             : !reachable || from == to;
      if (!right || paths.reachable(from, to) != reachable ||
          !walk_is_right(paths, from, to, truth[from][to])) {
        return ::testing::AssertionFailure() << "from " << from << " to " << to;
      }
    }
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult every_lookup_agrees(const Database& paths) {
  constexpr std::size_t kWalks = 30;
  std::vector<CellPair> pairs = any_pairs(paths.map(), 2001);
  pairs[7] = {{std::numeric_limits<int>::min(), 0}, {1, std::numeric_limits<int>::max()}};
  pairs[8].to = pairs[8].from;
  for (const Database& other : {paths, portable(paths)}) {
    std::vector<Move> moves(pairs.size() + 1, Move::west);
    other.first_moves(pairs, moves);
    if (moves.back() != Move::west) return ::testing::AssertionFailure() << "a move too many";
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto [from, to] = pairs[i];
      if (moves[i] != paths.first_move(from, to) || moves[i] != other.first_move(from, to) ||
          (i < kWalks && !walks_agree(paths, other, from, to))) {
        return ::testing::AssertionFailure() << "from " << from << " to " << to;
      }
    }
  }
  return ::testing::AssertionSuccess();
}

Database portable(const Database& paths) {
  return database_of<Database>(without_avx2(tables_of(paths)));
}

GraphDatabase portable(const GraphDatabase& paths) {
  return database_of<GraphDatabase>(without_avx2(tables_of(paths)));
}

std::vector<CellPair> any_pairs(const Map& map, std::size_t count) {
  Random random(3);
  const auto cell = [&] {
    const int x = static_cast<int>(random.below(map.width() + 2)) - 1;
    return Cell{x, static_cast<int>(random.below(map.height() + 2)) - 1};
  };
  std::vector<CellPair> pairs(count);
  for (CellPair& pair : pairs) pair = {cell(), cell()};
  return pairs;
}

void with_each_byte_flipped(const std::filesystem::path& file, const std::function<void()>& check) {
  std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
  const auto size = static_cast<std::streamoff>(std::filesystem::file_size(file));
  for (std::streamoff i = 0; i < size && !::testing::Test::HasFailure(); ++i) {
    SCOPED_TRACE(i);
    const int sound = stream.seekg(i).get();
    stream.seekp(i).put(static_cast<char>(sound ^ 1 << i % 8)).flush();
    check();
    stream.seekp(i).put(static_cast<char>(sound)).flush();
  }
}

Graph seeded_graph(GraphKind kind, std::uint64_t seed, std::uint32_t most_nodes) {
  Random random(seed, static_cast<std::uint64_t>(kind));
  const auto draw = [&](std::uint64_t bound) {
    return static_cast<std::uint32_t>(random.below(bound));
  };
  const std::uint32_t count = 1 + draw(most_nodes);
  std::vector<Arc> arcs;
  for (NodeId tail = 0; tail < count; ++tail) {
    const std::uint32_t arc_count = seeded_degree(kind, seed, random);
    const std::uint32_t reach = arc_count > 5 ? count : (kind == GraphKind::parallel ? 2 : 9);
    for (std::uint32_t i = 0; i < arc_count; ++i) {
      const NodeId near = (tail + count * reach + draw(2 * reach + 1) - reach) % count;
      arcs.push_back({tail, draw(50) == 0 ? draw(count) : near, seeded_cost(kind, random)});
      if (kind == GraphKind::roadmap) arcs.push_back({arcs.back().head, tail, arcs.back().cost});
    }
  }
  return {count, arcs};
}

Map with_seeded_terrain(Map map, std::uint64_t seed) {
  const std::vector<double> costs{3, 2.5, 0.5, seed % 3 == 0 ? 654.99 : 1};
  Random random(seed);
  for (std::size_t patch = 0; patch <= map.cell_count() / 30; ++patch) {
    const Cell corner = map.cell_at(random.below(map.cell_count()));
    const double cost = costs[random.below(costs.size())];
    for (int i = 0; i < 12; ++i) {
      if (const Cell at{corner.x + i % 4, corner.y + i / 4}; map.passable(at))
        map.set_cost(at, cost);
    }
  }
  return map;
}

}  // namespace chase::testing
