#pragma once

#include <cstdint>
#include <span>

#include "cpd/search/binary_heap.h"
#include "cpd/search/id_list.h"
#include "cpd/search/node_pool.h"
#include "cpd/search/search_grid.h"

namespace chase {

/// Distances from the nearest of some cells, spread no farther than the questions asked need:
/// breadth first where all steps count alike, else by Dijkstra. It allocates only when made.
class Wavefront {
 public:
  enum class Metric : std::uint8_t { steps, cost };

  explicit Wavefront(std::size_t cell_count)
      : nodes_(cell_count), queue_(cell_count), open_(cell_count) {}

  /// The grid must stay as it is until the last question.
  void start(const SearchGrid& grid, std::span<const Cell> sources, Metric metric) {
    grid_ = &grid;
    by_cost_ = metric == Metric::cost && (!grid.uniform() || grid.moves() == Moves::eight);
    nodes_.clear();
    open_.clear();
    queue_.clear();
    expanded_ = 0;
    for (const Cell source : sources) reach(grid.id(source), 0, 0);
  }

  /// kInfiniteCost if no path leads there.
  GridCost distance(CellId id) {
    const Node& node = nodes_[id];
    while (!exhausted() && frontier() < node.distance) expand_next();
    return node.distance;
  }

  /// The first moves of all the shortest paths to a cell.
  MoveMask first_moves(CellId id) {
    distance(id);
    return nodes_.known(id).first_moves;
  }

  bool exhausted() const { return by_cost_ ? open_.empty() : expanded_ == queue_.size(); }

  /// Gives the nearest cell not yet expanded, of which there must be one.
  CellId expand_next() {
    const CellId id = by_cost_ ? open_.pop().id : queue_[expanded_];
    ++expanded_;
    const Node from = nodes_.known(id);
    grid_->for_each_neighbour(id, [&](Move move, CellId neighbour) {
      reach(neighbour, from.distance + (by_cost_ ? grid_->cost(id, move) : 1),
            from.distance == 0 ? mask_of(move) : from.first_moves);
    });
    return id;
  }

  std::size_t expansions() const { return expanded_; }

 private:
  struct Node {
    GridCost distance = kInfiniteCost;
    std::uint32_t stamp = 0;
    MoveMask first_moves = 0;
  };

  GridCost frontier() const {
    return by_cost_ ? open_.top().key : nodes_.known(queue_[expanded_]).distance;
  }

  void reach(CellId id, GridCost distance, MoveMask first_moves) {
    Node& node = nodes_[id];
    if (distance == node.distance) node.first_moves |= first_moves;
    if (distance >= node.distance) return;
    node.distance = distance;
    node.first_moves = first_moves;
    if (by_cost_) {
      open_.push_or_lower(id, distance);
    } else {
      queue_.push_back(id);
    }
  }

  const SearchGrid* grid_ = nullptr;
  bool by_cost_ = false;
  NodePool<Node> nodes_;
  IdList queue_;
  BinaryHeap<GridCost> open_;
  std::size_t expanded_ = 0;
};

}  // namespace chase
