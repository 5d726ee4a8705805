#pragma once

#include <vector>

#include "cpd/search/router.h"

// Changes of a map, and frames of a strategy game, recorded so that every method meets the same.
namespace chase::bench {

struct Edit {
  enum class Kind : std::uint8_t { close, open, swamp };

  Kind kind;
  Cell cell;
};

inline constexpr int kSwampCost = 3;

template <class AnyRouter>
void make_edits(const std::vector<Edit>& edits, AnyRouter& router) {
  for (const auto [kind, cell] : edits) {
    if (kind == Edit::Kind::close) router.close(cell);
    if (kind == Edit::Kind::open) router.open(cell);
    if (kind == Edit::Kind::swamp) router.set_cost(cell, kSwampCost);
  }
}

/// Closes that share of the passable cells.
std::vector<Edit> closures(const Map& map, double share);

/// By turns an open cell closes, and a blocked one beside an open one opens, if there is one.
std::vector<Edit> single_edits(Map map, std::size_t count);

/// 500 units chase targets that walk at random, among 100 buildings of 3 x 3 and 15 swamps of
/// 12 x 12. Every fifth frame has a new building.
struct Battle {
  static constexpr std::size_t kUnits = 500;
  static constexpr std::size_t kFrames = 20;

  struct Frame {
    std::vector<Edit> edits;
    std::vector<CellPair> pairs;  ///< Unit `i` chases target `i` modulo the number of targets.
  };

  /// With `digging`, a wall is also dug out in every frame.
  Battle(const Map& map, Moves moves, std::size_t targets, bool digging);

  std::vector<Edit> scenery;
  std::vector<Frame> frames;
};

}  // namespace chase::bench
