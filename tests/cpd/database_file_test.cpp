#include "cpd/database/database_file.h"

#include <gmock/gmock.h>

#include "cpd/build/build.h"
#include "cpd/database/container_writer.h"
#include "cpd/database/tables_access.h"
#include "cpd/database/tables_file.h"
#include "cpd/grid/map_generator.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "cpd/support/random.h"
#include "cpd/support/table_memory.h"
#include "tests/cpd/checks.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::array kForms{FileForm::compact, FileForm::mapped};

Database small_map() {
  return with_distance_index(build_database(with_seeded_terrain(generate_rooms({17, 13, 1}, 5), 1),
                                            {.moves = Moves::eight}));
}

Database small_with_corners(RowSet rows) {
  return build_database(generate_rooms({23, 17, 1}, 10), {.moves = Moves::eight, .rows = rows});
}

GraphDatabase small_graph() {
  const Graph plain = seeded_graph(GraphKind::free_arcs, 2, 60);
  return with_distance_index(build_database(
      Graph(plain.node_count(), plain.arcs(), std::vector(plain.node_count(), Point{3, -4}))));
}

// A line of nodes, dearer one way, with an index of version 1 whose tree is 100 levels deep: each
// odd node in turn parts the one before it from the rest.
std::vector<Section> line_with_version_1_index(bool compact) {
  constexpr NodeId kNodes = 200;
  std::vector<Arc> arcs;
  for (NodeId node = 1; node < kNodes; ++node)
    arcs.insert(arcs.end(), {{node - 1, node, 2}, {node, node - 1, 3}});
  const Tables tables = tables_of(build_database(Graph(kNodes, arcs)));
  const auto distance = [](NodeId from, NodeId to) {
    return from < to ? 2 * (to - from) : 3 * (from - to);
  };
  std::vector<std::array<std::uint32_t, 4>> labels(kNodes);
  std::vector<std::uint32_t> to_hubs;
  std::vector<std::uint32_t> from_hubs;
  for (NodeId node = 0; node < kNodes; ++node) {
    std::vector<NodeId> hubs;
    for (NodeId hub = 1; hub <= (node | 1); hub += 2) hubs.push_back(hub);
    if (node % 2 == 0) hubs.push_back(node);
    labels[tables.graph->columns[node]] = {static_cast<std::uint32_t>(to_hubs.size()), 0,
                                           static_cast<std::uint32_t>(hubs.size()), node ^ 1};
    for (const NodeId hub : hubs) {
      to_hubs.push_back(distance(node, hub));
      from_hubs.push_back(distance(hub, node));
    }
  }
  std::vector<Section> sections = sections_of(tables, compact);
  sections.insert(sections.end(),
                  {{"DIST", std::vector<std::uint32_t>{1, 0, 0, 0, 1, 0, 4, kNodes}},
                   {"LABL", labels},
                   {"HUB>", to_hubs},
                   {"HUB<", from_hubs}});
  return sections;
}

std::string refusal(std::string_view bytes) {
  return message_of<InputError>([&] { parse_any_database("x.cpd", bytes); });
}

// Asks everything; the test is that it ends without a crash, and that no path outgrows the map.
void ask_everything(const Database& paths) {
  for (std::size_t i = 0; i < paths.map().cell_count(); i += 3) {
    const CellPair pair{paths.map().cell_at(i),
                        paths.map().cell_at(i * 31 % paths.map().cell_count())};
    Move move{};
    paths.first_moves({&pair, 1}, {&move, 1});
    ASSERT_EQ(Cursor(paths, pair.from).step_toward(pair.to), move);
    ASSERT_GE(paths.distance(pair.from, pair.to).value_or(0), 0);
    ASSERT_LE(std::ranges::distance(paths.path(pair.from, pair.to)), paths.node_count() + 1);
    ASSERT_LE(std::ranges::distance(paths.waypoints(pair.from, pair.to)),
              2 * paths.node_count() + 1);
  }
}

void ask_everything(const GraphDatabase& paths) {
  for (NodeId from = 0; from < paths.node_count(); ++from) {
    const auto to = static_cast<NodeId>(std::size_t{from} * 31 % paths.node_count());
    paths.distance(from, to);
    ASSERT_LE(std::ranges::distance(paths.path(from, to)), paths.node_count());
  }
}

TEST(DatabaseFile, OpensHoweverWellItsSectionsPack) {
  const ScratchFolder folder;
  const SharedArray<char> zeros(std::string(80 << 20, '\0'));
  EXPECT_LT(write_container(folder / "a.cpd", {Section("FEWS", zeros)}, true, 1), 20'000);
  EXPECT_TRUE(open_container(folder / "a.cpd", true).array<char>("FEWS").bytes() == zeros.bytes());
}

TEST(DatabaseFile, BothFormsKeepEverythingAndConvertToEachOther) {
  const ScratchFolder folder;
  for (const FileForm form : kForms) {
    const std::uint64_t size = write_database(small_map(), folder / "map.cpd", {.form = form});
    write_database(small_graph(), folder / "graph.cpd", {.form = form});
    const Database map = read_database(folder / "map.cpd");
    const GraphDatabase graph = read_graph_database(folder / "graph.cpd");
    EXPECT_EQ(size, std::filesystem::file_size(folder / "map.cpd"));
    EXPECT_TRUE(read_file(folder / "map.cpd") == database_bytes(small_map(), {.form = form}));
    EXPECT_EQ(map.map(), small_map().map());
    EXPECT_EQ(graph.graph(), small_graph().graph());
    EXPECT_TRUE(matches_dijkstra(map));
    EXPECT_TRUE(matches_dijkstra(graph));
    for (const FileForm other : kForms) {
      EXPECT_TRUE(database_bytes(map, {.form = other}) ==
                  database_bytes(small_map(), {.form = other}));
      EXPECT_TRUE(database_bytes(graph, {.form = other}) ==
                  database_bytes(small_graph(), {.form = other}));
    }
  }
}

TEST(DatabaseFile, AnIndexOfVersion1IsConvertedHoweverDeepItsTree) {
  const ScratchFolder folder;
  for (const bool compact : {true, false}) {
    write_container(folder / "old.cpd", line_with_version_1_index(compact), compact, 1);
    const GraphDatabase old = read_graph_database(folder / "old.cpd");
    const GraphDatabase saved = parse_graph_database("new.cpd", database_bytes(old));
    EXPECT_GT(saved.distance_index_bytes(), 0);
    EXPECT_TRUE(matches_dijkstra(old));
    EXPECT_TRUE(matches_dijkstra(saved));
  }
}

TEST(DatabaseFile, AMappedDatabaseOutlivesTheReplacementOfItsFile) {
  const ScratchFolder folder;
  write_database(small_map(), folder / "a.cpd", {.form = FileForm::mapped});
  const Database paths = read_database(folder / "a.cpd");
#ifdef _WIN32
  // There a file that is in use is not replaced.
  EXPECT_THROW(write_database(small_graph(), folder / "a.cpd"), IoError);
  EXPECT_EQ(read_database(folder / "a.cpd").map(), paths.map());
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
#else
  write_database(small_graph(), folder / "a.cpd");
  EXPECT_THAT(message_of<InputError>([&] { read_database(folder / "a.cpd"); }),
              HasSubstr("of a graph, not of a map"));
#endif
  EXPECT_TRUE(matches_dijkstra(paths));
}

// Bytes that start `offset` past a cache line, and end where their memory does.
SharedArray<char> placed(std::string_view bytes, std::size_t offset) {
  const auto [all, memory] = table_memory(offset + bytes.size());
  std::ranges::copy(bytes, memory + offset);
  return {all.owner(), all.subspan(offset)};
}

TEST(DatabaseView, UsesTheCallersBytesWhereTheyLie) {
  const WriteOptions mapped{.form = FileForm::mapped};
  for (const std::size_t offset : {0, 8}) {
    const SharedArray<char> bytes = placed(database_bytes(small_map(), mapped), offset);
    const Database paths = view_database("a", bytes.bytes());
    EXPECT_TRUE(matches_dijkstra(paths));
    const Tables& tables = tables_of(paths);
    for (const std::string_view part : {tables.rows.heads.bytes(), tables.rows.tails.bytes(),
                                        tables.distances->patterns.bytes()}) {
      EXPECT_TRUE(part.data() > bytes.data() && part.data() < bytes.data() + bytes.size());
    }
    const SharedArray<char> graph = placed(database_bytes(small_graph(), mapped), offset);
    EXPECT_TRUE(matches_dijkstra(view_graph_database("b", graph.bytes())));
    const SharedArray<char> corners =
        placed(database_bytes(small_with_corners(RowSet::corners), mapped), offset);
    EXPECT_TRUE(matches_dijkstra(view_database("c", corners.bytes())));
  }
}

TEST(DatabaseView, OfTheCompactFormNeedsTheBytesNoLonger) {
  std::string bytes = database_bytes(small_map());
  const Database paths = view_database("a", bytes);
  std::ranges::fill(bytes, '?');
  EXPECT_TRUE(matches_dijkstra(paths));
}

TEST(DatabaseView, RefusesBytesThatAreMisalignedShortOrDamaged) {
  for (const FileForm form : kForms) {
    const std::string whole =
        database_bytes(build_database(generate_rooms({12, 9, 1}, 4)), {.form = form});
    for (std::size_t offset = 1; offset < 8; ++offset) {
      EXPECT_THAT(message_of<std::invalid_argument>(
                      [&] { view_database("a", placed(whole, offset).bytes()); }),
                  HasSubstr("a: to be used in place, its bytes must start at a multiple of 8"));
    }
    for (std::size_t i = 0; i < whole.size(); i += 3) {
      std::string altered = whole;
      altered[i] = static_cast<char>(altered[i] ^ 1 << i % 8);
      EXPECT_THROW(view_database("a", altered), InputError) << i;
      EXPECT_THROW(view_database("a", placed(whole.substr(0, i), 0).bytes(), {.check_all = false}),
                   InputError)
          << i;
    }
    EXPECT_THROW(view_graph_database("a", whole), InputError);
  }
  EXPECT_THROW(view_database("a", std::string_view()), InputError);
}

template <class Bytes>
constexpr bool kCanBeViewed = requires {
  view_database("a", std::declval<Bytes>());
};
static_assert(kCanBeViewed<std::string&> && kCanBeViewed<std::string_view> &&
              !kCanBeViewed<std::string>);

TEST(DatabaseFile, EveryTruncationAndEveryAlteredByteIsRefused) {
  for (const FileForm form : kForms) {
    const std::string whole =
        database_bytes(build_database(generate_rooms({12, 9, 1}, 4)), {.form = form});
    for (std::size_t i = 0; i < whole.size(); ++i) {
      std::string altered = whole;
      altered[i] = static_cast<char>(altered[i] ^ 1 << i % 8);
      ASSERT_THAT(refusal(altered), ::testing::StartsWith("x.cpd: ")) << "byte " << i;
      ASSERT_THAT(refusal(whole.substr(0, i)),
                  HasSubstr(i < 8 ? "expected a database" : "cut short"));
    }
    EXPECT_THAT(refusal(whole + "x"), HasSubstr("but its header says"));
  }
}

TEST(DatabaseFile, AFileWithAnyByteFlippedIsRefusedByDefault) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder / "a.cpd";
  const auto try_every_byte = [&](const auto& plain) {
    for (const auto& paths : {plain, with_distance_index(plain)}) {
      for (const FileForm form : kForms) {
        write_database(paths, file, {.form = form});
        with_each_byte_flipped(file, [&] { EXPECT_THROW(read_any_database(file), InputError); });
        EXPECT_NO_THROW(read_any_database(file));
      }
    }
  };
  try_every_byte(build_database(with_seeded_terrain(generate_rooms({9, 7, 1}, 4), 1)));
  try_every_byte(build_database(generate_rooms({9, 7, 1}, 4), {.rows = RowSet::corners}));
  try_every_byte(build_database(seeded_graph(GraphKind::one_way, 2, 30)));
}

TEST(DatabaseFile, ANewerVersionIsNamed) {
  std::string bytes = database_bytes(small_map());
  bytes[8] = 9;
  EXPECT_THAT(refusal(bytes), HasSubstr("version 9 is newer"));
}

// The damage is done before the checksums are made, so only the bounds stand in its way.
TEST(DatabaseFile, NoContentCrashesAQuery) {
  const ScratchFolder folder;
  const std::vector<Tables> originals{tables_of(small_map()), tables_of(small_graph()),
                                      tables_of(build_database(small_map().map())),
                                      tables_of(small_with_corners(RowSet::all)),
                                      tables_of(small_with_corners(RowSet::corners))};
  ASSERT_NE(originals[3].corner_rows, nullptr);
  Random random(1);
  int opened = 0;
  constexpr int kTrials = 1600;
  for (int trial = 0; trial < kTrials; ++trial) {
    const bool compact = trial % 4 == 0;
    std::vector<Section> sections = trial % 11 == 0 ? line_with_version_1_index(compact)
                                                    : sections_of(originals[trial % 5], compact);
    Section& victim = sections[random.below(sections.size())];
    std::string bytes(victim.piece_count == 0 ? "" : victim.piece(0).bytes());
    for (auto hits = 1 + random.below(trial % 7 == 0 ? 200 : 2); hits > 0 && !bytes.empty();
         --hits) {
      bytes[random.below(bytes.size())] = static_cast<char>(random.next());
    }
    if (trial % 17 == 0) bytes.resize(random.below(bytes.size() + 9));
    victim = Section(victim.tag, SharedArray<char>(bytes));
    write_container(folder / "bad.cpd", sections, compact, 1);
    try {
      std::visit([](const auto& paths) { ask_everything(paths); },
                 read_any_database(folder / "bad.cpd"));
      ++opened;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("damaged"));
    }
  }
  EXPECT_GT(opened, kTrials / 10);
  EXPECT_LT(opened, kTrials);
}

TEST(DatabaseFile, AMappedFilesRowsAreCheckedUnlessTheReaderDeclines) {
  const ScratchFolder folder;
  std::string bytes = database_bytes(build_database(small_map().map()), {.form = FileForm::mapped});
  bytes[bytes.size() - 20] ^= 1;
  write_file(folder / "a.cpd", bytes);
  EXPECT_NO_THROW(read_database(folder / "a.cpd", {.check_all = false}));
  EXPECT_THAT(message_of<InputError>([&] { read_database(folder / "a.cpd", {.check_all = true}); }),
              HasSubstr("'TAIL' fails its checksum"));
}

}  // namespace
}  // namespace chase::testing
