#include "cpd/graph/move_graph.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "cpd/grid/components.h"
#include "cpd/grid/step_costs.h"
#include "cpd/grid/terrain.h"
#include "cpd/support/permutation.h"

namespace chase {
namespace {

constexpr Weight kLongest = kFar<Weight> / 2;

void check_length(bool fits) {
  if (!fits) throw std::invalid_argument("the costs are too large to add up exactly in 64 bits");
}

void reserve(MoveGraph& graph, std::size_t nodes, std::size_t arcs) {
  graph.first_out.reserve(nodes + 1);
  graph.head.reserve(arcs);
  graph.weight.reserve(arcs);
  graph.symbol.reserve(arcs);
}

// Chooses the smallest weights that keep ties exact.
void choose_weights(const Map& map, MoveGraph& graph) {
  std::uint32_t dearest = 1;
  if (map.has_terrain()) {
    graph.scale.terrain = 0;
    for (const Cell cell : graph.position) {
      graph.scale.terrain = std::gcd(graph.scale.terrain, map.cost_percent(cell));
      dearest = std::max(dearest, step_factor(map, cell, cell));
    }
  }
  const Weight factor = dearest / graph.scale.terrain;
  const Weight steps = (Components(map).step_bound() + Weight{2}) * factor;
  check_length(graph.moves == Moves::four || steps < Weight{1} << 29);
  const StepCosts costs = exact_step_costs(*graph.moves, steps);
  graph.scale.straight = costs.straight;
  graph.scale.diagonal = graph.moves == Moves::eight ? costs.diagonal : 0;
  graph.distance_bound = steps * costs.straight;
}

}  // namespace

MoveGraph move_graph(const Map& map, Moves moves) {
  MoveGraph graph{.moves = checked(moves),
                  .position = map.passable_cells(),
                  .no_path = symbol_count(moves),
                  .mask_bits = symbol_count(moves) + 1};
  if (graph.position.empty()) throw std::invalid_argument("the map has no passable cell");
  choose_weights(map, graph);
  std::vector<NodeId> node_at(map.cell_count());
  for (NodeId node = 0; const Cell cell : graph.position) node_at[map.index(cell)] = node++;
  reserve(graph, graph.position.size(), graph.position.size() * moves_of(moves).size());
  for (const Cell cell : graph.position) {
    const MoveMask legal = map.legal_moves(cell, moves);
    for (const Move move : moves_of(moves)) {
      if (!contains(legal, move)) continue;
      const Cell next = step(cell, move);
      Weight weight = is_diagonal(move) ? graph.scale.diagonal : graph.scale.straight;
      if (map.has_terrain()) weight *= step_factor(map, cell, next) / graph.scale.terrain;
      graph.add_arc(node_at[map.index(next)], weight, static_cast<Symbol>(move));
    }
    graph.end_node();
  }
  return graph;
}

MoveGraph move_graph(const Graph& graph) {
  if (graph.node_count() == 0) throw std::invalid_argument("the graph has no node");
  MoveGraph result;
  // A free arc weighs 1, and the others so much more that no number of free arcs outweighs a unit
  // of cost. Every first move then makes progress, even on a cycle of free arcs.
  const std::size_t free_arcs = std::ranges::count(graph.arcs(), Cost{0}, &Arc::cost);
  result.scale.straight = std::min(free_arcs, graph.node_count()) + 1;
  reserve(result, graph.node_count(), graph.arcs().size());
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    Weight heaviest = 0;
    Symbol symbol = kNoPathOnGraph;
    for (const Arc& arc : graph.arcs_from(node)) {
      result.add_arc(arc.head, std::max<Weight>(arc.cost * result.scale.straight, 1), ++symbol);
      heaviest = std::max(heaviest, result.weight.back());
    }
    result.end_node();
    if (!result.is_hub(node)) result.mask_bits = std::max(result.mask_bits, symbol + 1);
    result.distance_bound += 2 * heaviest;
    check_length(result.distance_bound < kLongest);
  }
  return result;
}

MoveGraph renumbered(const MoveGraph& graph, std::span<const NodeId> order) {
  const std::vector<NodeId> new_id = inverse(order);
  MoveGraph result{.moves = graph.moves,
                   .no_path = graph.no_path,
                   .mask_bits = graph.mask_bits,
                   .distance_bound = graph.distance_bound,
                   .scale = graph.scale};
  reserve(result, order.size(), graph.head.size());
  for (const NodeId node : order) {
    for (const std::uint32_t arc : graph.arcs_from(node)) {
      result.add_arc(new_id[graph.head[arc]], graph.weight[arc], graph.symbol[arc]);
    }
    result.end_node();
    if (graph.moves) result.position.push_back(graph.position[node]);
  }
  return result;
}

MoveGraph reversed(const MoveGraph& graph) {
  MoveGraph result = graph;
  std::ranges::fill(result.first_out, 0);
  for (const NodeId head : graph.head) ++result.first_out[head + 1];
  std::partial_sum(result.first_out.begin(), result.first_out.end(), result.first_out.begin());
  std::vector<std::uint32_t> next = result.first_out;
  for (NodeId tail = 0; tail < graph.node_count(); ++tail) {
    for (const std::uint32_t arc : graph.arcs_from(tail)) {
      const std::uint32_t place = next[graph.head[arc]]++;
      result.head[place] = tail;
      result.weight[place] = graph.weight[arc];
      result.symbol[place] = graph.symbol[arc];
    }
  }
  return result;
}

}  // namespace chase
