#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <string>
#include <thread>
#include <vector>

#include "cpd/build/build.h"
#include "cpd/c/chase.h"
#include "cpd/grid/map_generator.h"
#include "cpd/search/router.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/platform.h"
#include "cpd/support/random.h"
#include "tests/cpd/checks.h"
#include "tests/support/reference.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

using ::testing::HasSubstr;

struct FreeHandle {
  void operator()(chase_map* map) const { chase_map_free(map); }
  void operator()(chase_database* database) const { chase_database_free(database); }
  void operator()(chase_router* router) const { chase_router_free(router); }
  void operator()(void* bytes) const { chase_bytes_free(bytes); }
};

template <class T>
using Owned = std::unique_ptr<T, FreeHandle>;

// The result of a call that must succeed.
template <class Result, class... Parameters, class... Arguments>
Result result_of(chase_status (*call)(Parameters...), Arguments... arguments) {
  Result result{};
  EXPECT_EQ(call(arguments..., &result), CHASE_OK) << chase_error_message();
  return result;
}

template <class T>
Owned<T> made_by(auto call, auto... arguments) {
  return Owned<T>(result_of<T*>(call, arguments...));
}

// As a careful caller gets a path: first its length.
template <class Item>
std::vector<Item> list_of(auto call, auto... arguments) {
  std::vector<Item> items(result_of<std::size_t>(call, arguments..., nullptr, std::size_t{0}));
  EXPECT_EQ(result_of<std::size_t>(call, arguments..., items.data(), items.size()), items.size());
  return items;
}

std::vector<Cell> cells_by(auto call, auto... arguments) {
  std::vector<Cell> cells;
  for (const chase_cell cell : list_of<chase_cell>(call, arguments...))
    cells.push_back({cell.x, cell.y});
  return cells;
}

chase_cell in_c(Cell cell) { return {cell.x, cell.y}; }

Owned<chase_map> in_c(const Map& map) {
  std::vector<std::uint8_t> passable(map.cell_count());
  std::vector<double> costs(map.cell_count());  // 0 for a wall, which is not read
  for (const Cell cell : map.passable_cells()) {
    passable[map.index(cell)] = 255;
    costs[map.index(cell)] = map.cost_percent(cell) / 100.0;
  }
  return made_by<chase_map>(chase_map_create, map.width(), map.height(), passable.data(),
                            costs.data());
}

void expect_same_cells(const Owned<chase_map>& own, const Map& map) {
  std::int32_t width = 0;
  EXPECT_EQ(result_of<std::int32_t>(chase_map_size, own.get(), &width), map.height());
  EXPECT_EQ(width, map.width());
  for (const auto& [cell, other] : any_pairs(map, 200)) {
    EXPECT_EQ(result_of<double>(chase_map_cost, own.get(), in_c(cell)),
              map.passable(cell) ? map.cost_percent(cell) / 100.0 : kNoPath);
  }
}

double dijkstras_distance(const Map& map, Moves moves, Cell from, Cell to) {
  if (!map.passable(from) || !map.passable(to)) return kNoPath;
  return reference_distances(map, moves, from)[map.index(to)];
}

bool is_about(double a, double b) { return a == b || std::abs(a - b) < 1e-7; }

void expect_same_answers(const Owned<chase_database>& own, const Database& paths) {
  std::vector<chase_pair> pairs;
  std::vector<chase_move> moves;
  for (const auto& [from, to] : any_pairs(paths.map(), 60)) {
    const auto [a, b] = pairs.emplace_back(chase_pair{in_c(from), in_c(to)});
    moves.push_back(result_of<chase_move>(chase_database_first_move, own.get(), a, b));
    EXPECT_EQ(static_cast<Move>(moves.back()), paths.first_move(from, to));
    EXPECT_PRED2(is_about, result_of<double>(chase_database_distance, own.get(), a, b),
                 dijkstras_distance(paths.map(), paths.moves(), from, to));
    EXPECT_TRUE(
        std::ranges::equal(cells_by(chase_database_path, own.get(), a, b), paths.path(from, to)));
    EXPECT_TRUE(std::ranges::equal(cells_by(chase_database_waypoints, own.get(), a, b),
                                   paths.waypoints(from, to)));
  }
  std::vector<chase_move> batch(pairs.size());
  EXPECT_EQ(chase_database_first_moves(own.get(), pairs.data(), pairs.size(), batch.data()),
            CHASE_OK);
  EXPECT_EQ(batch, moves);
}

// The status of a failed call, and a part of its message.
::testing::AssertionResult fails(chase_status status, chase_status wanted, std::string_view cause) {
  const std::string_view message = chase_error_message();
  if (status == wanted && message.find(cause) != message.npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "status " << status << ": " << message;
}

TEST(CInterface, ADatabaseAnswersRightlyHoweverItWasBuiltOrOpened) {
  const ScratchFolder folder;
  const std::string file = platform::text_of(folder.path() / u8"\u5730\u56fe.cpd");
  for (const std::int32_t rows : {CHASE_ROWS_ALL, CHASE_ROWS_CELLS, CHASE_ROWS_CORNERS}) {
    const bool terrain = rows == CHASE_ROWS_CELLS;
    const Map rooms = generate_rooms({25, 19, 1}, 8);
    const Map map = terrain ? with_seeded_terrain(rooms, 1) : rooms;
    const Database paths = build_database(
        map, {.moves = Moves::eight, .distance_index = terrain, .rows = static_cast<RowSet>(rows)});
    const chase_build_options options{rows, terrain ? 1 : 0, 2, nullptr, nullptr};
    const auto built = made_by<chase_database>(chase_database_build, in_c(map).get(), 8, &options);
    expect_same_answers(built, paths);
    expect_same_cells(made_by<chase_map>(chase_database_map, built.get()), map);
    for (const std::int32_t form : {CHASE_COMPACT, CHASE_MAPPED}) {
      void* start = nullptr;
      const auto size = result_of<std::size_t>(chase_database_to_bytes, built.get(), form, &start);
      const Owned<void> bytes(start);
      EXPECT_TRUE(std::string_view(static_cast<char*>(start), size) ==
                  database_bytes(paths, {.form = static_cast<FileForm>(form)}));
      expect_same_answers(made_by<chase_database>(chase_database_view, start, size), paths);
      const auto copied = made_by<chase_database>(chase_database_parse, start, size);
      std::fill_n(static_cast<char*>(start), size, '?');
      expect_same_answers(copied, paths);
      EXPECT_EQ(chase_database_write(built.get(), form, file.c_str()), CHASE_OK);
      expect_same_answers(made_by<chase_database>(chase_database_read, file.c_str()), paths);
    }
  }
  EXPECT_TRUE(std::filesystem::exists(folder.path() / u8"\u5730\u56fe.cpd"));
}

TEST(CInterface, AGraphsDatabaseGivesArcsNodesAndDistancesPast32Bits) {
  const std::vector<chase_arc> arcs{
      {0, 1, 5}, {1, 2, 4000000000}, {0, 2, 4000000009}, {2, 3, 4000000000}};
  const auto own =
      made_by<chase_database>(chase_database_build_graph, 5U, arcs.data(), arcs.size(), nullptr);
  std::uint32_t nodes = 0;
  EXPECT_EQ(result_of<std::int32_t>(chase_database_info, own.get(), &nodes), 0);
  EXPECT_EQ(nodes, 5U);
  EXPECT_EQ(result_of<std::uint64_t>(chase_graph_distance, own.get(), 0U, 3U), 8000000005U);
  EXPECT_EQ(list_of<NodeId>(chase_graph_path, own.get(), 0U, 3U),
            (std::vector<NodeId>{0, 1, 2, 3}));
  const auto first = result_of<chase_arc>(chase_graph_first_arc, own.get(), 0U, 3U);
  EXPECT_EQ((Arc{first.tail, first.head, first.cost}), (Arc{0, 1, 5}));
  for (const NodeId beyond : {4U, 5U, CHASE_NO_NODE}) {
    EXPECT_EQ(result_of<std::uint64_t>(chase_graph_distance, own.get(), 0U, beyond),
              CHASE_NO_DISTANCE);
    EXPECT_TRUE(list_of<NodeId>(chase_graph_path, own.get(), beyond, 0U).empty());
    EXPECT_EQ(result_of<chase_arc>(chase_graph_first_arc, own.get(), 0U, beyond).head,
              CHASE_NO_NODE);
  }
  chase_move move = 0;
  EXPECT_TRUE(fails(chase_database_first_move(own.get(), {0, 0}, {1, 0}, &move), CHASE_BAD_ARGUMENT,
                    "of a graph, not of a map"));
}

void expect_same_routes(const chase_router* own, const Router& router, int size,
                        const std::vector<Cell>& cells) {
  const auto as_cell = [](chase_cell cell) { return Cell{cell.x, cell.y}; };
  std::vector<chase_cell> places;
  std::vector<chase_pair> pairs;
  std::vector<chase_move> moves;
  std::vector<double> distances;
  const Cell goal = cells[0];
  for (const Cell from : cells) {
    const auto [a, b] = pairs.emplace_back(chase_pair{in_c(from), in_c(goal)});
    places.push_back(a);
    moves.push_back(result_of<chase_move>(chase_router_first_move, own, size, a, b));
    distances.push_back(result_of<double>(chase_router_distance, own, size, a, b));
    EXPECT_EQ(static_cast<Move>(moves.back()), router.first_move(from, goal, size));
    EXPECT_EQ(distances.back(), router.distance(from, goal, size).value_or(kNoPath));
    EXPECT_EQ(cells_by(chase_router_path, own, size, a, b), router.path(from, goal, size));
    EXPECT_EQ(as_cell(result_of<chase_cell>(chase_router_nearest_reachable, own, size, a, b)),
              router.nearest_reachable(from, goal, size).value_or(Cell{-1, -1}));
    EXPECT_EQ(result_of<double>(chase_router_cost, own, a),
              router.passable(from) ? router.cost(from) : kNoPath);
  }
  const std::size_t count = cells.size();
  std::vector<chase_move> batch(count);
  std::vector<double> costs(count);
  EXPECT_EQ(chase_router_first_moves(own, size, pairs.data(), count, batch.data()), CHASE_OK);
  EXPECT_EQ(chase_router_distances(own, size, pairs.data(), count, costs.data()), CHASE_OK);
  EXPECT_EQ(batch, moves);
  EXPECT_EQ(costs, distances);

  const auto goals = std::span(cells).first(2);
  std::vector<Move> to_nearest(count);
  router.first_moves_to_nearest(cells, goals, to_nearest, size);
  EXPECT_EQ(chase_router_first_moves_to_nearest(own, size, places.data(), count, places.data(), 2,
                                                batch.data()),
            CHASE_OK);
  EXPECT_TRUE(std::ranges::equal(batch, to_nearest, {},
                                 [](chase_move move) { return static_cast<Move>(move); }));
  EXPECT_EQ(as_cell(result_of<chase_cell>(chase_router_nearest_goal, own, size, places[2],
                                          places.data(), goals.size())),
            router.nearest_goal(cells[2], goals, size).value_or(Cell{-1, -1}));
}

TEST(CInterface, ARouterFollowsItsEditsAndLeavesItsCopyAlone) {
  const Map map = generate_rooms({30, 24, 1}, 7);
  Router router(map, Moves::eight);
  const auto own = made_by<chase_router>(chase_router_create, in_c(map).get(), 8);
  const auto copy = made_by<chase_router>(chase_router_copy, own.get());
  Random random(1);
  const auto any_cell = [&] { return map.cell_at(random.below(map.cell_count())); };
  for (int turn = 0; turn < 30; ++turn) {
    const std::vector<Cell> cells{any_cell(), any_cell(), any_cell(), any_cell(), any_cell()};
    const Cell beside{cells[1].x, std::max(cells[1].y - 2, 0)};
    router.open(cells[2], cells[3]);
    router.close(cells[1], beside);
    router.set_cost(cells[3], cells[4], 1 + turn % 3);
    EXPECT_EQ(chase_router_open(own.get(), in_c(cells[2]), in_c(cells[3])), CHASE_OK);
    EXPECT_EQ(chase_router_close(own.get(), in_c(cells[1]), in_c(beside)), CHASE_OK);
    EXPECT_EQ(chase_router_set_cost(own.get(), in_c(cells[3]), in_c(cells[4]), 1 + turn % 3),
              CHASE_OK);
    EXPECT_EQ(chase_router_update(own.get(), 1 + turn % 2), CHASE_OK);
    expect_same_routes(own.get(), router, 1 + turn % 2, cells);
  }
  expect_same_cells(made_by<chase_map>(chase_router_map, own.get()), router.map());
  expect_same_cells(made_by<chase_map>(chase_router_map, copy.get()), map);
}

TEST(CInterface, ReadsAMapWithTheLettersAndCostsThatItIsGiven) {
  const ScratchFolder folder;
  const std::string text = "type octile\r\nheight 1\r\nwidth 4\r\nmap\r\n.TS@\r\n";
  const std::string file = platform::text_of(folder / "a.map");
  write_file(folder / "a.map", text);
  expect_same_cells(made_by<chase_map>(chase_map_read, file.c_str(), nullptr, nullptr),
                    drawn_map({".#.#"}));
  const std::vector<double> costs{1, 2.5};
  Map woods = drawn_map({"..##"});
  woods.set_cost({1, 0}, 2.5);
  expect_same_cells(
      made_by<chase_map>(chase_map_parse, text.data(), text.size(), ".T", costs.data()), woods);
  chase_map* map = nullptr;
  EXPECT_TRUE(fails(chase_map_parse(text.data(), text.size() - 3, nullptr, nullptr, &map),
                    CHASE_BAD_INPUT, "map:5: "));
  EXPECT_TRUE(fails(chase_map_read("absent.map", nullptr, nullptr, &map), CHASE_BAD_INPUT,
                    "absent.map: cannot open"));
  EXPECT_TRUE(fails(chase_map_read(file.c_str(), nullptr, costs.data(), &map), CHASE_BAD_ARGUMENT,
                    "`letters` is null"));
}

TEST(CInterface, AShortBufferGetsTheStartOfThePathAndItsLength) {
  const auto own =
      made_by<chase_database>(chase_database_build, in_c(Map(9, 1, true)).get(), 4, nullptr);
  std::vector<chase_cell> cells(4, {-7, -7});
  std::size_t count = 0;
  EXPECT_TRUE(fails(chase_database_path(own.get(), {0, 0}, {8, 0}, cells.data(), 3, &count),
                    CHASE_SHORT_BUFFER, "capacity"));
  EXPECT_EQ(count, 9U);
  EXPECT_EQ(cells[2].x, 2);
  EXPECT_EQ(cells[3].x, -7);
}

TEST(CInterface, BadArgumentsGetAStatusAMessageAndANullHandle) {
  const auto map = in_c(Map(3, 3, true));
  const auto router = made_by<chase_router>(chase_router_create, map.get(), 4);
  const auto paths = made_by<chase_database>(chase_database_build, map.get(), 4, nullptr);
  const auto refused = [](chase_status status, std::string_view cause) {
    EXPECT_TRUE(fails(status, CHASE_BAD_ARGUMENT, cause)) << cause;
  };
  const std::uint8_t open = 1;
  const double cost = std::nan("");
  const chase_build_options odd_rows{3, 0, 0, nullptr, nullptr};
  const chase_arc astray{0, 2, 1};
  chase_map* no_map = map.get();
  chase_database* no_paths = paths.get();
  chase_move move = 0;
  std::size_t count = 0;
  refused(chase_map_create(-1, 1, &open, nullptr, &no_map), "-1 x 1");
  refused(chase_map_create(1, 1, nullptr, nullptr, &no_map), "`passable` is null");
  refused(chase_map_create(1, 1, &open, &cost, &no_map), "the cell 0,0");
  refused(chase_map_create(1, 1, &open, nullptr, nullptr), "`map` is null");
  refused(chase_database_build(map.get(), 260, nullptr, &no_paths), "4 or 8 moves, not 260");
  refused(chase_database_build(map.get(), 4, &odd_rows, &no_paths), "`rows`");
  refused(chase_database_build_graph(2, &astray, 1, nullptr, &no_paths), "leaves a graph");
  refused(chase_database_view(nullptr, 9, &no_paths), "`bytes` is null");
  refused(chase_database_write(paths.get(), 2, "a.cpd"), "`form`");
  refused(chase_database_first_move(nullptr, {0, 0}, {1, 1}, &move), "`database` is null");
  refused(chase_database_path(paths.get(), {0, 0}, {1, 1}, nullptr, 5, &count), "`cells` is null");
  refused(chase_graph_path(paths.get(), 0, 1, nullptr, 0, &count), "of a map, not of a graph");
  refused(chase_router_close(router.get(), {0, 0}, {3, 0}), "outside the map");
  refused(chase_router_first_move(router.get(), 17, {0, 0}, {1, 1}, &move), "1 to 16");
  refused(chase_use_instruction_set("sse9"), "unknown instruction set 'sse9'");
  EXPECT_TRUE(no_map == nullptr && no_paths == nullptr);
  EXPECT_TRUE(fails(chase_database_write(paths.get(), CHASE_MAPPED, "absent/a.cpd"), CHASE_IO_ERROR,
                    "cannot write"));
  EXPECT_EQ(chase_database_first_moves(paths.get(), nullptr, 0, nullptr), CHASE_OK);
  EXPECT_EQ(chase_step({1, 1}, CHASE_SOUTH_WEST).x, 0);
  EXPECT_EQ(chase_step({1, 1}, 200).y, 1);
}

TEST(CInterface, BytesThatAreMisalignedShortOrDamagedAreRefused) {
  std::string bytes = database_bytes(build_database(Map(5, 5, true)), {.form = FileForm::mapped});
  const std::string shifted = " " + bytes;
  chase_database* paths = nullptr;
  EXPECT_TRUE(fails(chase_database_view(&shifted[1], bytes.size(), &paths), CHASE_BAD_ARGUMENT,
                    "multiple of 8"));
  made_by<chase_database>(chase_database_parse, &shifted[1], bytes.size());
  EXPECT_TRUE(fails(chase_database_view(bytes.data(), bytes.size() - 1, &paths), CHASE_BAD_INPUT,
                    "cut short"));
  bytes.back() ^= 1;
  EXPECT_TRUE(
      fails(chase_database_view(bytes.data(), bytes.size(), &paths), CHASE_BAD_INPUT, "checksum"));
}

TEST(CInterface, ABuildTellsItsProgressIsCancelledAndLetsNothingEscape) {
  const auto map = in_c(Map(60, 60, true));
  const auto build = [&](decltype(chase_build_options::progress) progress, void* context) {
    const chase_build_options options{CHASE_ROWS_ALL, 0, 2, progress, context};
    chase_database* paths = nullptr;
    const chase_status status = chase_database_build(map.get(), 4, &options, &paths);
    chase_database_free(paths);
    return status;
  };
  std::size_t left = 1;
  const auto note = [](void* context, std::size_t done, std::size_t total) {
    *static_cast<std::size_t*>(context) = total - done;
    return 0;
  };
  EXPECT_EQ(build(note, &left), CHASE_OK);
  EXPECT_EQ(left, 0U);
  EXPECT_EQ(build([](void*, std::size_t, std::size_t) { return 1; }, nullptr), CHASE_CANCELLED);
  EXPECT_EQ(build([](void*, std::size_t, std::size_t) -> int { throw std::bad_alloc(); }, nullptr),
            CHASE_OUT_OF_MEMORY);
}

TEST(CInterface, EachThreadHasItsOwnMessageOfBoundedLength) {
  chase_database* paths = nullptr;
  EXPECT_EQ(chase_database_read(std::string(9000, 'a').c_str(), &paths), CHASE_BAD_INPUT);
  const auto router =
      made_by<chase_router>(chase_router_create, in_c(drawn_map({"...", ".#."})).get(), 4);
  std::thread([&] {
    EXPECT_STREQ(chase_error_message(), "");
    EXPECT_EQ(result_of<double>(chase_router_distance, router.get(), 1, chase_cell{0, 1},
                                chase_cell{2, 1}),
              4);
    EXPECT_TRUE(fails(chase_router_update(nullptr, 1), CHASE_BAD_ARGUMENT, "`router` is null"));
  }).join();
  EXPECT_THAT(chase_error_message(), HasSubstr("aaaa"));
}

}  // namespace
}  // namespace chase::testing
