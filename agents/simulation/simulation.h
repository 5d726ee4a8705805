#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "agents/simulation/neighbour_grid.h"
#include "agents/simulation/timeline.h"
#include "cpd/harness/effort.h"

namespace chase::agents {

class OwnRoadmaps;
class StuckWatch;

struct Group {
  const GroupPlan& plan;
  const Roadmap* roadmap = nullptr;  ///< For its size. Its routes and weights are of this one.
  std::vector<AgentId> members{};    ///< By rank, present or not.
  Steering steering{};               ///< A behaviour may change it between decisions.
  std::unique_ptr<Behaviour> behaviour{};
  std::unique_ptr<ArcWeights> zone_weights{};
  std::vector<AgentId> removed{};  ///< The members whose ids are free.
};

/// A Mover as it stands in this step.
struct MovingObstacle {
  Vec2 position;
  Vec2 velocity;
  float base;
  float radius;
  float height;
};

struct RunOptions {
  std::uint64_t seed = 1;
  unsigned threads = 0;   ///< 0 means one a core, or one for a small scene.
  bool may_grow = false;  ///< A host program may add agents, so a small scene may become large.

  /// Takes the agents in a new order each step. Like `threads`, it changes no result.
  bool shuffled = false;
};

/// One run of a scene. behaviour.h has the order of a step.
class Simulation {
 public:
  /// The scene and the timeline must outlive it. Throws what Setting::fail() throws, as for an
  /// agent that would start inside a wall.
  Simulation(const Scene& scene, const Timeline& timeline, const RunOptions& options);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  void step();
  bool over() const;

  /// A value for each of Scene::metrics, as things stand; NaN where there is none.
  std::vector<double> metrics() const;

  const Scene& scene() const { return scene_; }
  const Timeline& timeline() const { return timeline_; }  ///< As it was before any amend().
  std::size_t world_version() const { return version_; }  ///< In the timeline.
  const Timeline::Version& version() const { return versions_[version_]; }
  std::uint64_t world_changes() const { return world_changes_; }  ///< Their number so far.
  const RunOptions& options() const { return options_; }
  const World& world() const { return *world_; }
  const Agents& agents() const { return agents_; }
  std::span<const Group> groups() const { return groups_; }
  const Group& group(GroupId id) const { return groups_[id]; }
  std::span<const MovingObstacle> movers() const { return movers_; }

  /// The roadmap that a group's routes follow.
  const Roadmap& roadmap_of(GroupId id) const { return *groups_[id].roadmap; }

  /// That of the widest group, on which every body fits. It lacks the narrow ways of smaller ones.
  const Roadmap& roadmap() const { return *roadmap_; }

  /// Whether an agent has long been trying to get somewhere, and has not got away from its place.
  bool stuck(AgentId id) const;

  /// Of the agents that were present after the last move, or at the last refresh_neighbours().
  const NeighbourGrid& neighbours() const { return neighbours_; }

  std::uint32_t steps() const { return steps_; }  ///< How many have been taken.
  float dt() const { return scene_.step; }
  float time() const { return static_cast<float>(steps_) * dt(); }
  float largest_radius() const { return largest_radius_; }
  float longest_stride() const { return longest_stride_; }  ///< That any agent can take in a step.

  /// The velocity that takes a deciding agent along `turn.route`, and stops it at the goal.
  Vec2 along_route(Turn& turn) const;

  /// The same as the agent's whole decision, which sets `turn.follows_route`.
  Vec2 follow(Turn& turn) const {
    turn.follows_route = true;
    return along_route(turn);
  }

  /// The velocity that takes an agent straight to a point, and not past it.
  Vec2 toward(AgentId id, Vec2 point) const {
    return capped((point - agents_.position[id]) / dt(), agents_.speed[id]);
  }

  /// Calls `job(begin, end, worker)` for blocks of the numbers below `count`, on the run's threads.
  using Job = std::function<void(std::size_t begin, std::size_t end, unsigned worker)>;
  void parallel(std::size_t count, const Job& job, std::size_t block = 128) const;
  unsigned workers() const;  ///< The most that threads() can be.
  unsigned threads() const;

  /// All agents, in an order that is good for the caches. No result may depend on it.
  std::span<const AgentId> order() const { return order_; }

  /// All decisions so far.
  Effort effort() const;

  /// Calls `visit(part)` for each behaviour, then for each stage.
  void for_each_part(const std::function<void(const Part&)>& visit) const;

  const std::vector<std::string>& state_names() const { return state_names_; }

  // The rest is for constructors and hooks, never for decisions.

  Agents& agents() { return agents_; }
  Group& group(GroupId id) { return groups_[id]; }
  Navigator& navigator_of(GroupId id, unsigned worker = 0);  ///< On roadmap_of().
  Navigator& navigator(unsigned worker = 0);                 ///< On roadmap().

  /// For an agent's route. It is its group's, unless set_radius() has given it another size.
  Navigator& navigator_for(AgentId id, unsigned worker = 0);

  /// The stage of a type; null if the scene has none.
  template <class AnyStage>
  AnyStage* stage() {
    for (const auto& each : stages_) {
      if (auto* found = dynamic_cast<AnyStage*>(each.part.get())) return found;
    }
    return nullptr;
  }

  /// A stream for draws that are no one agent's.
  Random& random() { return random_; }

  /// The value of Agents::state that replays show under this name.
  std::uint8_t state_named(const std::string& name);

  /// Takes an agent out, or brings it back.
  void set_presence(AgentId id, Presence presence);

  /// Puts an agent somewhere else at once.
  void put(AgentId id, Place place);

  /// Makes an agent the last member of another group, with that group's body and speed. The last
  /// member of its old group takes its rank there. It grows only as far as the walls allow.
  void transfer(AgentId id, GroupId to);

  /// The loop calls this after the hooks, if they have put or removed an agent.
  void refresh_neighbours();

  /// Ends the run after this step.
  void stop() { stopped_ = true; }

  // For a host program, between steps. It has checked that the bodies fit.

  /// Throws what the group's Behaviour::agent_joined() throws, and has then changed nothing.
  AgentId add(GroupId to, Place place);
  void remove(AgentId id);
  void relocate(AgentId id, Place place);
  void set_radius(AgentId id, float radius);
  void set_speed(AgentId id, float speed);

  /// Replaces the present version of the world, and all later ones.
  void amend(std::vector<Timeline::Version> versions);

 private:
  struct Worker;

  struct RunningStage {
    std::unique_ptr<Stage> part;
    const Chosen<StageRegistry>* chosen;
  };

  void enter_version(std::size_t version);
  void follow_the_clock();
  void add_agents();
  void regroup(AgentId id, GroupId to);
  void measure_bodies();
  void announce(void (Part::*hook)(Simulation&, AgentId), AgentId id);
  void reorder();
  void run_hooks(void (Part::*hook)(Simulation&));
  void decide_all();
  void decide(AgentId id, unsigned worker);
  void sample_series();
  std::vector<double> plain_metrics() const;

  const Scene& scene_;
  const Timeline& timeline_;
  RunOptions options_;
  Random random_;
  std::vector<Timeline::Version> versions_;
  std::size_t version_ = 0;
  std::uint64_t world_changes_ = 0;
  const World* world_ = nullptr;
  const Roadmap* roadmap_ = nullptr;
  Agents agents_;
  std::vector<GroupId> first_groups_;  // by agent: the one that has its id when it is removed
  std::uint64_t agents_made_ = 0;
  std::vector<Group> groups_;
  std::vector<RunningStage> stages_;  // by phase
  std::vector<MovingObstacle> movers_;
  NeighbourGrid neighbours_;
  bool neighbours_stale_ = false;
  std::vector<Worker> workers_;
  std::vector<AgentId> order_;
  std::vector<std::uint64_t>
      forfeits_;  // steps until each decides again; empty if none can be late
  std::vector<Vec2> strides_;
  std::unique_ptr<StuckWatch> stuck_watch_;
  std::unique_ptr<OwnRoadmaps> own_roadmaps_;  // null until a radius is set
  std::vector<std::string> state_names_{""};
  std::vector<double> samples_;
  float largest_radius_ = 0;
  float longest_stride_ = 0;
  bool bodies_stale_ = false;  // those two
  std::size_t overlapping_starts_ = 0;
  std::uint32_t steps_ = 0;
  bool stopped_ = false;
  double run_seconds_ = 0;
};

}  // namespace chase::agents
