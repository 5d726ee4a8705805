#include "scenarios/report/chase_groups.h"

#include <algorithm>
#include <map>

#include "cpd/support/parallel.h"

namespace chase::report {
namespace {

using Key = std::array<std::size_t, 4>;

void add_pairs(const Batch& subjects, const Batch& baselines, Group& group) {
  for_each_pair(subjects.trials, baselines.trials, [&](const auto& subject, const auto& baseline) {
    group.pairs.push_back({&subject.score, &baseline.score, subjects.map});
  });
}

Estimate capture_rate(const Group& group) {
  std::vector<experiments::Count> maps;
  maps.reserve(group.batches.size());
  for (const Batch* batch : group.batches) {
    maps.push_back({batch->tally.captured(), batch->tally.chases});
  }
  return rate_of(maps);
}

std::vector<Group> group_chases(const ChaseRuns& runs, Level level, std::size_t baseline) {
  std::map<Key, const Batch*> batches;
  for (const Batch& batch : runs.batches) {
    batches[{batch.setting, batch.map, batch.limit, batch.hunter}] = &batch;
  }
  std::map<Key, Group> by_key;
  for (const Batch& batch : runs.batches) {
    const std::size_t place = level == Level::domain ? runs.maps[batch.map].domain : batch.map;
    const Key key{batch.setting, level == Level::overall ? 0 : place, batch.limit, batch.hunter};
    Group& group = by_key.try_emplace(key, Group{key[0], key[1], key[2], key[3]}).first->second;
    group.tally.merge(batch.tally);
    group.batches.push_back(&batch);
    const auto partner = batches.find({batch.setting, batch.map, batch.limit, baseline});
    if (batch.hunter != baseline && partner != batches.end()) {
      add_pairs(batch, *partner->second, group);
    }
  }
  std::vector<Group> groups;
  std::vector<experiments::Matchup*> family;
  groups.reserve(by_key.size());
  family.reserve(by_key.size());
  for (auto& [key, group] : by_key)
    family.push_back(&groups.emplace_back(std::move(group)).matchup);
  parallel_for(groups.size(), 0, [&](std::size_t i) {
    Group& group = groups[i];
    group.capture_rate = capture_rate(group);
    if (runs.has_overruns && runs.limits[group.limit].unit != Limit::Unit::none)
      group.overrun_percent =
          experiments::per(100 * group.tally.effort.overruns, group.tally.effort.decisions);
    group.matchup = match(group.pairs, runs.metrics.size());
  });
  correct_together(family);
  return groups;
}

bool moves_in_each_round(const Batch& batch) {
  return std::ranges::all_of(batch.trials, [](const ChaseTrial& trial) {
    return trial.score.value(experiments::by_moves) == trial.score.value(experiments::by_rounds);
  });
}

}  // namespace

bool is_offered(const ChaseRuns& runs, Level level) {
  if (level == Level::domain)
    return runs.domains.size() > 1 && runs.domains.size() < runs.maps.size();
  return level == Level::overall || runs.maps.size() > 1;
}

std::string place_name(const ChaseRuns& runs, Level level, std::size_t place) {
  if (level == Level::overall) return "";
  return level == Level::map ? runs.maps[place].name : runs.domains[place];
}

Scope pooled_to(Level level) {
  const Scope scope = level == Level::map ? Scope{} : Scope{}.pooling("map");
  return level == Level::overall ? scope.pooling("domain") : scope;
}

Scope place_scope(const ChaseRuns& runs, Level level, std::size_t place) {
  if (level == Level::overall) return pooled_to(level);
  return pooled_to(level).only_for(facet_of(level), place_name(runs, level, place));
}

GroupedRuns::GroupedRuns(const ChaseRuns& all, std::size_t hunter)
    : runs(all),
      baseline(all.hunters[hunter]),
      moves_are_rounds(std::ranges::all_of(all.batches, moves_in_each_round)),
      overall(group_chases(all, Level::overall, hunter)),
      by_domain(group_chases(all, Level::domain, hunter)),
      by_map(group_chases(all, Level::map, hunter)) {}

}  // namespace chase::report
