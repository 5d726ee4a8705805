#include "agents/simulation/simulation.h"

#include <chrono>
#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "agents/simulation/motion.h"
#include "agents/simulation/own_roadmaps.h"
#include "agents/simulation/prefetch.h"
#include "agents/simulation/spawn.h"
#include "agents/simulation/stuck_watch.h"
#include "agents/simulation/zones.h"
#include "cpd/harness/meter.h"
#include "cpd/support/parallel.h"

namespace chase::agents {
namespace {

constexpr std::uint64_t kLoopStream = 2;
constexpr std::size_t kCacheLine = 64;

// Threads meet several times a step. For few agents that costs more than it saves.
constexpr std::size_t kFewestToShare = 1000;

unsigned most_threads(const Scene& scene, const RunOptions& options) {
  if (options.threads > 0) return options.threads;
  std::size_t agents = 0;
  for (const GroupPlan& group : scene.groups) agents += group.count;
  return agents < kFewestToShare && !options.may_grow ? 1 : available_threads();
}

bool is_inside_an_earlier(const Simulation& simulation, AgentId id) {
  const Agents& agents = simulation.agents();
  const Vec2 at = agents.position[id];
  const auto touches = [&](AgentId other, Vec2 position) {
    const float touch = (agents.radius[id] + agents.radius[other]) * (1 - World::kSkin);
    return other < id && length_squared(position - at) < square(touch) &&
           agents.level_with(id, other);
  };
  const float reach = agents.radius[id] + simulation.largest_radius();
  return agents.present(id) && simulation.neighbours().any_along(at, at, reach, touches);
}

}  // namespace

// Aligned, so that no two threads write to one cache line.
struct alignas(kCacheLine) Simulation::Worker {
  struct alignas(kCacheLine) GroupMeter : Meter {
    using Meter::Meter;
  };

  std::map<const Roadmap*, Navigator> navigators;
  std::vector<Navigator*> navigator_of;  // by group
  std::vector<GroupMeter> meters;
};

Simulation::Simulation(const Scene& scene, const Timeline& timeline, const RunOptions& options)
    : scene_(scene),
      timeline_(timeline),
      options_(options),
      random_(options.seed, kLoopStream),
      versions_(timeline.versions()),
      workers_(most_threads(scene, options)) {
  for (const GroupPlan& plan : scene.groups) {
    groups_.push_back({.plan = plan, .steering = plan.steering});
    for (Worker& worker : workers_) worker.meters.emplace_back(plan.limit, scene.timed);
  }
  measure_bodies();
  enter_version(0);
  add_agents();
  follow_the_clock();
  for (GroupId id = 0; Group & group : groups_) {
    group.behaviour =
        group.plan.behaviour.entry.make({*this, id++}, group.plan.behaviour.arguments);
  }
  for (const auto& stage : scene.stages) {
    stages_.push_back({stage.entry.make({*this}, stage.arguments), &stage});
  }
  std::ranges::stable_sort(stages_, {},
                           [](const RunningStage& stage) { return stage.part->phase(); });
  if (neighbours_stale_) refresh_neighbours();
  overlapping_starts_ =
      std::ranges::count_if(order_, [&](AgentId id) { return is_inside_an_earlier(*this, id); });
}

Simulation::~Simulation() = default;

void Simulation::add_agents() {
  agents_ = spawn_agents(scene_, timeline_.versions().front(), options_.seed);
  first_groups_ = agents_.group;
  agents_made_ = agents_.size();
  stuck_watch_ = std::make_unique<StuckWatch>(agents_);
  order_.resize(agents_.size());
  std::iota(order_.begin(), order_.end(), 0);
  for (const AgentId id : order_) groups_[agents_.group[id]].members.push_back(id);
  if (std::ranges::count(scene_.groups, Overrun::forfeit, &GroupPlan::overrun) > 0) {
    forfeits_.resize(agents_.size());
  }
  refresh_neighbours();
}

void Simulation::enter_version(std::size_t version) {
  version_ = version;
  world_ = versions_[version].world.get();
  roadmap_ = versions_[version].roadmap.get();
  for (GroupId id = 0; Group & group : groups_) {
    group.roadmap = versions_[version].roadmaps[id].get();
    apply_zones(scene_, *group.roadmap, id++, group);
  }
  for (Worker& worker : workers_) {
    worker.navigators.clear();
    worker.navigator_of.clear();
    for (const Group& group : groups_) {
      const auto entry = worker.navigators.try_emplace(group.roadmap, *group.roadmap).first;
      worker.navigator_of.push_back(&entry->second);
    }
  }
  if (own_roadmaps_) own_roadmaps_->world_changed(*this);
  std::ranges::fill(agents_.clearing, Clearing{});
  for (Route& route : agents_.route) {
    if (route.has_goal()) route.go_to(route.goal);
  }
}

// Brings the movers and the world up to the present.
void Simulation::follow_the_clock() {
  movers_.clear();
  for (const Mover& mover : scene_.world.movers) {
    const Vec2 at = mover.position_at(time());
    const Terrain& terrain = world_->plan().terrain;
    const float ground = mover.base == 0 && !terrain.heights.empty() ? terrain.height_at(at) : 0;
    movers_.push_back({at, (mover.position_at(time() + dt()) - at) / dt(), mover.base + ground,
                       mover.radius, mover.height});
  }
  // Like a lift's door, an obstacle waits until nobody is in its way.
  for (std::size_t version = versions_.size() - 1; steps_ > 0 && version > version_; --version) {
    const Timeline::Version& next = versions_[version];
    const auto fits = [&](AgentId id) {
      return !agents_.present(id) || next.world->holds(agents_.place(id), agents_.radius[id]);
    };
    if (next.begins > time() || !std::ranges::all_of(order_, fits)) continue;
    enter_version(version);
    ++world_changes_;
    run_hooks(&Part::world_changed);
  }
}

void Simulation::amend(std::vector<Timeline::Version> versions) {
  // The old ones live on in `versions` until the parts have let go of them.
  std::ranges::swap_ranges(versions, std::span(versions_).subspan(version_));
  enter_version(version_);
  ++world_changes_;
  run_hooks(&Part::world_changed);
}

// The order changes no result. In a large world, taking neighbours in turn keeps its part in cache.
void Simulation::reorder() {
  constexpr std::size_t kAgentsInATile = 64;
  constexpr std::size_t kFewestToSort = 512;
  constexpr std::uint32_t kStepsBetweenSorts = 64;
  if (options_.shuffled) {
    Random random(options_.seed, ~std::uint64_t{steps_});
    for (std::size_t i = order_.size(); i > 1; --i)
      std::swap(order_[i - 1], order_[random.below(i)]);
  } else if (order_.size() >= kFewestToSort && steps_ % kStepsBetweenSorts == 0) {
    const Cells tiles = Cells::about(world_->bounds(), order_.size() / kAgentsInATile);
    std::vector<std::uint32_t> first(tiles.count() + 1);
    for (const Vec2 at : agents_.position) ++first[tiles.index(at) + 1];
    std::partial_sum(first.begin(), first.end(), first.begin());
    for (AgentId id = 0; id < agents_.size(); ++id)
      order_[first[tiles.index(agents_.position[id])]++] = id;
  }
}

void Simulation::step() {
  const auto started = std::chrono::steady_clock::now();
  if (bodies_stale_) measure_bodies();
  if (neighbours_stale_) refresh_neighbours();
  reorder();
  run_hooks(&Part::before_step);
  decide_all();
  for (const auto& stage : stages_) stage.part->adjust(*this);
  move_agents(*this, strides_);
  refresh_neighbours();
  ++steps_;
  follow_the_clock();
  run_hooks(&Part::after_step);
  stuck_watch_->look(*this);
  run_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  sample_series();
}

void Simulation::run_hooks(void (Part::*hook)(Simulation&)) {
  for (Group& group : groups_) (*group.behaviour.*hook)(*this);
  for (const auto& stage : stages_) (*stage.part.*hook)(*this);
  if (neighbours_stale_) refresh_neighbours();
}

void Simulation::decide_all() {
  const auto decides = [this](std::size_t i) {
    const AgentId id = order_[i];
    return (static_cast<int>(agents_.presence[id]) | agents_.asleep[id]) == 0;
  };
  parallel(order_.size(), [&](std::size_t begin, std::size_t end, unsigned worker) {
    for_each_looking_ahead(begin, end, decides, [&](std::size_t i, std::size_t later) {
      prefetch(order_[later], agents_.group, agents_.rank, agents_.position, agents_.surface,
               agents_.radius, agents_.speed, agents_.preferred, agents_.route);
      __builtin_prefetch(&agents_.route[order_[later]].state);
      if (forfeits_.empty() || forfeits_[order_[i]] == 0) decide(order_[i], worker);
    });
  });
  agents_.chosen = agents_.preferred;
  // A late decision is carried out when its forfeit has been paid.
  for (AgentId id = 0; id < forfeits_.size(); ++id) {
    if (forfeits_[id] > 0 && --forfeits_[id] > 0) agents_.chosen[id] = {};
  }
}

void Simulation::decide(AgentId id, unsigned worker) {
  const Group& group = groups_[agents_.group[id]];
  Worker& own = workers_[worker];
  const std::uint64_t overrun = own.meters[agents_.group[id]].measure([&](Budget& budget) {
    Turn turn{id,
              agents_.rank[id],
              worker,
              agents_.random[id],
              agents_.route[id],
              agents_.gaze[id],
              agents_.state[id],
              budget,
              navigator_for(id, worker)};
    agents_.preferred[id] = group.behaviour->decide(*this, turn);
    agents_.follows_route[id] = turn.follows_route ? 1 : 0;
  });
  if (overrun > 0 && group.plan.overrun == Overrun::forfeit) forfeits_[id] = overrun + 1;
}

bool Simulation::over() const {
  if (stopped_ || steps_ >= scene_.steps) return true;
  std::array<int, 3> counts{};
  for_each_part([&](const Part& part) { ++counts[static_cast<std::size_t>(part.status(*this))]; });
  return counts[static_cast<std::size_t>(Status::done)] > 0 &&
         counts[static_cast<std::size_t>(Status::busy)] == 0;
}

Vec2 Simulation::along_route(Turn& turn) const {
  const AgentId id = turn.id;
  return toward(id, turn.navigator.aim(turn.route, agents_.place(id), agents_.radius[id],
                                       groups_[agents_.group[id]].steering, turn.budget));
}

void Simulation::parallel(std::size_t count, const Job& job, std::size_t block) const {
  if (threads() == 1 || count <= block) {
    job(0, count, 0);
    return;
  }
  // Larger blocks for larger counts: threads then seldom touch neighbouring memory.
  constexpr std::size_t kBlocksEach = 16;
  const std::size_t size = std::max(block, count / (kBlocksEach * workers()));
  const auto run_block = [&](std::size_t index, unsigned worker) {
    job(index * size, std::min(count, (index + 1) * size), worker);
  };
  parallel_for((count + size - 1) / size, workers(), std::cref(run_block));
}

unsigned Simulation::workers() const { return static_cast<unsigned>(workers_.size()); }

unsigned Simulation::threads() const {
  return options_.threads == 0 && agents_.size() < kFewestToShare ? 1 : workers();
}

Effort Simulation::effort() const {
  Effort all;
  for (const Worker& worker : workers_) {
    for (const Meter& meter : worker.meters) all.merge(meter.effort());
  }
  return all;
}

void Simulation::for_each_part(const std::function<void(const Part&)>& visit) const {
  for (const Group& group : groups_) visit(*group.behaviour);
  for (const auto& stage : stages_) visit(*stage.part);
}

bool Simulation::stuck(AgentId id) const { return stuck_watch_->is_stuck(*this, id); }

Navigator& Simulation::navigator_of(GroupId id, unsigned worker) {
  return *workers_[worker].navigator_of[id];
}

Navigator& Simulation::navigator(unsigned worker) {
  return workers_[worker].navigators.at(roadmap_);
}

Navigator& Simulation::navigator_for(AgentId id, unsigned worker) {
  Navigator* const own = own_roadmaps_ ? own_roadmaps_->navigator(id, worker) : nullptr;
  return own != nullptr ? *own : navigator_of(agents_.group[id], worker);
}

std::uint8_t Simulation::state_named(const std::string& name) {
  const std::size_t index = std::ranges::find(state_names_, name) - state_names_.begin();
  if (index > std::numeric_limits<std::uint8_t>::max()) throw std::length_error("too many states");
  if (index == state_names_.size()) state_names_.push_back(name);
  return static_cast<std::uint8_t>(index);
}

void Simulation::refresh_neighbours() {
  neighbours_.rebuild(agents_.position, agents_.presence, *world_);
  neighbours_stale_ = false;
}

}  // namespace chase::agents
