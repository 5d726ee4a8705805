#include "agents/pursuit/referee.h"

#include <utility>

#include "agents/simulation/sight.h"

namespace chase::agents {

Referee::Referee(const GroupContext& context, const Arguments& arguments, Side hunters)
    : hunters_(std::move(hunters)),
      distance_(arguments.real("capture_distance")),
      captors_(arguments.whole("captors")),
      joins_(arguments.choice("when_caught") == "join") {
  const float radius = context.simulation.group(context.group).plan.radius;
  float widest = radius;
  for (GroupId id = 0; const Group& group : context.simulation.groups()) {
    if (!hunters_.has_group(id++)) continue;
    longest_sight_ = std::max(longest_sight_, group.plan.sight);
    widest = std::max(widest, group.plan.radius);
  }
  // The default suits two of one size, and a wider pursuer could never come so near.
  if (arguments.given("capture_distance") == nullptr) distance_ *= (radius + widest) / (2 * radius);
  for (const AgentId id : context.simulation.group(context.group).members) records_.push_back({id});
}

void Referee::add(AgentId id) {
  records_.insert(std::ranges::lower_bound(records_, id, {}, &Record::id), {id});
}

void Referee::remove(AgentId id) {
  const auto record = std::ranges::lower_bound(records_, id, {}, &Record::id);
  if (record == records_.end() || record->id != id) return;
  removed_.add(*record);
  caught_ -= record->caught ? 1 : 0;
  records_.erase(record);
}

void Referee::watch(const Simulation& simulation, Record& record) const {
  const Agents& agents = simulation.agents();
  bool seen = false;
  std::uint32_t captors = 0;
  Neighbour nearest{kNoAgent, {}, kInfinity};
  simulation.neighbours().for_each_near(
      agents.position[record.id], longest_sight_, [&](const Neighbour& other) {
        if (!hunters_.has(agents, other.id)) return;
        // Height counts, or one could be caught over the edge of a balcony.
        const bool close =
            other.distance_squared + square(agents.z[other.id] - agents.z[record.id]) <=
            square(distance_);
        if ((seen && !close) || !sees(simulation, other.id, record.id)) return;
        seen = true;
        if (!close) return;
        ++captors;
        if (other.distance_squared < nearest.distance_squared) nearest = other;
      });
  ++record.steps_free;
  if (!seen) ++record.steps_hidden;
  if (captors >= captors_) record.captor = nearest.id;
}

void Referee::judge(Simulation& simulation) {
  const auto watch_block = [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (const AgentId id : simulation.order().subspan(begin, end - begin)) {
      if (id < records_.front().id || id > records_.back().id) continue;
      // The ids are consecutive, unless a host program has added or removed some.
      Record* record =
          &records_[std::min<std::size_t>(id - records_.front().id, records_.size() - 1)];
      if (record->id != id) record = &*std::ranges::lower_bound(records_, id, {}, &Record::id);
      if (record->id == id && !record->caught) watch(simulation, *record);
    }
  };
  if (all_caught()) return;
  simulation.parallel(simulation.order().size(), std::cref(watch_block));
  for (Record& record : records_) {
    if (record.caught || record.captor == kNoAgent) continue;
    record.caught = true;
    ++caught_;
    if (joins_) {
      simulation.transfer(record.id, simulation.agents().group[record.captor]);
    } else {
      simulation.set_presence(record.id, Presence::caught);
    }
  }
}

void Referee::Totals::add(const Record& record) {
  ++all;
  if (record.caught) {
    ++caught;
    steps_to_capture += record.steps_free;
  }
  steps_free += record.steps_free;
  steps_hidden += record.steps_hidden;
  least_hidden = std::min(least_hidden, record.steps_hidden);
  most_hidden = std::max(most_hidden, record.steps_hidden);
}

void Referee::report(Report& report) const {
  Totals totals = removed_;
  for (const Record& record : records_) totals.add(record);
  report.set("captured", totals.caught);
  report.set("left_evading", static_cast<double>(records_.size() - caught_));
  if (totals.all == 0) return;
  report.set("share_captured", totals.caught / totals.all);
  report.set("steps_to_capture", totals.steps_to_capture / totals.caught);
  report.set("least_steps_hidden", totals.least_hidden);
  report.set("most_steps_hidden", totals.most_hidden);
  report.set("share_hidden", totals.steps_hidden / totals.steps_free);
}

}  // namespace chase::agents
