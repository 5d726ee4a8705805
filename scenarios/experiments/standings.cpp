#include "scenarios/experiments/standings.h"

#include "cpd/support/text.h"

namespace chase::experiments {
namespace {

Tally::Sums sums_of(const mts::ChaseResult& result) {
  return {result.walked.steps(), result.rounds, result.effort.expansions, result.effort.think_ns};
}

}  // namespace

std::optional<double> ratio(std::uint64_t numerator, std::uint64_t denominator) {
  if (denominator == 0) return std::nullopt;
  return static_cast<double>(numerator) / static_cast<double>(denominator);
}

Standings::Standings(const Race& race) {
  for (const Limit& limit : race.limits) {
    for (const auto& hunter : race.hunters) {
      Standing& row = rows_.emplace_back();
      row.hunter = hunter.name;
      row.limit = limit.name;
    }
  }
}

void Standings::add(const Heat& heat) {
  for (std::size_t hunter = 0; hunter < heat.results.size(); ++hunter) {
    const mts::ChaseResult& result = heat.results[hunter];
    Standing& row = rows_[heat.limit * heat.results.size() + hunter];
    row.add(result.outcome, sums_of(result));
    row.effort.merge(result.effort);
    if (result.outcome == mts::Outcome::hunter_failed && row.failure.empty()) {
      row.failure = concat("instance ", heat.instance.index, ": ", result.failure);
    }
    if (result.outcome != mts::Outcome::captured) continue;
    if (heat.results.front().outcome != mts::Outcome::captured) continue;
    row.paired.merge(sums_of(result));
    row.paired_first.merge(sums_of(heat.results.front()));
  }
}

}  // namespace chase::experiments
