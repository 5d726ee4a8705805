#include "cpd/harness/histogram.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "cpd/support/random.h"

namespace chase {
namespace {

std::vector<std::uint64_t> values_of_every_size(std::uint64_t seed) {
  Random random(seed);
  std::vector<std::uint64_t> values(1 + random.below(300));
  for (std::uint64_t& value : values) {
    const std::uint64_t shift = random.below(64);
    value = random.next() >> shift;
  }
  return values;
}

TEST(Histogram, SmallValuesAreExact) {
  Histogram histogram;
  for (std::uint64_t value = 1; value <= 50; ++value) histogram.add(value);
  EXPECT_EQ(histogram.percentile(0), 1);
  EXPECT_EQ(histogram.percentile(50), 25);
  EXPECT_EQ(histogram.percentile(99), 50);
  EXPECT_EQ(Histogram().percentile(50), 0);
}

TEST(Histogram, PercentilesAreWithinAThirtySecondOfTheSortedValues) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    std::vector<std::uint64_t> values = values_of_every_size(seed);
    Histogram histogram;
    for (const std::uint64_t value : values) histogram.add(value);
    std::ranges::sort(values);
    for (const unsigned percent : {1, 50, 99, 100}) {
      const std::uint64_t exact = values[(values.size() * percent + 99) / 100 - 1];
      ASSERT_LE(exact - histogram.percentile(percent), exact / 32) << "seed " << seed;
    }
  }
}

TEST(Histogram, MergingAndRebuildingLoseNothing) {
  Histogram whole;
  Histogram merged;
  Histogram rebuilt;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Histogram part;
    for (const std::uint64_t value : values_of_every_size(seed)) {
      whole.add(value >> seed);
      part.add(value >> seed);
    }
    merged.merge(part);
    for (const auto& [least, count] : part.buckets()) rebuilt.add(least, count);
  }
  EXPECT_EQ(merged.buckets(), whole.buckets());
  EXPECT_EQ(rebuilt.buckets(), whole.buckets());
}

}  // namespace
}  // namespace chase
