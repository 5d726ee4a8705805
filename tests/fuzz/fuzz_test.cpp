// The fuzz targets without a fuzzer, so that every build runs them.
#include <gtest/gtest.h>

#include "cpd/support/random.h"
#include "cpd/support/text.h"
#include "tests/fuzz/targets.h"

namespace chase::fuzz {
namespace {

TEST(Parsers, AcceptTheirSeeds) {
  for (const Target& target : all_targets()) {
    EXPECT_FALSE(target.seeds.empty()) << target.name;
    for (const std::string& seed : target.seeds) EXPECT_NO_THROW(target.read(seed)) << target.name;
  }
}

TEST(Parsers, ReadOrRefuseEachInputThatOnceBrokeOne) {
  std::size_t findings = 0;
  for (const Target& target : all_targets()) {
    for (const std::string& bytes : all_shipped(concat("tests/fuzz/findings/", target.name), "")) {
      EXPECT_NO_THROW(accepts(target, bytes)) << target.name << ": " << quote(bytes);
      ++findings;
    }
  }
  EXPECT_GT(findings, 0);
}

TEST(Parsers, ReadOrRefuseDamagedSeeds) {
  Random random(1);
  const Damage damage = [&](std::string& bytes) {
    if (bytes.empty()) return;
    const std::size_t place = random.below(bytes.size());
    if (random.below(4) == 0) return bytes.resize(place);
    bytes[place] = random.below(2) == 0 ? bytes[random.below(bytes.size())]
                                        : static_cast<char>(random.below(256));
  };
  for (const Target& target : all_targets()) {
    for (std::size_t round = 0; round < 200; ++round) {
      std::string bytes = target.seeds[round % target.seeds.size()];
      if (target.damage_within) {
        target.damage_within(bytes, static_cast<unsigned>(random.below(1U << 16)), damage);
      } else {
        damage(bytes);
      }
      EXPECT_NO_THROW(accepts(target, bytes)) << target.name << ", round " << round;
    }
  }
}

}  // namespace
}  // namespace chase::fuzz
