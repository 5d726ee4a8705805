#include "cpd/harness/interruptions.h"

#include <gtest/gtest.h>

#include "cpd/support/random.h"

namespace chase {
namespace {

constexpr std::uint64_t kFloorNs = 20;

// The thread runs for `earlier` ns between the first reading and the interval, and `own` in it.
struct Timeline {
  std::uint64_t earlier = 0;
  std::uint64_t lost_earlier = 0;
  std::uint64_t own = 0;
  std::uint64_t lost = 0;

  std::uint64_t found() const {
    return interrupted_ns({.passed = earlier + lost_earlier + own + lost,
                           .ran = earlier + own,
                           .interval = own + lost},
                          kFloorNs);
  }
};

TEST(Interruptions, OneWithinAnIntervalIsFoundWhole) {
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Timeline timeline{.earlier = random.below(200'000),
                            .own = kFloorNs + random.below(300'000),
                            .lost = kShortestInterruptionNs + random.below(1U << (trial % 25))};
    ASSERT_EQ(timeline.found(), timeline.lost);
  }
}

TEST(Interruptions, ALongerOneBeforeAnIntervalTakesNothingFromIt) {
  Random random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const std::uint64_t own = kShortestInterruptionNs + random.below(50'000);
    const Timeline timeline{
        .earlier = random.below(100'000), .lost_earlier = own + random.below(50'000), .own = own};
    ASSERT_EQ(timeline.found(), 0);
  }
}

TEST(Interruptions, NoIntervalIsLeftWithLessThanTheFloor) {
  const Timeline timeline{.lost_earlier = 30'000, .own = 500, .lost = 4'000'000};
  EXPECT_EQ(timeline.found(), timeline.own + timeline.lost - kFloorNs);
}

TEST(Interruptions, TheDriftBetweenTheClocksIsNone) {
  EXPECT_EQ((Timeline{.own = 1'000'000'000, .lost = 1'000'000}.found()), 0);
  EXPECT_EQ((Timeline{.own = 1'000, .lost = kShortestInterruptionNs - 1}.found()), 0);
}

}  // namespace
}  // namespace chase
