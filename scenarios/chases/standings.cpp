#include "scenarios/chases/standings.h"

#include <cmath>

#include <fmt/format.h>

#include "cpd/support/text.h"
#include "scenarios/chases/chase_row.h"
#include "scenarios/results/row_collector.h"

namespace chase::experiments {
namespace {

class SummaryRow {
 public:
  void text(std::string key, std::string_view value) {
    add(std::move(key), Field::Type::text, std::string(value));
  }
  void whole(std::string key, std::uint64_t value) {
    add(std::move(key), Field::Type::whole, fmt::to_string(value));
  }
  void number(std::string key, double value) {
    add(std::move(key), Field::Type::number, fmt::to_string(value));
  }

  void estimate(const std::string& key, const Estimate& estimate, double scale = 1) {
    number(key, scale * estimate.value);
    number(key + "_low", scale * estimate.low);
    number(key + "_high", scale * estimate.high);
  }

  const Row& fields() const { return fields_; }

 private:
  void add(std::string key, Field::Type type, std::string value) {
    fields_.push_back({std::move(key), type, std::move(value)});
  }

  Row fields_;
};

void add_comparisons(SummaryRow& out, const Ranking& ranking) {
  const Matchup& matchup = ranking.matchup;
  out.estimate("captured_percent", ranking.row.capture_rate(), 100);
  out.number("captured_p", ranking.test(matchup.capture_rate.p));
  out.number("captured_p_holm", matchup.capture_holm_p);
  out.whole("only_hunter_caught", matchup.only_subject);
  out.whole("only_baseline_caught", matchup.only_baseline);
  out.whole("neither_caught", matchup.neither);
  for (const auto& [key, measure] : {std::pair<std::string, Quantity>{"rounds", by_rounds},
                                     {"charged_time", by_time},
                                     {"charged_raw_time", by_raw_time},
                                     {"charged_moves", by_moves}}) {
    const Comparison& one = ranking.by(measure);
    out.estimate(key + "_ratio", one.ratio);
    out.text(key + "_ratio_bound", std::isnan(one.ratio.value) ? "" : name_of(one.bound));
    out.text(key + "_method", one.method());
    out.number(key + "_p", ranking.test(one.p));
    out.number(key + "_p_holm", one.holm_p);
  }
  out.number("think_ratio", matchup.both_caught[by_time].ratio_of_sums);
  out.number("raw_think_ratio", matchup.both_caught[by_raw_time].ratio_of_sums);
  out.number("moves_ratio", matchup.both_caught[by_moves].ratio_of_sums);
}

void add_totals(SummaryRow& out, const Standing& row) {
  const Effort& effort = row.effort;
  out.number("mean_moves", row.per_capture(row.captures.moves));
  out.number("mean_rounds", row.per_capture(row.captures.rounds));
  out.number("mean_think_ns", row.per_capture(row.captures.think_ns));
  out.number("mean_net_think_ns", row.per_capture(row.captures.net_think_ns()));
  out.whole("decisions", effort.decisions);
  out.whole("overruns", effort.overruns);
  out.number("overrun_share", per(effort.overruns, effort.decisions));
  out.whole("searches", effort.searches);
  out.whole("expansions", effort.expansions);
  out.whole("setup_ns", effort.setup_ns);
  out.whole("think_ns", effort.think_ns);
  out.whole("interruptions", effort.interruptions);
  out.whole("interrupted_ns", effort.interrupted_ns);
  out.whole("assign_ns", effort.assign_ns);
  out.whole("median_move_ns", effort.move_ns.percentile(50));
  out.whole("p99_move_ns", effort.move_ns.percentile(99));
  out.whole("max_move_ns", effort.max_move_ns);
  out.text("move_ns_histogram", histogram_text(effort.move_ns));
}

}  // namespace

double per(std::uint64_t sum, std::uint64_t count) {
  return quotient(static_cast<double>(sum), static_cast<double>(count));
}

Estimate Standing::capture_rate() const {
  return rate_of(std::array{Count{count(mts::Outcome::captured), chases}});
}

Standings::Standings(const Race& race) : hunters_(race.hunters.size()) {
  for (const Limit& limit : race.limits) {
    for (const auto& hunter : race.hunters) {
      Standing& row = rows_.emplace_back();
      row.hunter = hunter.name;
      row.limit = limit.name;
    }
  }
}

void Standings::add(const InstanceChases& chases) {
  for (std::size_t hunter = 0; hunter < hunters_; ++hunter) {
    const mts::ChaseResult& result = chases.results[hunter];
    const Effort& effort = result.effort;
    const Tally::Sums sums{result.walked.steps(), result.rounds, effort.expansions, effort.think_ns,
                           effort.interrupted_ns};
    Standing& row = rows_[chases.limit * hunters_ + hunter];
    row.add(result.outcome, sums);
    row.effort.merge(effort);
    row.scores.emplace_back(result.outcome, sums, chases.max_rounds, result.forfeited_rounds);
    if (result.outcome == mts::Outcome::hunter_failed && row.failure.empty()) {
      row.failure = concat("instance ", chases.instance.index, ": ", result.failure);
    }
  }
}

std::vector<Ranking> Standings::rankings() const {
  std::vector<Ranking> all;
  all.reserve(rows_.size());
  std::vector<Matchup*> tested;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::vector<Score>& ours = rows_[row].scores;
    const std::vector<Score>& theirs = rows_[row - row % hunters_].scores;
    std::vector<ScorePair> pairs;
    pairs.reserve(ours.size());
    for (std::size_t i = 0; i < ours.size(); ++i) pairs.push_back({&ours[i], &theirs[i], 0});
    all.push_back({rows_[row], match(pairs), row % hunters_ == 0});
    if (!all.back().is_baseline) tested.push_back(&all.back().matchup);
  }
  correct_together(tested);
  return all;
}

ResultTable summary_of(const Standings& standings) {
  RowCollector rows;
  for (const Ranking& ranking : standings.rankings()) {
    const Standing& row = ranking.row;
    SummaryRow out;
    out.text("hunter", row.hunter);
    out.text("limit", row.limit);
    out.whole("chases", row.chases);
    out.whole("captured", row.count(mts::Outcome::captured));
    for (const mts::Outcome miss : kMisses) out.whole(std::string(name_of(miss)), row.count(miss));
    add_comparisons(out, ranking);
    add_totals(out, row);
    rows.add(out.fields());
  }
  return std::move(rows).table();
}

}  // namespace chase::experiments
