#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "cpd/build/build.h"
#include "cpd/build/cuts.h"
#include "cpd/support/random.h"
#include "tests/cpd/checks.h"

namespace chase::testing {
namespace {

Region region_of(const Graph& graph) { return whole_region(move_graph(graph)); }

Graph lattice(NodeId width, NodeId height) {
  std::vector<Arc> arcs;
  for (NodeId node = 0; node < width * height; ++node) {
    if (node % width > 0) arcs.push_back({node, node - 1, 1});
    if (node >= width) arcs.push_back({node, node - width, 1});
  }
  return {std::size_t{width} * height, arcs};
}

std::size_t links_cut(const Region& region) {
  const Sides sides = multilevel_cut(region);
  std::size_t cut = 0;
  for (std::uint32_t node = 0; node < region.size(); ++node) {
    for (const std::uint32_t other : region.neighbours(node))
      cut += sides[node] < sides[other] ? 1 : 0;
  }
  return cut;
}

TEST(MultilevelCut, IsBalancedOnEveryKindOfGraph) {
  std::vector<Arc> spokes;
  for (NodeId tip = 1; tip < 3000; ++tip) spokes.push_back({0, tip, 1});
  std::vector<Graph> graphs{
      lattice(2, 1), lattice(3, 1), {3000, spokes}, {3000, std::vector<Arc>()}};
  for (std::uint64_t seed = 0; seed < 160; ++seed)
    graphs.push_back(seeded_graph(static_cast<GraphKind>(seed % 8), seed, 300));
  for (const Graph& graph : graphs) {
    if (graph.node_count() < 2) continue;
    const Sides sides = multilevel_cut(region_of(graph));
    for (const int side : {0, 1})
      EXPECT_GE(10 * std::ranges::count(sides, side), 3 * graph.node_count());
  }
}

TEST(MultilevelCut, FindsTheBridgesBetweenTwoTangles) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    std::vector<Arc> arcs{{0, 1, 1}, {2, 3, 1}, {4, 5, 1}};
    for (NodeId i = 0; i < 6000; ++i)  // among the even nodes, and among the odd
      arcs.push_back({i % 1000, static_cast<NodeId>(2 * random.below(500) + i % 2), 1});
    EXPECT_EQ(links_cut(region_of({1000, arcs})), 3);
  }
}

TEST(MultilevelCut, CrossesALatticeNearlyStraight) {
  for (const NodeId height : {1, 10, 40, 100})
    EXPECT_LE(links_cut(region_of(lattice(200, height))), height * 5 / 4);
}

// NOLINTBEGIN(*-msc30-c, *-msc50-cpp, *-msc32-c, *-msc51-cpp, *-mt-unsafe, *-random-*)
TEST(GraphBuild, LeavesTheHostsRandomNumbersAlone) {
  std::srand(5);
  const int expected = std::rand();
  std::srand(5);
  build_database(lattice(20, 20));
  EXPECT_EQ(std::rand(), expected);
}

TEST(GraphBuild, GivesTheSameBytesWhileTheHostDrawsRandomNumbers) {
  const std::string alone = database_bytes(build_database(lattice(60, 60)));
  const std::jthread host([](const std::stop_token& stop) {
    while (!stop.stop_requested()) static_cast<void>(std::rand());
  });
  EXPECT_TRUE(database_bytes(build_database(lattice(60, 60))) == alone);
}
// NOLINTEND(*-msc30-c, *-msc50-cpp, *-msc32-c, *-msc51-cpp, *-mt-unsafe, *-random-*)

#ifndef _WIN32
TEST(GraphBuild, NeverTouchesTheHostsSignalHandlers) {
  for (const int signal : {SIGTERM, SIGABRT}) {
    struct sigaction own {};
    own.sa_sigaction = [](int, siginfo_t*, void*) {};
    own.sa_flags = SA_SIGINFO;
    struct sigaction before {};
    sigaction(signal, &own, &before);
    const auto is_in_place = [&] {
      struct sigaction now {};
      sigaction(signal, nullptr, &now);
      return now.sa_sigaction == own.sa_sigaction && (now.sa_flags & SA_SIGINFO) != 0;
    };
    std::atomic<bool> built = false;
    const std::jthread builder([&] { built = build_database(lattice(40, 40)).node_count() > 0; });
    bool kept = true;
    while (!built) kept = kept && is_in_place();
    EXPECT_TRUE(kept && is_in_place());
    sigaction(signal, &before, nullptr);
  }
}
#endif

}  // namespace
}  // namespace chase::testing
