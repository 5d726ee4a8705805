#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "scenarios/experiments/comparison.h"
#include "scenarios/experiments/race.h"
#include "scenarios/experiments/tally.h"

namespace chase::experiments {

/// The chases of one hunter under one limit.
struct Standing : Tally {
  std::string hunter;
  std::string limit;
  std::vector<Score> scores{};  ///< Instance by instance.
  std::string failure{};        ///< The first, with its instance.
};

/// A race's totals.
class Standings {
 public:
  explicit Standings(const Race& race);

  void add(const Heat& heat);

  /// Limit by limit, each with the hunters in order.
  const std::vector<Standing>& rows() const { return rows_; }

  /// Each row against that of the first hunter, under the same limit. That hunter's have no Holm's
  /// p.
  std::vector<Matchup> matchups() const;

 private:
  std::size_t hunters_;
  std::vector<Standing> rows_;
};

}  // namespace chase::experiments
