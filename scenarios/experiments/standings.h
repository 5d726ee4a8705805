#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/experiments/race.h"
#include "scenarios/experiments/tally.h"

namespace chase::experiments {

/// None where the denominator is 0.
std::optional<double> ratio(std::uint64_t numerator, std::uint64_t denominator);

/// The chases of one hunter under one limit, summed.
struct Standing : Tally {
  std::string hunter;
  std::string limit;
  Sums paired{};          ///< Over the instances that it and the first hunter captured.
  Sums paired_first{};    ///< The first hunter's, over the same instances.
  std::string failure{};  ///< The first, with its instance.
};

/// A race's totals.
class Standings {
 public:
  explicit Standings(const Race& race);

  void add(const Heat& heat);

  /// Limit by limit, each with the hunters in order.
  const std::vector<Standing>& rows() const { return rows_; }

 private:
  std::vector<Standing> rows_;
};

}  // namespace chase::experiments
