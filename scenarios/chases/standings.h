#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "scenarios/chases/race_runner.h"
#include "scenarios/results/comparison.h"
#include "scenarios/results/result_table.h"
#include "scenarios/results/tally.h"

namespace chase::experiments {

inline constexpr std::array kMisses{mts::Outcome::unreachable, mts::Outcome::round_cap,
                                    mts::Outcome::hunter_failed, mts::Outcome::walled_in};

/// kNone for a count of 0.
double per(std::uint64_t sum, std::uint64_t count);

/// The chases of one hunter under one limit.
struct Standing : Tally {
  std::string hunter;
  std::string limit;
  std::vector<Score> scores{};  ///< Instance by instance.
  std::string failure{};        ///< The first, with its instance.

  double per_capture(std::uint64_t sum) const { return per(sum, count(mts::Outcome::captured)); }
  Estimate capture_rate() const;
};

/// One hunter under one limit, and how it compares with the first.
struct Ranking {
  const Standing& row;
  Matchup matchup;
  bool is_baseline;

  const Comparison& by(Quantity measure) const { return matchup.charged[measure]; }
  double test(double p) const { return is_baseline ? kNone : p; }
};

/// A race's totals.
class Standings {
 public:
  explicit Standings(const Race& race);

  void add(const InstanceChases& chases);

  /// Limit by limit, each with the hunters in order.
  const std::vector<Standing>& rows() const { return rows_; }

  /// In the same order.
  std::vector<Ranking> rankings() const;

 private:
  std::size_t hunters_;
  std::vector<Standing> rows_;
};

/// A row for each ranking; docs/reference/chases.md has the fields.
ResultTable summary_of(const Standings& standings);

}  // namespace chase::experiments
