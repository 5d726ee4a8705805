#include "scenarios/report/chase_groups.h"

#include <map>

#include "cpd/support/parallel.h"
#include "scenarios/report/trials.h"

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
    maps.push_back({batch->tally.count(mts::Outcome::captured), batch->tally.chases});
  }
  return rate_of(maps);
}

std::size_t place_of(const ChaseRuns& runs, const Batch& batch, Level level) {
  if (level == Level::overall) return 0;
  return level == Level::domain ? runs.maps[batch.map].domain : batch.map;
}

}  // namespace

Groups group_chases(const ChaseRuns& runs, Level level, std::size_t baseline) {
  std::map<Key, const Batch*> batches;
  for (const Batch& batch : runs.batches) {
    batches[{batch.setting, batch.map, batch.limit, batch.hunter}] = &batch;
  }
  std::map<Key, Group> by_key;
  for (const Batch& batch : runs.batches) {
    const Key key{batch.setting, place_of(runs, batch, level), batch.limit, batch.hunter};
    Group& group = by_key.try_emplace(key, Group{key[0], key[1], key[2], key[3]}).first->second;
    group.tally.merge(batch.tally);
    group.batches.push_back(&batch);
    const auto partner = batches.find({batch.setting, batch.map, batch.limit, baseline});
    if (batch.hunter != baseline && partner != batches.end()) {
      add_pairs(batch, *partner->second, group);
    }
  }
  Groups groups{level, {}};
  for (auto& [key, group] : by_key) groups.all.push_back(std::move(group));
  parallel_for(groups.all.size(), 0, [&](std::size_t i) {
    Group& group = groups.all[i];
    group.capture_rate = capture_rate(group);
    group.matchup = match(group.pairs, runs.metrics.size());
  });
  std::vector<experiments::Matchup*> family;
  family.reserve(groups.all.size());
  for (Group& group : groups.all) family.push_back(&group.matchup);
  correct_together(family);
  return groups;
}

}  // namespace chase::report
