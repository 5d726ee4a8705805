#include "agents/crowds/avoidance.h"

#include <utility>

#include "agents/crowds/backstop.h"
#include "agents/crowds/bursts.h"
#include "agents/crowds/coasting.h"
#include "agents/crowds/right_of_way.h"
#include "agents/simulation/collisions.h"
#include "agents/simulation/prefetch.h"
#include "agents/simulation/sketch.h"

namespace chase::agents {
namespace {

// Slows a preferred velocity until whoever walks ahead the same way is `time_gap` off.
Vec2 keep_time_gap(Vec2 preferred, const Surroundings& around, float time_gap) {
  if (time_gap == 0) return preferred;
  const Vec2 heading = unit(preferred);
  float gap = kInfinity;
  for (std::size_t i = 0; i < around.solid; ++i) {
    const Vec2 offset = around.offset_of(i);
    if (dot(offset, heading) > 0 && std::abs(cross(heading, offset)) < around.touch[i] &&
        dot(around.velocity_of(i), heading) > 0) {
      gap = std::min(gap, length(offset) - around.touch[i]);
    }
  }
  return capped(preferred, std::max(gap / time_gap, 0.0F));
}

// One that is still gathering speed, or braking, has no velocity worth keeping.
bool is_steady(const Surroundings& around, Vec2 velocity) {
  return length_squared(velocity - around.velocity) < square(around.max_change / 2);
}

class Avoidance final : public Stage, public Guard {
 public:
  Avoidance(const Simulation& simulation, AvoidanceOptions options)
      : attention_(std::move(options.attention)),
        impatience_(options.swerves, simulation.agents().size(), simulation.dt() / options.beat),
        right_of_way_(simulation.agents().size(), options.right_of_way, options.beat),
        bursts_(simulation.agents().size()),
        proxies_(std::move(options.proxies)),
        clusters_(std::move(options.clusters), simulation.agents().size()),
        coasting_(options.coast_steps, options.coast_beats, simulation.agents().size()),
        backstop_(simulation, attention_, bursts_),
        cluster_steps_(options.cluster_steps),
        clustering_(std::ranges::count(clusters_.options().groups, 1) > 0),
        rigid_(options.guard || clustering_),
        time_gap_(options.time_gap),
        haste_(options.haste),
        reaches_(simulation.agents().size()) {
    for (unsigned i = 0; i < simulation.workers(); ++i) {
      workers_.push_back({{simulation, attention_, bodies_}, options.make_avoider(), i});
    }
  }

  void before_step(Simulation& simulation) override {
    if (!clustering_) return;
    coasting_.tick(simulation, regroups(simulation));
    if (regroups(simulation)) clusters_.dissolve_all(simulation.agents());
  }

  void world_changed(Simulation& simulation) override {
    coasting_.wake_all(simulation.agents());
    clusters_.dissolve_all(simulation.agents());
  }

  void agent_added(Simulation& /*simulation*/, AgentId id) override {
    for (Worker& worker : workers_) right_of_way_.take_in(worker.news);  // some may be of that id
    right_of_way_.renew(id);
    impatience_.renew(id);
    bursts_.renew(id);
    clusters_.renew(id);
    coasting_.renew(id);
    renew_entries(id, reaches_);
  }

  void agent_changed(Simulation& simulation, AgentId id) override { wake(simulation.agents(), id); }
  void agent_removed(Simulation& simulation, AgentId id) override { wake(simulation.agents(), id); }

  Phase phase() const override { return Phase::avoidance; }

  void adjust(Simulation& simulation) override {
    for (Worker& worker : workers_) right_of_way_.take_in(worker.news);
    if (!proxies_.empty()) proxies_.place(simulation, impatience_.frustrations(), right_of_way_);
    gather_bodies(simulation, bodies_);
    if (regroups(simulation)) clusters_.form(simulation, proxies_, bodies_);
    if (clustering_) coasted_ += coasting_.carry_on(simulation.agents(), clusters_.held());
    const std::span<Clusters::Cluster> clusters = clusters_.all();
    simulation.parallel(clusters.size(), [&](std::size_t begin, std::size_t end, unsigned worker) {
      for (std::size_t i = begin; i < end; ++i) steer(simulation, clusters[i], workers_[worker]);
    });
    simulation.parallel(simulation.neighbours().ids().size(),
                        [&](std::size_t begin, std::size_t end, unsigned worker) {
                          steer_slots(simulation, begin, end, workers_[worker]);
                        });
  }

  bool covers(GroupId one, GroupId other) const override {
    return rigid_ && !attention_.ignores(one, other) &&
           (attention_.unyielding[one] & attention_.unyielding[other]) == 0;
  }

  bool covers_all() const override {
    return rigid_ && attention_.ignored.empty() &&
           std::ranges::count(attention_.unyielding, 1) == 0;
  }

  void keep_apart(Simulation& simulation, std::span<Place> ends) override {
    if (!rigid_) return;
    for (const auto& [one, other] : backstop_.keep_apart(ends)) {
      ++bumps_;
      wake(simulation.agents(), one);
      wake(simulation.agents(), other);
    }
  }

  void report(const Simulation& /*simulation*/, Report& report) const override {
    if (rigid_) report.set("bumps", static_cast<double>(bumps_));
    if (!clustering_) return;
    double alone = 0;
    const auto coasted = static_cast<double>(coasted_);
    double clustered = 0;
    for (const Worker& worker : workers_) {
      alone += static_cast<double>(worker.alone);
      clustered += static_cast<double>(worker.clustered);
    }
    report.set("clustered", clustered / (alone + coasted + clustered));
    report.set("coasted", coasted / (alone + coasted + clustered));
  }

  void draw(const Simulation& simulation, Sketch& sketch) const override {
    proxies_.draw(simulation, sketch);
    std::vector<Vec2> leaders;
    for (const Clusters::Cluster& cluster : clusters_.all()) {
      if (!cluster.members.empty())
        leaders.push_back(simulation.agents().position[cluster.members[0]]);
    }
    if (clustering_) {
      sketch.mark("cluster leaders", Sketch::Kind::rings, leaders, 2 * simulation.largest_radius());
    }
  }

 private:
  using Until = Coasting::Until;

  struct alignas(64) Worker {
    Perception perception;
    std::unique_ptr<Avoider> avoider;
    unsigned number;
    NearestSearch proxy_search{};
    Surroundings around{};
    RightOfWay::News news{};
    std::uint64_t alone = 0;  // steps of agents
    std::uint64_t clustered = 0;
  };

  bool regroups(const Simulation& simulation) const {
    return clustering_ && simulation.steps() % cluster_steps_ == 0;
  }

  // Its cluster falls apart.
  void wake(Agents& agents, AgentId id) {
    if (Clusters::Cluster* cluster = clusters_.of(id)) {
      coasting_.wake(agents, cluster->members.front());
      clusters_.dissolve(agents, *cluster);
    } else if (coasting_.coasts(id)) {
      coasting_.wake(agents, id);
    }
  }

  // In the grid's order, so that one agent's neighbours are still in the cache for the next.
  void steer_slots(Simulation& simulation, std::size_t begin, std::size_t end, Worker& worker) {
    const NeighbourGrid& grid = simulation.neighbours();
    const std::span<const AgentId> ids = grid.ids();
    const Agents& agents = simulation.agents();
    const bool periodic = simulation.world().period() > 0;
    const auto alone = [&](std::uint32_t slot) {
      const AgentId id = ids[slot];
      const bool is_image = periodic && grid.at(slot) != agents.position[id];
      return !is_image && (clusters_.held()[id] | agents.asleep[id]) == 0;
    };
    for_each_looking_ahead(begin, end, alone, [&](std::uint32_t slot, std::uint32_t later) {
      prefetch(ids[later], agents.position, agents.surface, agents.velocity, agents.radius,
               agents.max_speed, agents.acceleration, agents.clearing, agents.group, agents.chosen,
               agents.random, reaches_, impatience_.frustrations());
      if (attention_.unyielding[agents.group[ids[slot]]] == 0) steer(simulation, slot, worker);
    });
  }

  void steer(Simulation& simulation, std::uint32_t slot, Worker& worker) {
    Agents& agents = simulation.agents();
    const AgentId id = simulation.neighbours().ids()[slot];
    ++worker.alone;
    Surroundings& around = worker.around;
    worker.perception.begin(id, around);
    worker.perception.add_walls(id, worker.avoider->wall_range(around.max_speed), around);
    // In a heap, finding the nearest would take a look at all.
    const bool in_heap = worker.perception.in_heap(slot, reaches_[id]);
    if (!in_heap) worker.perception.add_neighbours(slot, reaches_[id], around);
    if (in_heap || bursts_.goes_on(id, around)) {
      agents.chosen[id] = bursts_.flee(agents, id);
      return;
    }
    const Vec2 preferred = keep_time_gap(agents.chosen[id], around, time_gap_);
    worker.perception.add_movers(id, around);
    if (!proxies_.empty()) {
      proxies_.add_near(agents, id, attention_.neighbours, attention_.range, worker.proxy_search,
                        around);
    }
    // Pressing on toward what will not give way would only crush those in front.
    const bool barred =
        around.solid > worker.perception.met().size() || worker.perception.meets_unyielding();
    const bool may_sleep = clustering_ && clusters_.admits(agents, id);
    if (may_sleep && !barred) around.hold = static_cast<float>(coasting_.steps_until(Until::beat));
    const float frustration = impatience_.frustrations()[id];
    const std::optional<Vec2> retreat =
        right_of_way_.retreat(simulation,
                              {id, preferred, frustration, around, worker.perception.met(),
                               simulation.navigator_for(id, worker.number)},
                              worker.news);
    around.foresight = barred ? 1 : 1 - haste_ * frustration;
    around.preferred =
        retreat ? *retreat : impatience_.swerve(agents, id, preferred, worker.perception, around);
    agents.chosen[id] = worker.avoider->choose(around, agents.random[id]);
    Until sleeps = Until::now;
    if (may_sleep) {
      sleeps = longest_sleep(simulation, id, preferred, around);
      coasting_.sleep(agents, id, sleeps);
    }
    const Vec2 reachable = around.velocity + capped(preferred - around.velocity, around.max_change);
    impatience_.note(id, reachable, agents.chosen[id], coasting_.steps_until(sleeps));
  }

  Until longest_sleep(const Simulation& simulation, AgentId id, Vec2 preferred,
                      const Surroundings& around) const {
    const Agents& agents = simulation.agents();
    const Vec2 velocity = agents.chosen[id];
    const bool rests = preferred == Vec2{};
    const bool content =
        rests ? velocity == Vec2{} : shortfall(preferred, velocity) < kMostCoastingLoss;
    if (content && can_coast(simulation, id, around)) return Until::period;
    const float way = length(velocity) * simulation.dt() * around.hold;
    const bool dozes =
        around.hold > 1 && is_steady(around, velocity) && (rests || !turns_within(agents, id, way));
    return dozes ? Until::beat : Until::now;
  }

  bool can_coast(const Simulation& simulation, AgentId id, const Surroundings& around) const {
    const Agents& agents = simulation.agents();
    const auto steps = static_cast<float>(coasting_.steps_until(Until::period));
    const float time = simulation.dt() * steps;
    const Vec2 velocity = agents.chosen[id];
    return steps > around.hold && is_steady(around, velocity) &&
           passes_clear(around, velocity, time) &&
           (velocity == Vec2{} || !turns_within(agents, id, agents.speed[id] * time)) &&
           way_is_open(simulation, proxies_, agents.clearing[id], agents.place(id), velocity * time,
                       around.radius, time);
  }

  // The cluster is one body, which meets each outsider with its nearest member. One that cannot
  // keep near to its preferred velocity falls apart, in time for its members to be steered alone.
  void steer(Simulation& simulation, Clusters::Cluster& cluster, Worker& worker) {
    if (cluster.members.empty()) return;
    Agents& agents = simulation.agents();
    const AgentId leader = cluster.members.front();
    const std::optional<Vec2> velocity =
        coasting_.coasts(leader) ? agents.velocity[leader] : choose(simulation, cluster, worker);
    const auto has_left = [&](AgentId id) { return !agents.present(id) || agents.led[id] != 0; };
    if (!velocity || std::ranges::any_of(cluster.members, has_left)) {
      wake(agents, leader);
      return;
    }
    for (const AgentId id : cluster.members) agents.chosen[id] = *velocity;
    worker.clustered += cluster.members.size();
  }

  std::optional<Vec2> choose(Simulation& simulation, const Clusters::Cluster& cluster,
                             Worker& worker) {
    Agents& agents = simulation.agents();
    const AgentId leader = cluster.members.front();
    Surroundings& around = worker.around;
    worker.perception.begin(leader, around);
    around.max_speed = cluster.max_speed;
    for (const Clusters::Contact& contact : clusters_.contacts(cluster)) {
      const Vec2 offset = simulation.world().offset(agents.position[contact.member],
                                                    agents.position[contact.other]);
      if (agents.present(contact.other) &&
          worker.perception.heeds(contact.member, contact.other, offset)) {
        around.add(worker.perception.meet(contact.member, contact.other, offset));
      }
    }
    around.solid = around.count;
    const Vec2 preferred = capped(agents.chosen[leader] + cluster.bias, cluster.max_speed);
    around.preferred = keep_time_gap(preferred, around, time_gap_);
    const Vec2 velocity = worker.avoider->choose(around, agents.random[leader]);
    if (shortfall(preferred, velocity) > kMostClusterLoss) return std::nullopt;
    agents.chosen[leader] = velocity;
    if (can_coast(simulation, leader, around)) coasting_.sleep(agents, leader, Until::period);
    return velocity;
  }

  // Shares of the preferred speed. A cluster holds back many, and is the less excused.
  static constexpr float kMostClusterLoss = 0.15F;
  static constexpr float kMostCoastingLoss = 0.3F;

  Attention attention_;
  Impatience impatience_;
  RightOfWay right_of_way_;
  Bursts bursts_;
  Proxies proxies_;
  Clusters clusters_;
  Coasting coasting_;
  Backstop backstop_;
  std::uint32_t cluster_steps_;
  bool clustering_;
  bool rigid_;  // sleepers have nothing else to keep them apart
  float time_gap_;
  float haste_;
  std::vector<float> reaches_;
  std::vector<Body> bodies_;
  std::uint64_t coasted_ = 0;  // steps of agents
  std::uint64_t bumps_ = 0;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Stage> make_avoidance(const Simulation& simulation, AvoidanceOptions options) {
  return std::make_unique<Avoidance>(simulation, std::move(options));
}

}  // namespace chase::agents
