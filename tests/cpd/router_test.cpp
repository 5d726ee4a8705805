#include "cpd/search/router.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <set>

#include "cpd/build/build.h"
#include "cpd/oracle/oracle.h"
#include "cpd/support/random.h"
#include "cpd/support/text.h"
#include "tests/cpd/checks.h"
#include "tests/support/reference.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

// Of the reference's sums of doubles.
bool same_cost(double a, double b) { return a == b || std::abs(a - b) < 1e-12 * std::min(a, b); }

// What a router should stand for, in plain terms.
struct Model {
  Map map;  // closed cells are blocked
  std::set<Cell> closed;
  Moves moves;

  bool wall(Cell cell) const { return !map.passable(cell) && !closed.contains(cell); }

  // Where a unit of that size can stand.
  Model widened(int size) const {
    Model wide{Map(map.width(), map.height()), {}, moves};
    for (std::size_t i = 0; i < map.cell_count(); ++i) {
      const Cell corner = map.cell_at(i);
      std::vector<Cell> square(static_cast<std::size_t>(size) * size);
      for (int j = 0; j < size * size; ++j) square[j] = {corner.x + j % size, corner.y + j / size};
      if (std::ranges::any_of(square, [&](Cell cell) { return wall(cell); })) continue;
      std::uint32_t dearest = 0;
      for (const Cell cell : square) dearest = std::max(dearest, map.cost_percent(cell));
      wide.map.set_cost(corner, dearest / 100.0);
      if (std::ranges::all_of(square, [&](Cell cell) { return map.passable(cell); })) {
        wide.map.set_passable(corner, true);
      } else {
        wide.closed.insert(corner);
      }
    }
    return wide;
  }
};

// The right answers for paths to the nearest of some goals, by the reference Dijkstra.
class Truth {
 public:
  Truth(const Model& model, std::vector<Cell> goals)
      : model_(model), goals_(std::move(goals)), distances_(model.map.cell_count(), kNoPath) {
    for (const Cell goal : goals_) {
      if (!model.map.passable(goal)) continue;
      std::ranges::transform(distances_, reference_distances(model.map, model.moves, goal),
                             distances_.begin(), [](double a, double b) { return std::min(a, b); });
    }
  }

  double distance(Cell from) const {
    if (model_.wall(from)) return kNoPath;
    if (std::ranges::count(goals_, from) > 0) return 0;
    double least = kNoPath;
    for (const Move move : kAllMoves) least = std::min(least, by(from, move));
    return least;
  }

  Move move(Cell from) const {
    const double least = distance(from);
    if (least == 0 || least == kNoPath) return Move::none;
    for (const int value : {4, 5, 6, 7, 0, 1, 2, 3}) {
      if (same_cost(by(from, kAllMoves[value]), least)) return kAllMoves[value];
    }
    return Move::none;
  }

  std::vector<Cell> path(Cell from) const {
    if (distance(from) == kNoPath) return {};
    std::vector<Cell> cells{from};
    while (distance(cells.back()) > 0) cells.push_back(step(cells.back(), move(cells.back())));
    return cells;
  }

 private:
  double by(Cell from, Move move) const {
    const double cost = step_cost(model_.map, model_.moves, from, step(from, move));
    return cost == kNoPath ? cost : cost + distances_[model_.map.index(step(from, move))];
  }

  const Model& model_;
  std::vector<Cell> goals_;
  std::vector<double> distances_;
};

// Plain ground; whole costs; and costs that need weights of 64 bits.
const std::vector<std::vector<double>> kCostSets{
    {1}, {1, 2, 3}, {0.5, 1, 1.5}, {0.01, 1, 7.77, 655}};

// A router and its model under one run of random edits.
class Trial {
 public:
  Trial(const Map& map, std::uint64_t seed)
      : model_{map, {}, seed % 3 == 0 ? Moves::four : Moves::eight},
        router_(map, model_.moves),
        costs_(kCostSets[seed % kCostSets.size()]),
        random_(seed) {}

  int paths_found = 0;
  int paths_lacking = 0;

  void run(int turns, int widest_edit) {
    for (int turn = 0; turn < turns && !::testing::Test::HasFailure(); ++turn) {
      SCOPED_TRACE(concat("turn ", turn));
      for (int edits = draw(3); edits >= 0; --edits) edit(draw(3) == 0 ? widest_edit : 1);
      const int size = draw(4) == 0 ? 2 + draw(2) : 1;
      const Model model = size == 1 ? model_ : model_.widened(size);
      check_one_goal(model, size);
      if (turn % 3 == 0) check_several_goals(model, size);
      if (turn % 3 == 1) check_nearest_reachable(model, size);
    }
    check_cells();
  }

 private:
  int draw(int bound) { return static_cast<int>(random_.below(bound)); }

  // Mostly an open cell, but also any other, on the map or just off it.
  Cell any_cell(const Map& map) {
    Cell cell;
    for (int tries = 0; tries < 3 && (tries == 0 || !map.passable(cell)); ++tries)
      cell = {draw(map.width() + 2) - 1, draw(map.height() + 2) - 1};
    return cell;
  }

  std::vector<Cell> any_cells(const Map& map, int count) {
    std::vector<Cell> cells(count);
    for (Cell& cell : cells) cell = any_cell(map);
    return cells;
  }

  void edit(int widest) {
    Map& map = model_.map;
    const Cell low{draw(map.width()), draw(map.height())};
    const Cell high{std::min(low.x + draw(widest), map.width() - 1),
                    std::min(low.y + draw(widest), map.height() - 1)};
    const int kind = draw(4);
    const double cost = costs_[random_.below(costs_.size())];
    if (kind == 0) router_.set_cost(low, high, cost);
    if (kind == 1) router_.close(high, low);
    if (kind >= 2) router_.open({low.x, high.y}, {high.x, low.y});
    for (Cell cell = low; cell.y <= high.y; ++cell.y) {
      for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
        if (kind == 0) map.set_cost(cell, cost);
        if (kind == 1 && map.passable(cell)) model_.closed.insert(cell);
        if (kind >= 2) model_.closed.erase(cell);
        if (kind >= 1) map.set_passable(cell, kind >= 2);
      }
    }
  }

  void check_one_goal(const Model& model, int size) {
    const Cell goal = any_cell(model.map);
    const Truth truth(model, {goal});
    std::vector<CellPair> pairs;
    for (const Cell start : any_cells(model.map, 1 + draw(20))) pairs.push_back({start, goal});
    pairs.push_back({goal, goal});
    std::vector<Move> moves(pairs.size());
    std::vector<std::optional<double>> distances(pairs.size());
    router_.first_moves(pairs, moves, size);
    router_.distances(pairs, distances, size);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Cell start = pairs[i].from;
      ASSERT_PRED2(same_cost, distances[i].value_or(kNoPath), truth.distance(start));
      ASSERT_EQ(router_.distance(start, goal, size), distances[i]);
      ASSERT_EQ(moves[i], truth.move(start));
      ASSERT_EQ(router_.first_move(start, goal, size), moves[i]);
      ++(distances[i] ? paths_found : paths_lacking);
    }
    ASSERT_EQ(router_.path(pairs[0].from, goal, size), truth.path(pairs[0].from));
  }

  void check_several_goals(const Model& model, int size) {
    const std::vector<Cell> goals = any_cells(model.map, draw(5));
    std::vector<Cell> starts = any_cells(model.map, 10);
    starts.insert(starts.end(), goals.begin(), goals.end());
    const Truth truth(model, goals);
    std::vector<Move> moves(starts.size());
    router_.first_moves_to_nearest(starts, goals, moves, size);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      ASSERT_EQ(moves[i], truth.move(starts[i]));
      const double least = truth.distance(starts[i]);
      const auto first = std::ranges::find_if(goals, [&](Cell goal) {
        return same_cost(router_.distance(starts[i], goal, size).value_or(kNoPath), least);
      });
      ASSERT_EQ(router_.nearest_goal(starts[i], goals, size),
                least == kNoPath ? std::nullopt : std::optional(*first));
    }
  }

  void check_nearest_reachable(const Model& model, int size) {
    const Map& map = model.map;
    const Cell start = any_cell(map);
    if (model.wall(start)) {
      ASSERT_FALSE(router_.nearest_reachable(start, any_cell(map), size));
      return;
    }
    const std::vector<double> distances = reference_distances(map, model.moves, start);
    for (int i = 0; i < 6; ++i) {
      const Cell goal{draw(map.width() + 10) - 5, draw(map.height() + 10) - 5};
      const auto flight = [&](Cell at) {
        return (at.x - goal.x) * (at.x - goal.x) + (at.y - goal.y) * (at.y - goal.y);
      };
      Cell best = start;
      for (const Cell cell : map.passable_cells()) {
        const double cost = distances[map.index(cell)];
        const double least = distances[map.index(best)];
        const bool cheaper = cost < least && !same_cost(cost, least);
        if (cost != kNoPath && std::pair(flight(cell), !cheaper) < std::pair(flight(best), true))
          best = cell;
      }
      ASSERT_EQ(router_.nearest_reachable(start, goal, size), best);
    }
  }

  void check_cells() {
    ASSERT_TRUE(router_.map() == model_.map);
    for (const Cell cell : any_cells(model_.map, 20)) {
      ASSERT_EQ(router_.passable(cell), model_.map.passable(cell));
      ASSERT_EQ(router_.closed(cell), model_.closed.contains(cell));
    }
  }

  Model model_;
  Router router_;
  const std::vector<double>& costs_;
  Random random_;
};

TEST(Router, AgreesWithDijkstraThroughRandomEdits) {
  int found = 0;
  int lacking = 0;
  for (std::uint64_t seed = 0; seed < 96 && !HasFailure(); ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    Map map = seeded_map(seed, 36);
    for (const Cell cell : map.passable_cells()) {
      if (seed % 5 == 0 && cell.x % 7 < 3) map.set_cost(cell, 2.5);
    }
    Trial trial(map, seed);
    trial.run(60, 6);
    found += trial.paths_found;
    lacking += trial.paths_lacking;
  }
  EXPECT_GT(found, 20'000);
  EXPECT_GT(lacking, 5000);
}

TEST(Router, AgreesWithDijkstraAsSolidRockIsDugAndOpenGroundIsBuiltOn) {
  for (std::uint64_t seed = 0; seed < 8 && !HasFailure(); ++seed) {
    SCOPED_TRACE(concat("seed ", seed));
    Trial trial(Map(56, 48, seed % 2 == seed / 4), seed);
    trial.run(120, 20);
    EXPECT_GT(trial.paths_found, 200);
  }
}

// One corridor, two cells wide, that winds over the whole map.
Map winding_map(int side) {
  Map map(side, side, true);
  for (int y = 2; y < side; y += 3) {
    for (int x = 2; x < side; ++x) map.set_passable({y % 2 == 0 ? x - 2 : x, y}, false);
  }
  return map;
}

TEST(Router, WidensItsWeightsBeforeALongDearPathOverflowsThem) {
  Map map = winding_map(200);
  oracle::Oracle paths(map, Moves::eight);
  std::set<std::size_t> widths;
  for (const double cost : {1.0, 3.0, 654.99}) {
    for (const Cell cell : map.passable_cells()) {
      map.set_cost(cell, cell.x == 100 ? 1 : cost);
      paths.set(cell, {oracle::Status::open, static_cast<std::uint16_t>(map.cost_percent(cell))});
    }
    const Model model{map, {}, Moves::eight};
    const Truth truth(model, {{0, 0}});
    for (const Cell start : {Cell{0, 199}, Cell{199, 199}, Cell{57, 100}, Cell{100, 4}}) {
      EXPECT_PRED2(same_cost, paths.route(start, {0, 0}).cost(), truth.distance(start));
      EXPECT_EQ(paths.route(start, {0, 0}).move, truth.move(start));
    }
    widths.insert(paths.weight_bytes());
  }
  EXPECT_EQ(widths, (std::set<std::size_t>{4, 8, 16}));
}

// Across a square of four cells, the diagonal and the way round a corner all but tie.
TEST(Router, TellsApartPathsThatDifferOnlyFarIntoTheSquareRootOf2) {
  // Convergents of the root, from above and from below by turns.
  for (const auto& [straight, diagonal] : {std::pair{577, 408},
                                           {1393, 985},
                                           {3363, 2378},
                                           {8119, 5741},
                                           {19601, 13860},
                                           {47321, 33461}}) {
    // In hundredths, the way round costs `straight`, and the diagonal root 2 times `diagonal`.
    Map map(2, 2, true);
    map.set_cost({0, 1}, diagonal / 100.0);
    map.set_cost({1, 0}, diagonal / 100.0);
    map.set_cost({0, 0}, (straight - diagonal) / 100.0);
    map.set_cost({1, 1}, 655);
    const bool diagonal_is_shorter =
        std::int64_t{2} * diagonal * diagonal < std::int64_t{straight} * straight;
    EXPECT_EQ(Router(map, Moves::eight).first_move({0, 1}, {1, 0}),
              diagonal_is_shorter ? Move::north_east : Move::north);
  }
}

TEST(Router, GivesTheSameAnswersWithoutAvx2AndAfterAnyEdits) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Map map = seeded_map(seed, 80);
    Random random(seed);
    const auto any_cell = [&] { return map.cell_at(random.below(map.cell_count())); };
    const std::vector<double>& costs = kCostSets[seed % kCostSets.size()];
    std::optional<ChosenSet> set("portable");
    oracle::Oracle edited(map, Moves::eight);
    set.reset();
    for (int i = 0; i < 40; ++i) {
      const Cell cell = any_cell();
      map.set_passable(cell, i % 2 == 0);
      map.set_cost(cell, costs[random.below(costs.size())]);
      edited.set(cell, {map.passable(cell) ? oracle::Status::open : oracle::Status::wall,
                        static_cast<std::uint16_t>(map.cost_percent(cell))});
      edited.update();
    }
    const Router fresh(map, Moves::eight);
    std::vector<Cell> path;
    for (int i = 0; i < 50; ++i) {
      const CellPair pair{any_cell(), any_cell()};
      edited.find_path(pair.from, pair.to, path);
      ASSERT_EQ(path, fresh.path(pair.from, pair.to));
      ASSERT_EQ(edited.route(pair.from, pair.to).move, fresh.first_move(pair.from, pair.to));
      ASSERT_EQ(edited.route(pair.from, pair.to).cost(),
                fresh.distance(pair.from, pair.to).value_or(0));
    }
  }
}

TEST(Router, TakesACostInHundredths) {
  Router router(build_database(Map(3, 1, true)));
  router.set_cost({1, 0}, 1.5);
  EXPECT_EQ(router.cost({1, 0}), 1.5);
  EXPECT_EQ(router.distance({0, 0}, {2, 0}), 2.5);
  router.set_cost({1, 0}, 0.254);
  router.close({1, 0});
  router.open({1, 0});
  EXPECT_EQ(router.distance({0, 0}, {2, 0}), 1.25);
}

TEST(Router, StartsWithADatabasesMovesAndTerrain) {
  Map map(3, 3, true);
  map.set_cost({2, 2}, 3);
  const Router router(build_database(map, {.moves = Moves::eight}));
  EXPECT_EQ(router.moves(), Moves::eight);
  EXPECT_EQ(router.distance({0, 0}, {1, 1}), std::numbers::sqrt2);
  EXPECT_EQ(router.distance({2, 0}, {2, 2}), 3);
}

TEST(Router, GoesRoundAClosedDoorAndThroughItOnceItOpens) {
  Router router(build_database(drawn_map({"...", ".#.", "..."})));
  router.close({1, 0});
  EXPECT_EQ(router.first_move({0, 0}, {2, 0}), Move::south);
  EXPECT_EQ(router.distance({0, 0}, {2, 0}), 6);
  router.open({1, 0});
  EXPECT_EQ(router.path({0, 0}, {2, 0}), (std::vector<Cell>{{0, 0}, {1, 0}, {2, 0}}));
}

TEST(Router, LetsAUnitLeaveAClosedCellButNotAWall) {
  Router router(drawn_map({"..#"}), Moves::four);
  router.close({1, 0}, {2, 0});
  EXPECT_EQ(router.first_move({1, 0}, {0, 0}), Move::west);
  EXPECT_EQ(router.first_move({0, 0}, {1, 0}), Move::none);
  router.open({1, 0});
  EXPECT_EQ(router.first_move({2, 0}, {0, 0}), Move::none);
  router.open({2, 0});
  EXPECT_EQ(router.distance({2, 0}, {0, 0}), 2);
}

TEST(Router, AnswersForCellsFarOffTheMap) {
  using Limits = std::numeric_limits<std::int32_t>;
  const Router router(Map(30, 30, true), Moves::eight);
  const Cell far{Limits::min(), Limits::max()};
  EXPECT_EQ(router.first_move({0, 0}, far), Move::none);
  EXPECT_TRUE(router.path(far, {0, 0}).empty());
  EXPECT_EQ(router.nearest_reachable({5, 5}, far), (Cell{0, 29}));
}

TEST(Router, AnswersABatchOfMixedGoalsAsFarAsThereIsRoom) {
  const Map map = winding_map(30);
  const Router router(map, Moves::eight);
  const std::vector<Cell> cells = map.passable_cells();
  std::vector<CellPair> pairs(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i)
    pairs[i] = {cells[i], cells[i % 3 == 0 ? i / 2 : i % 7 * 50]};
  std::vector<Move> moves(pairs.size(), Move::none);
  router.first_moves(pairs, std::span(moves).first(400));
  for (std::size_t i = 0; i < pairs.size(); ++i)
    ASSERT_EQ(moves[i], i < 400 ? router.first_move(pairs[i].from, pairs[i].to) : Move::none);
}

TEST(Router, ACopyIsEditedApartFromItsOriginal) {
  Router original(Map(40, 40, true), Moves::four);
  original.close({20, 0}, {20, 30});
  original.update(2);
  Router copy = original;
  copy.close({20, 31}, {20, 38});
  EXPECT_EQ(copy.distance({0, 0}, {39, 0}), 39 + 2 * 39);
  EXPECT_FALSE(copy.distance({0, 0}, {38, 0}, 2));
  EXPECT_EQ(original.distance({0, 0}, {38, 0}, 2), 38 + 2 * 31);
  copy = original;
  const Router moved = std::move(copy);
  EXPECT_EQ(moved.distance({0, 0}, {39, 0}), 39 + 2 * 31);
}

TEST(Router, RefusesBadEditsAndChangesNothing) {
  const Map map(3, 1, true);
  Router router(map, Moves::four);
  EXPECT_THROW(router.open({-1, 0}), std::invalid_argument);
  EXPECT_THROW(router.close({0, 0}, {3, 0}), std::invalid_argument);
  for (const double cost : {0.0, 0.004, -1.0, 655.01, 1e300, std::nan("")})
    EXPECT_THROW(router.set_cost({0, 0}, cost), std::invalid_argument);
  EXPECT_THROW(router.cost({0, 1}), std::invalid_argument);
  for (const int size : {0, Router::kWidestUnit + 1})
    EXPECT_THROW(router.first_move({0, 0}, {1, 0}, size), std::invalid_argument);
  EXPECT_THROW(Router(map, static_cast<Moves>(6)), std::invalid_argument);
  EXPECT_TRUE(router.map() == map);
}

template <class Action>
std::uint64_t work_of(Action action) {
  const std::uint64_t before = oracle::Oracle::work();
  action();
  return oracle::Oracle::work() - before;
}

TEST(Router, DoesOnlyTheWorkThatAQueryNeeds) {
  const oracle::Oracle empty(Map(100, 100, true), Moves::eight);
  EXPECT_EQ(work_of([&] { empty.route({0, 0}, {99, 50}); }), 1U);
  const std::uint64_t build = work_of([&] { empty.update(); });

  oracle::Oracle paths = empty;
  EXPECT_EQ(work_of([&] { paths.set({10, 10}, {oracle::Status::closed}); }), 0U);
  EXPECT_EQ(work_of([&] { paths.route({0, 50}, {99, 50}); }), 1U);
  const std::uint64_t detour = work_of([&] { paths.route({0, 0}, {20, 20}); });
  EXPECT_GT(detour, 1U);
  EXPECT_LT(detour, build / 20);

  paths = empty;
  EXPECT_EQ(work_of([&] { paths.update(); }), 0U);
  EXPECT_EQ(paths.route({0, 0}, {20, 20}).factors.straight, 0U);
}

}  // namespace
}  // namespace chase::testing
