#pragma once

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <string>
#include <utility>

#include "cpd/build/build.h"
#include "cpd/support/random.h"
#include "mts/chase.h"
#include "mts/registry.h"
#include "tests/support/samples.h"
#include "tests/support/walks.h"

namespace chase::testing {

inline mts::World world_of(const Map& map, Moves moves = Moves::four) {
  return {map, moves, [=] { return build_database(map, {.moves = moves, .threads = 1}); }};
}

/// The map as a hunter knows it, for the oracle. The hunter may leave a closed cell.
inline Map known_map(const Map& unchanged, const mts::View& view) {
  Map map = unchanged;
  for (CellId id = 0; id < map.cell_count(); ++id) {
    const Cell cell = map.cell_at(id);
    const CellState state = view.grid.state(id);
    if (!view.grid.diggable() && !unchanged.passable(cell)) continue;
    map.set_passable(cell, !state.closed || cell == view.self);
    if (state.cost > 1) map.set_cost(cell, state.cost * unchanged.cost_percent(cell) / 100.0);
  }
  return map;
}

/// Checks a move against Dijkstra on the known map.
inline void expect_shortest(const mts::World& world, const mts::View& view, Move move) {
  const Map map = known_map(world.map(), view);
  const Cell next = step(view.self, move);
  const std::vector<double> left = reference_distances(map, world.moves(), view.target);
  if (!map.passable(view.target) || left[map.index(view.self)] == kNoPath ||
      view.self == view.target) {
    EXPECT_EQ(move, Move::none);
  } else {
    EXPECT_NEAR(step_cost(map, world.moves(), view.self, next) + left.at(map.index(next)),
                left[map.index(view.self)], kRounding);
  }
}

/// Gives a third of the passable cells another cost, lower or higher.
inline Map with_terrain(Map map, std::uint64_t seed) {
  constexpr std::array kCosts{0.5, 1.37, 2.5, 3.0};
  Random random(seed, 7);
  map.set_cost(map.passable_cells().front(), 2);
  for (const Cell cell : map.passable_cells()) {
    if (random.below(3) == 0) map.set_cost(cell, kCosts.at(random.below(kCosts.size())));
  }
  return map;
}

class HunterOf final : public mts::Hunter {
 public:
  using Rule = std::function<Move(const mts::View&, Budget&)>;
  explicit HunterOf(Rule rule) : rule_(std::move(rule)) {}
  Move decide(const mts::View& view, Budget& budget) override { return rule_(view, budget); }

 private:
  Rule rule_;
};

inline mts::Team<mts::Hunter> hunter_that(const HunterOf::Rule& rule) {
  mts::Team<mts::Hunter> team;
  team.push_back(std::make_unique<HunterOf>(rule));
  return team;
}

template <class Agent>
mts::Team<Agent> team_of(const Registry<Agent, mts::World>& registry, const mts::World& world,
                         const std::string& name, std::size_t size) {
  mts::Team<Agent> team;
  while (team.size() < size) team.push_back(registry.choose(name).make(world));
  return team;
}

inline auto hunters(const mts::World& world, const std::string& name, std::size_t size = 1) {
  return team_of(mts::hunter_registry(), world, name, size);
}

inline auto prey(const mts::World& world, const std::string& name = "scripted",
                 std::size_t size = 1) {
  return team_of(mts::prey_registry(), world, name, size);
}

inline mts::Start seeded_start(const mts::World& world, std::uint64_t seed,
                               std::size_t hunter_count = 1, std::size_t prey_count = 1) {
  Random random(seed);
  mts::Start start{.seed = seed};
  const auto cells = world.components().largest();
  while (start.hunters.size() < hunter_count) start.hunters.push_back(any_of(cells, random));
  while (start.prey.size() < prey_count) start.prey.push_back(any_of(cells, random));
  return start;
}

inline mts::Rules rules_of(std::uint64_t max_rounds, const mts::Conditions& conditions) {
  mts::Rules rules{.max_rounds = max_rounds};
  rules.conditions = conditions;
  return rules;
}

inline std::string test_name(const ::testing::TestParamInfo<std::string>& test) {
  std::string name = test.param;
  std::erase_if(name, [](char letter) { return letter == ':' || letter == '='; });
  return name;
}

}  // namespace chase::testing
