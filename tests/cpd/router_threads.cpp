// Threads share a router between edits. It is a program of its own, for the thread sanitizer.
#include <iostream>
#include <thread>
#include <tuple>

#include "cpd/search/router.h"
#include "cpd/support/random.h"

namespace {

using namespace chase;

constexpr int kSide = 40;

// Every kind of const call.
auto answers(const Router& router, const std::vector<Cell>& cells, int size) {
  std::vector<CellPair> pairs;
  pairs.reserve(cells.size());
  for (const Cell cell : cells) pairs.push_back({cell, cells[0]});
  std::vector<Move> to_one(cells.size());
  std::vector<Move> to_nearest(cells.size());
  const auto goals = std::span(cells).last(3);
  const Router copy = router;  // NOLINT(performance-unnecessary-copy-initialization)
  router.first_moves(pairs, to_one, size);
  router.first_moves_to_nearest(cells, goals, to_nearest, size);
  return std::tuple(to_one, to_nearest, router.path(cells[1], cells[2], size),
                    copy.distance(cells[3], cells[4], size),
                    router.first_move(cells[3], cells[4], size),
                    router.nearest_goal(cells[5], goals, size),
                    router.nearest_reachable(cells[6], {-1, 7}, size), router.memory_bytes() > 0);
}

}  // namespace

int main() {
  Random random(1);
  const auto any_cell = [&] {
    return Cell{static_cast<int>(random.below(kSide)), static_cast<int>(random.below(kSide))};
  };
  Router shared(Map(kSide, kSide, true), Moves::eight);
  Router alone(Map(kSide, kSide, true), Moves::eight);
  for (int round = 0; round < 12; ++round) {
    std::vector<Cell> cells(20);
    for (Cell& cell : cells) {
      cell = any_cell();
      const Cell edited = any_cell();
      for (Router* router : {&shared, &alone}) {
        if (edited.x % 2 == 0) router->close(edited);
        if (edited.x % 2 == 1) router->set_cost(edited, 2);
      }
    }
    // The edits are still to be applied, and in the first rounds the size is new.
    const int size = 1 + round % 3;
    const auto right = answers(alone, cells, size);
    std::vector<std::remove_const_t<decltype(right)>> found(4);
    std::vector<std::thread> threads;
    threads.reserve(found.size());
    for (auto& one : found) threads.emplace_back([&] { one = answers(shared, cells, size); });
    for (std::thread& thread : threads) thread.join();
    for (const auto& one : found) {
      if (one == right) continue;
      std::cerr << "a thread's answers differ in round " << round << '\n';
      return 1;
    }
  }
}
