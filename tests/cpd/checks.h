#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cpd/database/database_writer.h"
#include "cpd/support/instruction_set.h"

namespace chase::testing {

/// Every query on every pair of cells, blocked ones included, against the reference Dijkstra.
::testing::AssertionResult matches_dijkstra(const Database& paths);
::testing::AssertionResult matches_dijkstra(const GraphDatabase& paths);

/// Whether batches, paths and cursors give first_move()'s answers, with AVX2 and without.
::testing::AssertionResult every_lookup_agrees(const Database& paths);

/// The same database, with the lookups of a processor that has no AVX2.
Database portable(const Database& paths);
GraphDatabase portable(const GraphDatabase& paths);

/// An instruction set that is in use while this object lives.
class ChosenSet {
 public:
  explicit ChosenSet(std::string_view name) { use_instruction_set(name); }
  ~ChosenSet() { use_instruction_set(before_); }  // NOLINT(bugprone-exception-escape)
  ChosenSet(const ChosenSet&) = delete;
  ChosenSet& operator=(const ChosenSet&) = delete;

 private:
  std::string_view before_ = instruction_set();
};

/// Anywhere on the map, or just off it.
std::vector<CellPair> any_pairs(const Map& map, std::size_t count);

/// Calls `check` once for each byte of a file, while one bit of that byte is flipped.
void with_each_byte_flipped(const std::filesystem::path& file, const std::function<void()>& check);

enum class GraphKind : std::uint8_t {
  roadmap,
  one_way,
  sparse,
  free_arcs,
  parallel,
  hubs,
  dear,
  dense
};

/// Of 1 to `most_nodes` nodes.
Graph seeded_graph(GraphKind kind, std::uint64_t seed, std::uint32_t most_nodes);

/// The same map, with patches of dearer and cheaper ground.
Map with_seeded_terrain(Map map, std::uint64_t seed);

/// The message of the `Error` that `action` throws.
template <class Error, class Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace chase::testing
