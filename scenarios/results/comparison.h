#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "scenarios/results/statistics.h"
#include "scenarios/results/tally.h"

// How a hunter is compared with a baseline, in `run` and in `report` alike.
namespace chase::experiments {

/// What chases are compared by; less is better. Further metrics count on from kFirstMetric.
enum Quantity : std::uint8_t { by_rounds, by_time, by_raw_time, by_moves };
inline constexpr std::size_t kFirstMetric = 4;

/// What one chase brings to a comparison. A value that is not known is kNone.
struct Score {
  Score(mts::Outcome outcome, const Tally::Sums& sums, std::uint64_t max_rounds,
        std::uint64_t forfeited_rounds);

  double value(std::size_t measure) const {
    return measure < kFirstMetric ? measures[measure] : metrics[measure - kFirstMetric];
  }

  bool captured;
  double cap;  ///< On the rounds that are not forfeited; 0 if it is not known.
  double forfeited;
  std::array<double, kFirstMetric> measures;
  std::vector<double> metrics{};
};

/// The chases of a hunter and of the baseline on one instance.
struct ScorePair {
  const Score* subject;
  const Score* baseline;
  std::size_t map;
};

/// Each pair's values, with an uncaught chase charged so that it gains nothing by stopping early.
/// Both are kNone for a pair that is left out.
std::vector<Pair> charged_pairs(std::span<const ScorePair> pairs, std::size_t measure);

/// What the charges make of a ratio. It is `mixed`, an estimate, where a charge is a guess or
/// each side missed what the other caught.
enum class Bound : std::uint8_t { exact, at_least, at_most, mixed };

/// The enumerator's name.
std::string_view name_of(Bound bound);

struct Comparison {
  Estimate ratio{};  ///< The geometric mean of the paired ratios, unless `by_sums`.
  double p = kNone;
  double holm_p = kNone;
  double ratio_of_sums = kNone;
  std::size_t zeros = 0;  ///< The pairs that have no logarithm.
  Bound bound = Bound::exact;

  /// Set where a geometric mean would leave out pairs that differ. The ratio is then that of the
  /// sums, and p is that of the difference.
  bool by_sums = false;
  Estimate difference{};  ///< The mean over the pairs, if `by_sums`.

  /// "geometric_mean" or "sums"; empty if there is nothing to compare.
  std::string_view method() const;
};

/// A hunter against the baseline.
struct Matchup {
  // The pairs, by who caught the prey.
  std::size_t both = 0;
  std::size_t only_subject = 0;
  std::size_t only_baseline = 0;
  std::size_t neither = 0;

  Difference capture_rate{};  ///< The hunter's, less the baseline's.
  double capture_holm_p = kNone;
  std::vector<Comparison> charged{};                   ///< By measure.
  std::array<Comparison, kFirstMetric> both_caught{};  ///< The same, over those pairs alone.
};

Matchup match(std::span<const ScorePair> pairs, std::size_t metrics = 0);

/// Sets each Holm's p. A family is the tests of one measure in all these matchups.
void correct_together(std::span<Matchup* const> matchups);

}  // namespace chase::experiments
