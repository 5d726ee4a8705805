#include "cpd/harness/meter.h"

#include <gtest/gtest.h>

namespace chase {
namespace {

std::uint64_t expand(Meter& meter, std::uint64_t count) {
  return meter.measure([&](Budget& budget) {
    budget.count_search();
    budget.count_expansions(count);
  });
}

TEST(Budget, IsSpentOnReachingItsLimit) {
  Budget budget(parse_limit("10exp"));
  budget.count_expansions(9);
  EXPECT_FALSE(budget.spent());
  budget.count_expansions(1);
  EXPECT_TRUE(budget.spent());
}

TEST(Budget, WithoutALimitIsNeverSpent) {
  Budget budget(Limit{});
  budget.count_expansions(std::uint64_t{1} << 60);
  EXPECT_FALSE(budget.spent());
}

TEST(Budget, NoneOfALimitIsSpentFromTheStart) {
  EXPECT_TRUE(Budget(parse_limit("10exp")).spent(0));
}

TEST(Meter, ALateDecisionGivesTheWholeLimitsThatItUsed) {
  Meter meter(parse_limit("10exp"), false);
  EXPECT_EQ(expand(meter, 10), 0);
  EXPECT_EQ(expand(meter, 11), 1);
  EXPECT_EQ(expand(meter, 39), 3);
  EXPECT_EQ(meter.effort().decisions, 3);
  EXPECT_EQ(meter.effort().overruns, 2);
  EXPECT_EQ(meter.effort().searches, 3);
  EXPECT_EQ(meter.effort().expansions, 60);
  EXPECT_EQ(meter.effort().think_ns, 0);
}

TEST(Meter, ATimeLimitIsKeptByTheClockThatTimesTheDecision) {
  Meter meter(parse_limit("20us"), false);
  meter.measure([](const Budget& budget) {
    while (!budget.spent()) continue;
  });
  EXPECT_GE(meter.effort().think_ns, 20'000);
  EXPECT_EQ(meter.effort().max_move_ns, meter.effort().think_ns);
  EXPECT_EQ(meter.effort().move_ns.buckets().size(), 1);
}

TEST(Meter, ALimitOfNothingIsRefused) {
  EXPECT_THROW(Meter({Limit::Unit::expansions, 0}, false), std::invalid_argument);
}

TEST(Effort, MergingAddsCountsAndKeepsTheLongestMove) {
  Effort sum{1, 2, 3, 4, 5, 6, 70};
  sum.merge({10, 20, 30, 40, 50, 60, 7});
  EXPECT_EQ((std::vector{sum.decisions, sum.overruns, sum.searches, sum.expansions, sum.setup_ns,
                         sum.think_ns, sum.max_move_ns}),
            (std::vector<std::uint64_t>{11, 22, 33, 44, 55, 66, 70}));
}

}  // namespace
}  // namespace chase
