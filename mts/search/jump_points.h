#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpd/search/binary_heap.h"
#include "cpd/search/node_pool.h"
#include "cpd/search/priority.h"

namespace chase::mts {

/// The open cells of a grid as bits, in lines that run along one straight move.
class JumpLines {
 public:
  using Place = std::ptrdiff_t;

  /// All its cells are blocked.
  JumpLines(Cell last, Move along);

  Place place_of(Cell cell) const { return origin_ + offset_of(cell); }
  Place offset_of(Cell way) const { return way.x * stride_x_ + way.y * stride_y_; }

  void set_open(Cell cell, bool open);

  /// The steps to the goal, or to the first cell beside which a wall ends; 0 if the line ends
  /// first.
  std::int32_t jump(Place from, Place goal) const;

 private:
  std::uint64_t bits_from(Place place) const;

  Place line_;  // its length, with the rim
  Place origin_;
  Place stride_x_;
  Place stride_y_;
  std::vector<std::uint8_t> bytes_;
};

/// Jump point search with block-based scans and without intermediate jump points (Harabor and
/// Grastien, 2014), for grids whose cells all cost 1. With 4 moves, the vertical moves take the
/// place of the diagonals. It allocates only when made.
class JumpPointSearch {
 public:
  explicit JumpPointSearch(const SearchGrid& grid);

  /// These must follow another grid of the same map, and each change of a cell.
  void read(const SearchGrid& grid);
  void notice(const SearchGrid& grid, CellId changed);

  /// Makes `path` the cells of a shortest path, with both ends; or empty. Returns the jump points
  /// expanded.
  std::uint64_t find_path(const SearchGrid& grid, Cell start, Cell goal, std::vector<Cell>& path);

 private:
  struct Node {
    GridCost g = kInfiniteCost;
    std::uint32_t stamp = 0;
    CellId parent = 0;
    Move sweep =
        Move::none;  // the way from the parent is some of these, and then some of `arrival`
    Move arrival = Move::none;
  };

  // A cell on the way out from the jump point that is being expanded.
  struct Origin {
    CellId parent;
    Cell cell;
    GridCost g;
    Move sweep;
  };

  const JumpLines& lines(Move along) const { return lines_[static_cast<std::size_t>(along)]; }
  unsigned onward_moves(CellId id, Move arrival) const;
  void expand(CellId id);
  void sweep(Origin from, Move move);
  void jump(const Origin& from, Move move);
  void reach(const Origin& from, Move move, std::int32_t steps);
  void trace(Cell start, std::vector<Cell>& path) const;

  std::array<JumpLines, 4> lines_;
  NodePool<Node> nodes_;
  BinaryHeap<Priority> open_;
  const SearchGrid* grid_ = nullptr;
  Cell goal_;
  std::array<JumpLines::Place, 4> goal_places_{};
};

}  // namespace chase::mts
