#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace chase {

/// SplitMix64 (Steele, Lea and Flood, 2014) with our own draws: the standard distributions differ
/// between libraries, and a seed must mean the same everywhere.
class Random {
 public:
  /// The streams of one seed are independent, so a draw for one purpose never shifts another's.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed ^ mix(stream)) {}

  std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }

  /// Uniform in [0, bound). `bound` must be positive.
  std::uint64_t below(std::uint64_t bound) {
    for (;;) {
      // The biased draws are fewer than `bound`, so the first test nearly always saves a division.
      const std::uint64_t draw = next();
      if (draw >= bound || draw >= -bound % bound) return draw % bound;
    }
  }

  bool chance(double probability) {
    return static_cast<double>(next() >> 11) * 0x1p-53 < probability;
  }

  /// `count` distinct numbers below `bound`, ascending; all of them if there are fewer.
  std::vector<std::size_t> sample(std::size_t bound, std::size_t count) {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < bound && chosen.size() < count; ++i) {
      if (below(bound - i) < count - chosen.size()) chosen.push_back(i);
    }
    return chosen;
  }

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  std::uint64_t state_;
};

}  // namespace chase
