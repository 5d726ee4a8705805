#include "cpd/build/shards.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "cpd/build/blocks.h"
#include "cpd/build/checkpoint.h"
#include "cpd/database/tables_file.h"
#include "cpd/grid/map_generator.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "cpd/support/text.h"
#include "tests/cpd/checks.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

using ::testing::HasSubstr;
using Paths = std::vector<std::filesystem::path>;

Map sample_map(std::uint64_t seed = 1) { return generate_random({64, 64, seed}, 0.3); }

template <class Source>
Paths write_shards(const Source& source, std::uint32_t count, const std::filesystem::path& stem,
                   const BuildOptions& options = {}) {
  Paths paths;
  for (std::uint32_t number = count; number >= 1; --number) {
    paths.emplace_back(concat(stem.string(), number));
    build_shard(source, {number, count}, paths.back(), options);
  }
  return paths;
}

TEST(Shards, MergeToTheBytesOfOneBuild) {
  const ScratchFolder folder;
  const Graph graph = seeded_graph(GraphKind::hubs, 1, 2000);
  for (const std::uint32_t count : {1, 3, 9}) {  // 9 is more than there are blocks
    EXPECT_TRUE(database_bytes(std::get<Database>(
                    merge_shards(write_shards(sample_map(), count, folder / "m")))) ==
                database_bytes(build_database(sample_map())));
  }
  EXPECT_TRUE(database_bytes(std::get<GraphDatabase>(merge_shards(
                  write_shards(graph, 2, folder / "g")))) == database_bytes(build_database(graph)));
}

TEST(Shards, ThatDoNotMakeOneBuildAreRefused) {
  const ScratchFolder folder;
  const Paths own = write_shards(sample_map(), 2, folder / "own");
  const auto refusal = [](const Paths& paths) {
    return message_of<InputError>([&] { merge_shards(paths); });
  };
  EXPECT_THAT(refusal({own[0]}), HasSubstr("shard 1 of 2 of this build is missing"));
  EXPECT_THAT(refusal({own[0], own[0]}), HasSubstr("shard 2 again"));
  EXPECT_THAT(refusal({own[0], write_shards(sample_map(2), 2, folder / "map")[1]}),
              HasSubstr("another map"));
  EXPECT_THAT(refusal({own[0], write_shards(sample_map(), 2, folder / "moves",
                                            {.moves = Moves::eight})[1]}),
              HasSubstr("move set"));
  EXPECT_THAT(refusal({own[0], write_shards(sample_map(), 3, folder / "three")[2]}),
              HasSubstr("one of 3 shards"));
  write_database(build_database(sample_map()), folder / "whole");
  EXPECT_THAT(refusal({folder / "whole"}), HasSubstr("not a shard"));
  EXPECT_THAT(message_of<InputError>([&] { read_database(own[0]); }), HasSubstr("chase merge"));
  EXPECT_THROW(build_shard(sample_map(), {0, 2}, folder / "zero"), std::invalid_argument);
}

TEST(Shards, WithAnyByteFlippedAreRefused) {
  const ScratchFolder folder;
  for (const Paths& shards :
       {write_shards(seeded_map(1, 8), 2, folder / "m"),
        write_shards(seeded_graph(GraphKind::one_way, 2, 30), 2, folder / "g")}) {
    for (const auto& shard : shards)
      with_each_byte_flipped(shard, [&] { EXPECT_THROW(merge_shards(shards), InputError); });
    EXPECT_NO_THROW(merge_shards(shards));
  }
}

// As a version of Chase with another cut would have written it.
void reverse_columns(const std::filesystem::path& path) {
  const Container file("shard", read_file(path));  // a copy, since Windows replaces no mapped file
  Part part = read_part(file);
  const SharedArray<Column> columns = part.frame.graph->columns;
  part.frame.graph->columns = std::vector(std::make_reverse_iterator(columns.end()),
                                          std::make_reverse_iterator(columns.begin()));
  std::vector<Section> sections = sections_of(std::move(part));
  if (file.has(kShardTag)) sections.emplace_back(kShardTag, file.array<Shard>(kShardTag));
  write_container(path, sections, true, 1);
}

TEST(Shards, OfAnotherColumnOrderAreNeverMixedIn) {
  const ScratchFolder folder;
  const Graph graph = seeded_graph(GraphKind::roadmap, 1, 300);
  const BuildOptions saving{.checkpoint = folder / "saved", .checkpoint_interval = {}};
  const Paths shards = write_shards(graph, 2, folder / "g", saving);
  reverse_columns(shards[0]);
  EXPECT_THAT(message_of<InputError>([&] { merge_shards(shards); }),
              HasSubstr("one version of Chase"));
  reverse_columns(folder / "saved" / "0.cpd-rows");
  BuildOptions resuming = saving;
  std::size_t made = 0;
  resuming.progress = [&](std::size_t done, std::size_t /*total*/) { made = done; };
  EXPECT_TRUE(matches_dijkstra(build_database(graph, resuming)));
  EXPECT_EQ(made, 1);
}

class Checkpoints : public ::testing::Test {
 protected:
  /// Builds, stopping after `stop_after` blocks. Gives the number of blocks that were left to make.
  std::size_t build(const Map& map, std::size_t stop_after = 0) {
    struct Stop : std::exception {};
    std::size_t to_make = 0;
    const auto progress = [&](std::size_t done, std::size_t total) {
      to_make = total;
      if (done == stop_after) throw Stop();
    };
    try {
      bytes = database_bytes(build_database(map, {.threads = 1,
                                                  .progress = progress,
                                                  .checkpoint = folder / "saved",
                                                  .checkpoint_interval = {}}));
    } catch (const Stop&) {
      bytes.clear();
    }
    return to_make;
  }

  ScratchFolder folder;
  std::string bytes;
};

TEST_F(Checkpoints, ABuildStoppedAnywhereResumesToTheSameBytes) {
  const std::string whole = database_bytes(build_database(sample_map()));
  for (std::size_t stop_after = 1; stop_after <= 6; ++stop_after) {
    ASSERT_EQ(build(sample_map(), stop_after), 6);
    EXPECT_EQ(build(sample_map()), 6 - stop_after);
    EXPECT_TRUE(bytes == whole);
    remove_checkpoint(folder / "saved");
    EXPECT_FALSE(std::filesystem::exists(folder / "saved"));
  }
}

TEST_F(Checkpoints, DamagedAndForeignRowsAreMadeAgain) {
  build(sample_map(2), 4);
  EXPECT_EQ(build(sample_map(), 3), 6);
  std::filesystem::resize_file(folder / "saved" / "1.cpd-rows", 200);
  EXPECT_EQ(build(sample_map()), 4);
  EXPECT_TRUE(bytes == database_bytes(build_database(sample_map())));
}

TEST_F(Checkpoints, WithAnyByteFlippedArePassedOver) {
  const Tables frame = tables_of(build_database(seeded_map(1, 8)));
  build(frame.grid->map);
  const BuildOptions options{.checkpoint = folder / "saved"};
  const Checkpoint checkpoint(frame, options);
  with_each_byte_flipped(folder / "saved" / "0.cpd-rows",
                         [&] { EXPECT_FALSE(checkpoint.load()[0]); });
  EXPECT_TRUE(checkpoint.load()[0]);
}

TEST_F(Checkpoints, RemovalSparesTheUsersFiles) {
  build(sample_map(), 2);
  write_file(folder / "saved" / "notes.txt", "mine");
  remove_checkpoint(folder / "saved");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "saved"), {}), 1);
}

}  // namespace
}  // namespace chase::testing
