#pragma once

#include <optional>

#include "agents/simulation/sketch.h"

namespace chase::agents {

/// The rule for narrow passages. The roadmap's nodes in and round a passage hold it, and a boid
/// obeys the node that it is nearest to: if its path leads through, it waits until the flock has
/// gathered, and then follows the leader in single file.
class Passages {
 public:
  /// What the rule asks of a boid in this step.
  struct Order {
    std::optional<Place> wait_at{};
    bool in_file = false;
    float pace = 1;  ///< The share of its speed that keeps the gap to the one ahead.
  };

  static std::vector<Parameter> parameters(std::vector<Parameter> others);
  static std::vector<Metric> metrics(std::vector<Metric> others);

  Passages(const GroupContext& context, const Arguments& arguments);

  /// Gives the nodes their rules, and lets every boid go: for a new roadmap or a new goal.
  void reset(const Simulation& simulation);

  void after_step(const Simulation& simulation, Place goal);
  Order order(const Simulation& simulation, AgentId id) const;
  void report(Report& report) const;
  void draw(const Simulation& simulation, Sketch& sketch) const;

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  enum class Phase : std::uint8_t { free, waiting, entering, inside };

  struct Passage {
    Polygon outline{};
    std::optional<Place> rendezvous{};
    float first_came = 0;
    bool open = false;        // the leader has set out
    AgentId last = kNoAgent;  // the latest to have been let in
  };

  struct Boid {
    Phase phase = Phase::free;
    std::uint32_t passage = kNone;  // the latest whose rule it met
    AgentId ahead = kNoAgent;
  };

  void advance(const Simulation& simulation, AgentId id, Place goal);
  void admit(const Simulation& simulation, std::uint32_t index, std::span<const AgentId> flock);
  void measure(const Simulation& simulation, AgentId id);
  Boid& boid(const Simulation& simulation, AgentId id);
  bool in_file(const Simulation& simulation, AgentId id) const;

  GroupId group_;
  bool obeyed_;
  float entrance_;
  float gap_;
  float patience_;
  std::vector<Passage> passages_;
  std::vector<std::uint32_t> rules_;  // each node's passage
  std::vector<Boid> boids_;
  double samples_ = 0;
  double spacings_ = 0;
  double contacts_ = 0;
  double wall_contacts_ = 0;
};

}  // namespace chase::agents
