#include "cpd/build/shards.h"

#include <map>
#include <stdexcept>
#include <utility>

#include "cpd/build/blocks.h"
#include "cpd/build/build_part.h"
#include "cpd/database/tables_file.h"
#include "cpd/support/error.h"
#include "cpd/support/platform.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWantsCornersTag = "WANT";

bool is_valid(Shard shard) { return shard.number >= 1 && shard.number <= shard.count; }

ShardSummary write_shard(Tables input, Shard shard, const fs::path& path, BuildOptions options) {
  if (!is_valid(shard)) {
    throw std::invalid_argument(
        concat("there is no shard ", shard.number, " of ", shard.count, "; they count from 1"));
  }
  if (options.rows == RowSet::corners)
    throw std::invalid_argument("a build of the corners' rows alone cannot be split into shards");
  options.distance_index = false;
  Part part = build_part(std::move(input), shard, options);
  ShardSummary summary{part.frame.column_count(), 0, 0};
  for (const auto& rows : part.blocks) summary.runs += rows ? rows->run_count() : 0;
  const bool wants_corners = part.frame.grid && options.rows == RowSet::all;
  std::vector<Section> sections = sections_of(std::move(part));
  sections.emplace_back(kShardTag, std::vector{shard});
  if (wants_corners) sections.emplace_back(kWantsCornersTag, std::vector<char>());
  summary.file_bytes = write_container(path, sections, true, options.threads);
  return summary;
}

bool same_input(const Tables& a, const Tables& b) {
  if (a.grid && b.grid) return a.grid->map == b.grid->map && a.grid->moves == b.grid->moves;
  return a.graph && b.graph && a.graph->graph == b.graph->graph;
}

class Merger {
 public:
  void add(const fs::path& path) {
    const auto fail = [&](const std::string& cause) {
      throw InputError({platform::text_of(path)}, cause);
    };
    const Container file = open_container(path);
    if (!file.has(kShardTag)) fail("this is not a shard; 'chase build --shard' makes those");
    const auto shard = file.record<Shard>(kShardTag);
    file.require(is_valid(shard), "its shard's number is impossible");
    wants_corners_ |= file.has(kWantsCornersTag);
    auto [frame, own] = read_part(file);
    if (paths_.empty()) {
      frame_ = frame;
      first_ = platform::text_of(path);
      count_ = shard.count;
      blocks_.resize(block_count(frame_));
    }
    if (!same_input(frame, frame_))
      fail("this shard is of another map, graph or move set than " + first_);
    if (!same_frame(frame, frame_)) {
      fail("this shard orders its columns otherwise than " + first_ +
           "; build all the shards with one version of Chase");
    }
    if (shard.count != count_)
      fail(concat("this is one of ", shard.count, " shards, but ", first_, " is one of ", count_));
    if (const auto [known, fresh] = paths_.emplace(shard.number, platform::text_of(path)); !fresh) {
      fail(concat("this is shard ", shard.number, " again, after ", known->second));
    }
    for (std::size_t block = shard.number - 1; block < own.size(); block += count_) {
      file.require(own[block].has_value(), "some of its rows are missing");
      blocks_[block] = std::move(own[block]);
    }
  }

  AnyDatabase finish(unsigned threads, const Progress& progress) && {
    for (std::uint32_t number = 1; paths_.size() < count_; ++number) {
      if (paths_.contains(number)) continue;
      throw InputError({first_},
                       concat("shard ", number, " of ", count_, " of this build is missing; ",
                              paths_.size(), " were given"));
    }
    AnyDatabase database = as_database(join_blocks(std::move(frame_), std::move(blocks_)));
    const auto* const paths = std::get_if<Database>(&database);
    if (paths == nullptr || !wants_corners_) return database;
    return with_waypoints(*paths, threads, progress);
  }

 private:
  Tables frame_;
  Blocks blocks_;
  std::string first_;
  std::uint32_t count_ = 0;
  bool wants_corners_ = false;
  std::map<std::uint32_t, std::string> paths_;
};

}  // namespace

ShardSummary build_shard(const Map& map, Shard shard, const fs::path& path,
                         const BuildOptions& options) {
  return write_shard({.grid = GridNodes{map, options.moves}}, shard, path, options);
}

ShardSummary build_shard(const Graph& graph, Shard shard, const fs::path& path,
                         const BuildOptions& options) {
  return write_shard({.graph = GraphNodes{graph}}, shard, path, options);
}

AnyDatabase merge_shards(const std::vector<fs::path>& paths, unsigned threads,
                         const Progress& progress) {
  if (paths.empty()) throw std::invalid_argument("there are no shards to merge");
  Merger merger;
  for (const fs::path& path : paths) merger.add(path);
  return std::move(merger).finish(threads, progress);
}

}  // namespace chase
