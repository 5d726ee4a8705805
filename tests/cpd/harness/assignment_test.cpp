#include "cpd/harness/assignment.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "cpd/support/random.h"

namespace chase {
namespace {

using Cost = Assigner::Cost;
using Score = std::pair<Cost, Cost>;  // the longest distance, if it counts, and the sum

// Agents and tasks that wander over a plane.
struct Field {
  Field(std::uint64_t seed, std::size_t agent_count, std::size_t task_count, std::uint64_t side)
      : random(seed), agents(agent_count), tasks(task_count), live(task_count) {
    std::iota(live.begin(), live.end(), 0);
    wander(side);
  }

  void wander(std::uint64_t reach) {
    for (auto* side : {&agents, &tasks}) {
      for (auto& [x, y] : *side) {
        x += static_cast<Cost>(random.below(2 * reach + 1) - reach);
        y += static_cast<Cost>(random.below(2 * reach + 1) - reach);
      }
    }
  }

  Cost distance(std::size_t agent, std::size_t task) const {
    return std::abs(agents[agent].first - tasks[task].first) +
           std::abs(agents[agent].second - tasks[task].second);
  }

  // The best over all one-to-one assignments whose pairs are all `allowed`.
  template <class Allowed>
  std::optional<Score> best(Objective objective, Allowed allowed) const {
    std::vector<std::size_t> order(std::max(agents.size(), live.size()));
    std::iota(order.begin(), order.end(), 0);
    std::optional<Score> least;
    do {
      Score score;
      bool valid = true;
      for (std::size_t agent = 0; agent < agents.size(); ++agent) {
        if (order[agent] >= live.size()) continue;
        const Cost cost = distance(agent, live[order[agent]]);
        valid = valid && allowed(agent, live[order[agent]]);
        if (objective == Objective::makespan) score.first = std::max(score.first, cost);
        score.second += cost;
      }
      if (valid && (!least || score < *least)) least = score;
    } while (std::ranges::next_permutation(order).found);
    return least;
  }

  Random random;
  std::vector<std::pair<Cost, Cost>> agents;
  std::vector<std::pair<Cost, Cost>> tasks;
  std::vector<std::size_t> live;
};

void expect_best(const Field& field, Objective objective,
                 const std::vector<std::optional<std::size_t>>& tasks) {
  if (objective != Objective::nearest) {
    EXPECT_EQ(field.best(objective, [&](auto agent, auto task) { return tasks[agent] == task; }),
              field.best(objective, [](auto /*agent*/, auto /*task*/) { return true; }));
    return;
  }
  for (std::size_t agent = 0; agent < tasks.size(); ++agent) {
    ASSERT_EQ(std::ranges::count(field.live, tasks[agent].value()), 1);
    for (const std::size_t task : field.live) {
      EXPECT_LE(field.distance(agent, *tasks[agent]), field.distance(agent, task));
    }
  }
}

TEST(Assigner, EveryAnswerEqualsBruteForceWhileBothSidesMoveAndTasksRetire) {
  for (std::uint64_t seed = 0; seed < 450 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const auto objective = static_cast<Objective>(seed % 3);
    Field field(seed, 1 + seed / 3 % 6, 1 + seed / 18 % 6, 12);
    Assigner assigner(objective, field.agents.size(), field.tasks.size());
    const auto distance = [&](auto agent, auto task) { return field.distance(agent, task); };
    for (int round = 0; round < 25 && !field.live.empty(); ++round) {
      const bool jump = field.random.chance(0.1);
      field.wander(jump ? 9 : 1);
      expect_best(field, objective,
                  assigner.assign(distance, jump ? std::nullopt : std::optional<Cost>(4)));
      if (!field.random.chance(0.15)) continue;
      std::swap(field.live[field.random.below(field.live.size())], field.live.back());
      assigner.retire(field.live.back());
      field.live.pop_back();
    }
  }
}

TEST(Assigner, AWarmStartAsksForFewOfTheDistances) {
  Field field(1, 50, 50, 1000);
  Assigner assigner(Objective::total, 50, 50);
  std::size_t asked = 0;
  for (int round = 0; round < 50; ++round) {
    field.wander(1);
    assigner.assign([&](auto agent, auto task) { return ++asked, field.distance(agent, task); }, 4);
  }
  EXPECT_LT(asked, 50 * 50 * 50 / 5);
}

TEST(Assigner, NoAgentGetsATaskThatItCannotReach) {
  for (const Objective objective : {Objective::nearest, Objective::total, Objective::makespan}) {
    Assigner assigner(objective, 3, 3);
    const auto distance = [](std::size_t agent, std::size_t task) {
      return agent < 2 && task == 1 ? 5 : Assigner::kUnreachable;
    };
    const std::vector<std::optional<std::size_t>> expected{1, 1, std::nullopt};
    EXPECT_EQ(assigner.assign(distance, 0), expected);
    EXPECT_EQ(assigner.assign(distance, 2), expected);
  }
}

}  // namespace
}  // namespace chase
