#include "cpd/harness/limit.h"

#include <gtest/gtest.h>

namespace chase {
namespace {

TEST(Limit, DurationsBecomeNanoseconds) {
  for (const char* text : {"500000ns", "500us", "500µs", "0.5ms", "0.0005s"}) {
    const Limit limit = parse_limit(text);
    EXPECT_EQ(limit.unit, Limit::Unit::nanoseconds) << text;
    EXPECT_EQ(limit.amount, 500'000) << text;
    EXPECT_EQ(limit.name, text);
  }
}

TEST(Limit, ExpansionsAndNoneAreNoTimes) {
  EXPECT_EQ(parse_limit("500exp").unit, Limit::Unit::expansions);
  EXPECT_EQ(parse_limit("500exp").amount, 500);
  EXPECT_EQ(parse_limit("none").unit, Limit::Unit::none);
}

TEST(Limit, AnythingElseIsRefused) {
  for (const char* text : {"", "3", "us", "3 us", "3min", "0us", "-3us", "0.1ns", "1.5exp", "0exp",
                           "1.2.3us", "99999999999999999999s", "nanus"}) {
    EXPECT_THROW(parse_limit(text), std::invalid_argument) << text;
  }
}

}  // namespace
}  // namespace chase
