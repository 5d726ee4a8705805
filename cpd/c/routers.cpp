#include <algorithm>
#include <optional>
#include <vector>

#include "cpd/c/boundary.h"

using namespace chase;
using namespace chase::c;

namespace {

template <class Handle>
auto& router_of(Handle* router) {
  return required(router, "router").value;
}

chase_cell cell_or_none(std::optional<Cell> cell) {
  return cell ? chase_cell{cell->x, cell->y} : chase_cell{-1, -1};
}

}  // namespace

chase_status chase_router_create(const chase_map* map, int32_t moves, chase_router** router) {
  return hand_over(router, "router",
                   [&] { return Router(required(map, "map").value, checked_moves(moves)); });
}

chase_status chase_router_copy(const chase_router* router, chase_router** copy) {
  return hand_over(copy, "copy", [&] { return router_of(router); });
}

void chase_router_free(chase_router* router) { delete router; }

chase_status chase_router_close(chase_router* router, chase_cell corner, chase_cell opposite) {
  return guarded([&] { router_of(router).close(cell_of(corner), cell_of(opposite)); });
}

chase_status chase_router_open(chase_router* router, chase_cell corner, chase_cell opposite) {
  return guarded([&] { router_of(router).open(cell_of(corner), cell_of(opposite)); });
}

chase_status chase_router_set_cost(chase_router* router, chase_cell corner, chase_cell opposite,
                                   double cost) {
  return guarded([&] { router_of(router).set_cost(cell_of(corner), cell_of(opposite), cost); });
}

chase_status chase_router_cost(const chase_router* router, chase_cell cell, double* cost) {
  return guarded([&] {
    const Router& own = router_of(router);
    required(cost, "cost") = own.passable(cell_of(cell)) ? own.cost(cell_of(cell)) : kInfinity;
  });
}

chase_status chase_router_map(const chase_router* router, chase_map** map) {
  return hand_over(map, "map", [&] { return router_of(router).map(); });
}

chase_status chase_router_update(const chase_router* router, int32_t size) {
  return guarded([&] { router_of(router).update(size); });
}

chase_status chase_router_first_move(const chase_router* router, int32_t size, chase_cell from,
                                     chase_cell to, chase_move* move) {
  return guarded([&] {
    required(move, "move") =
        static_cast<chase_move>(router_of(router).first_move(cell_of(from), cell_of(to), size));
  });
}

chase_status chase_router_first_moves(const chase_router* router, int32_t size,
                                      const chase_pair* pairs, size_t count, chase_move* moves) {
  return guarded([&] {
    router_of(router).first_moves(array_of<const CellPair>(pairs, count, "pairs"),
                                  array_of<Move>(moves, count, "moves"), size);
  });
}

chase_status chase_router_path(const chase_router* router, int32_t size, chase_cell from,
                               chase_cell to, chase_cell* cells, size_t capacity, size_t* count) {
  return copy_path<Cell>(cells, "cells", capacity, count,
                         [&] { return router_of(router).path(cell_of(from), cell_of(to), size); });
}

chase_status chase_router_distance(const chase_router* router, int32_t size, chase_cell from,
                                   chase_cell to, double* distance) {
  return guarded([&] {
    required(distance, "distance") =
        router_of(router).distance(cell_of(from), cell_of(to), size).value_or(kInfinity);
  });
}

chase_status chase_router_distances(const chase_router* router, int32_t size,
                                    const chase_pair* pairs, size_t count, double* distances) {
  return guarded([&] {
    const std::span<double> out = array_of<double>(distances, count, "distances");
    std::vector<std::optional<double>> found(count);
    router_of(router).distances(array_of<const CellPair>(pairs, count, "pairs"), found, size);
    std::ranges::transform(found, out.begin(), [](auto cost) { return cost.value_or(kInfinity); });
  });
}

chase_status chase_router_nearest_goal(const chase_router* router, int32_t size, chase_cell from,
                                       const chase_cell* goals, size_t goal_count,
                                       chase_cell* goal) {
  return guarded([&] {
    required(goal, "goal") = cell_or_none(router_of(router).nearest_goal(
        cell_of(from), array_of<const Cell>(goals, goal_count, "goals"), size));
  });
}

chase_status chase_router_first_moves_to_nearest(const chase_router* router, int32_t size,
                                                 const chase_cell* starts, size_t count,
                                                 const chase_cell* goals, size_t goal_count,
                                                 chase_move* moves) {
  return guarded([&] {
    router_of(router).first_moves_to_nearest(array_of<const Cell>(starts, count, "starts"),
                                             array_of<const Cell>(goals, goal_count, "goals"),
                                             array_of<Move>(moves, count, "moves"), size);
  });
}

chase_status chase_router_nearest_reachable(const chase_router* router, int32_t size,
                                            chase_cell from, chase_cell goal, chase_cell* nearest) {
  return guarded([&] {
    required(nearest, "nearest") =
        cell_or_none(router_of(router).nearest_reachable(cell_of(from), cell_of(goal), size));
  });
}
