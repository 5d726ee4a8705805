#include "scenarios/chases/recorder.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>
#include <utility>

#include "cpd/support/text.h"

namespace chase::experiments {
namespace {

constexpr std::uint16_t kHunters = 0;
constexpr std::uint16_t kPrey = 1;
constexpr float kRadius = 0.45F;

Trace::Agent agent_at(Cell cell, std::uint16_t group) {
  return {.x = static_cast<float>(cell.x) + 0.5F,
          .y = static_cast<float>(cell.y) + 0.5F,
          .group = group};
}

std::vector<Trace::Agent> agents_at(std::span<const Cell> hunters, std::span<const Cell> prey) {
  std::vector<Trace::Agent> agents;
  agents.reserve(hunters.size() + prey.size());
  for (const Cell cell : hunters) agents.push_back(agent_at(cell, kHunters));
  for (const Cell cell : prey) agents.push_back(agent_at(cell, kPrey));
  return agents;
}

void move_to(Trace::Agent& agent, const Trace::Agent& place) {
  if (place.x != agent.x || place.y != agent.y) {
    agent.heading = std::atan2(place.y - agent.y, place.x - agent.x);
  }
  agent.x = place.x;
  agent.y = place.y;
}

// A snapshot does not say where a prey was caught, but it was on some hunter's cell.
void catch_prey(Trace::Agent& prey, std::span<const Trace::Agent> hunters) {
  if (prey.presence == Trace::Presence::caught) return;
  prey.presence = Trace::Presence::caught;
  move_to(prey, std::ranges::min(hunters, {}, [&](const Trace::Agent& hunter) {
            return std::hypot(hunter.x - prey.x, hunter.y - prey.y);
          }));
}

struct Sense {
  std::string name;
  std::int32_t range;
};

// In the order of their layers.
std::vector<Sense> limited(const mts::Senses& senses) {
  std::vector<Sense> list;
  if (senses.sight) list.push_back({"sight", *senses.sight});
  if (senses.sensor) list.push_back({"sensor", *senses.sensor});
  return list;
}

Trace::Mark square_round(const Trace::Agent& agent, const Sense& sense, std::size_t layer) {
  const float half = static_cast<float>(sense.range) + 0.5F;
  return {.kind = Trace::Mark::Kind::polygon,
          .layer = static_cast<std::uint16_t>(layer),
          .points = {{agent.x - half, agent.y - half},
                     {agent.x + half, agent.y - half},
                     {agent.x + half, agent.y + half},
                     {agent.x - half, agent.y + half}}};
}

void mark_senses(const std::vector<Sense>& senses, Trace::Frame& frame) {
  for (std::size_t layer = 0; layer < senses.size(); ++layer) {
    for (const Trace::Agent& agent : frame.agents) {
      if (agent.group == kHunters) frame.marks.push_back(square_round(agent, senses[layer], layer));
    }
  }
}

std::string outcome_text(const mts::ChaseResult& result) {
  std::string name(name_of(result.outcome));
  std::ranges::replace(name, '_', ' ');
  if (result.outcome == mts::Outcome::unreachable) return name;
  return concat(name, " after ", counted(result.rounds, "round"),
                result.failure.empty() ? "" : ": ", result.failure);
}

Trace chase_stage(const Map& map, std::string title, const mts::Senses& senses) {
  Trace trace{
      .title = std::move(title),
      .time_unit = "round",
      .y_down = true,
      .grid = trace_grid(map),
      .groups = {{.name = "hunter", .radius = kRadius}, {.name = "prey", .radius = kRadius}}};
  for (const Sense& sense : limited(senses)) trace.layers.push_back({sense.name});
  if (senses.sight) trace.layers.push_back({"sought", kPrey});
  if (senses.sensor) trace.belief = senses.unexplored ? Trace::Belief::open : Trace::Belief::grid;
  return trace;
}

}  // namespace

void ChaseRecorder::observe(const mts::Snapshot& now) {
  hunters_ = now.hunters.size();
  Trace::Frame frame{.time = static_cast<double>(now.round)};
  move_agents(now, frame);
  note_thought(now.effort, frame);
  if (now.grid.changeable()) frame.cells = changes_to(now.grid, false, true_costs_);
  if (now.known != nullptr)
    frame.beliefs = changes_to(*now.known, senses_.unexplored, believed_costs_);
  if (senses_.sight) mark_guesses(now, frame);
  frames_.push_back(std::move(frame));
}

void ChaseRecorder::move_agents(const mts::Snapshot& now, Trace::Frame& frame) const {
  frame.agents = frames_.empty() ? agents_at(now.hunters, now.prey) : frames_.back().agents;
  const std::span hunters = std::span(frame.agents).first(hunters_);
  const std::span prey = std::span(frame.agents).subspan(hunters_);
  for (std::size_t i = 0; i < hunters_; ++i) move_to(hunters[i], agent_at(now.hunters[i], 0));
  for (std::size_t id = 0, free = 0; id < prey.size(); ++id) {
    if (free < now.prey_ids.size() && now.prey_ids[free] == id) {
      move_to(prey[id], agent_at(now.prey[free++], 0));
    } else {
      catch_prey(prey[id], hunters);
    }
  }
}

void ChaseRecorder::note_thought(const Effort& effort, Trace::Frame& frame) {
  const std::uint64_t decisions = effort.decisions - std::exchange(decisions_, effort.decisions);
  const std::uint64_t ns = effort.think_ns - std::exchange(think_ns_, effort.think_ns);
  const std::uint64_t expanded = effort.expansions - std::exchange(expansions_, effort.expansions);
  const std::uint64_t overruns = effort.overruns - std::exchange(overruns_, effort.overruns);
  if (decisions == 0) return;
  frame.thoughts.push_back({.agent = hunters_ == 1 ? 0 : Trace::kAllAgents,
                            .ns = static_cast<float>(ns) / static_cast<float>(decisions),
                            .expansions = static_cast<std::uint32_t>(expanded / decisions),
                            .overruns = static_cast<std::uint32_t>(overruns)});
}

// The hunters look before the prey move, so a guess that is right is one step behind.
void ChaseRecorder::mark_guesses(const mts::Snapshot& now, Trace::Frame& frame) const {
  Trace::Mark rings{.kind = Trace::Mark::Kind::rings,
                    .layer = static_cast<std::uint16_t>(limited(senses_).size()),
                    .radius = 2 * kRadius};
  for (std::size_t i = 0; i < now.guesses.size() && !frames_.empty(); ++i) {
    const Trace::Agent guess = agent_at(now.guesses[i], kPrey);
    const Trace::Agent& prey = frames_.back().agents[hunters_ + now.prey_ids[i]];
    if (guess.x != prey.x || guess.y != prey.y) rings.points.push_back({guess.x, guess.y});
  }
  if (!rings.points.empty()) frame.marks.push_back(std::move(rings));
}

// Brings `costs` up to date. If it is empty, it starts from the map.
std::vector<Trace::CellChange> ChaseRecorder::changes_to(const SearchGrid& grid,
                                                         bool from_open_ground,
                                                         std::vector<std::uint16_t>& costs) const {
  if (costs.empty()) {
    costs = trace_grid(map_).costs;
    if (from_open_ground) std::ranges::replace(costs, 0, 100);
  }
  std::vector<Trace::CellChange> changes;
  for (CellId id = 0; id < costs.size(); ++id) {
    const auto cost = static_cast<std::uint16_t>(grid.blocked(id) ? 0 : grid.cost_percent(id));
    if (std::exchange(costs[id], cost) == cost) continue;
    const Cell cell = map_.cell_at(id);
    changes.push_back(
        {static_cast<std::uint32_t>(cell.x), static_cast<std::uint32_t>(cell.y), cost});
  }
  return changes;
}

Trace::Take ChaseRecorder::finish(std::string name, const Limit& limit, const mts::Start& start,
                                  const mts::ChaseResult& result) && {
  if (frames_.empty()) frames_.push_back({.agents = agents_at(start.hunters, start.prey)});
  // A failure cuts its round short, before the snapshot.
  if (result.outcome == mts::Outcome::hunter_failed) note_thought(result.effort, frames_.back());
  if (result.outcome == mts::Outcome::captured) {  // one at the very start has no later snapshot
    for (Trace::Agent& prey : std::span(frames_.back().agents).subspan(hunters_)) {
      prey.presence = Trace::Presence::caught;
    }
  }
  const std::vector<Sense> senses = limited(senses_);
  for (Trace::Frame& frame : frames_) mark_senses(senses, frame);
  // Without thoughts, as under random ties, a limit would claim that no move passed it.
  const auto amount = static_cast<double>(decisions_ > 0 ? limit.amount : 0);
  return {.name = std::move(name),
          .outcome = outcome_text(result),
          .limit_ns = limit.unit == Limit::Unit::nanoseconds ? amount : 0,
          .limit_expansions = limit.unit == Limit::Unit::expansions ? amount : 0,
          .frames = std::move(frames_)};
}

RaceRecorder::RaceRecorder(const Map& map, std::string title, const Race& race,
                           std::size_t instances)
    : map_(map),
      race_(race),
      trace_(chase_stage(map, std::move(title), race.conditions.senses)),
      takes_(std::min(instances, race.instances.size())) {}

void RaceRecorder::watch(std::size_t hunter, mts::Rules& rules) {
  if (place() >= takes_.size()) return;
  ChaseRecorder& chase = chases_.try_emplace(hunter, map_, race_.conditions.senses).first->second;
  rules.spectator = [&chase](const mts::Snapshot& now) { chase.observe(now); };
}

void RaceRecorder::add(const InstanceChases& played) {
  const Limit& limit = race_.limits[played.limit];
  const mts::Start start = start_of(played.instance, race_.seed);
  for (auto& [hunter, chase] : std::exchange(chases_, {})) {
    Trace::Take& take = takes_[place()].emplace_back(
        std::move(chase).finish(race_.hunters[hunter].name, limit, start, played.results[hunter]));
    take.heat = concat("instance ", played.instance.index, ", limit ", limit.name);
  }
  ++added_;
}

Trace RaceRecorder::finish() && {
  for (auto& takes : takes_) std::ranges::move(takes, std::back_inserter(trace_.takes));
  return std::move(trace_);
}

}  // namespace chase::experiments
