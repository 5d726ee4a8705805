#include "scenarios/experiments/standings.h"

#include "cpd/support/text.h"

namespace chase::experiments {

Standings::Standings(const Race& race) : hunters_(race.hunters.size()) {
  for (const Limit& limit : race.limits) {
    for (const auto& hunter : race.hunters) {
      Standing& row = rows_.emplace_back();
      row.hunter = hunter.name;
      row.limit = limit.name;
    }
  }
}

void Standings::add(const Heat& heat) {
  for (std::size_t hunter = 0; hunter < hunters_; ++hunter) {
    const mts::ChaseResult& result = heat.results[hunter];
    const Effort& effort = result.effort;
    const Tally::Sums sums{result.walked.steps(), result.rounds, effort.expansions, effort.think_ns,
                           effort.interrupted_ns};
    Standing& row = rows_[heat.limit * hunters_ + hunter];
    row.add(result.outcome, sums);
    row.effort.merge(effort);
    row.scores.emplace_back(result.outcome, sums, heat.max_rounds, result.forfeited_rounds);
    if (result.outcome == mts::Outcome::hunter_failed && row.failure.empty()) {
      row.failure = concat("instance ", heat.instance.index, ": ", result.failure);
    }
  }
}

std::vector<Matchup> Standings::matchups() const {
  std::vector<Matchup> all(rows_.size());
  std::vector<Matchup*> tested;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::vector<Score>& ours = rows_[row].scores;
    const std::vector<Score>& theirs = rows_[row - row % hunters_].scores;
    std::vector<ScorePair> pairs;
    pairs.reserve(ours.size());
    for (std::size_t i = 0; i < ours.size(); ++i) pairs.push_back({&ours[i], &theirs[i], 0});
    all[row] = match(pairs);
    if (row % hunters_ != 0) tested.push_back(&all[row]);
  }
  correct_together(tested);
  return all;
}

}  // namespace chase::experiments
