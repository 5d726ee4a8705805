#pragma once

#include <span>
#include <utility>
#include <vector>

#include "agents/crowds/bursts.h"
#include "agents/crowds/perception.h"

namespace chase::agents {

/// Makes bodies rigid. Velocities alone cannot rule out contact for one who sleeps, cannot brake in
/// time, or is pushed by what does not give way. Two whose steps would end in one another bump:
/// they are pushed apart, and if that finds no room they stop, which is always safe.
class Backstop {
 public:
  using Pair = std::pair<AgentId, AgentId>;

  /// Where the steps end, by the grid's slots.
  struct Discs {
    std::vector<float> x;  ///< Infinite for one who flees a heap.
    std::vector<float> y;
    std::vector<float> radius;
    float reach = 0;  ///< No disc extends farther from its slot's point.
  };

  /// All three must outlive it.
  Backstop(const Simulation& simulation, const Attention& attention, const Bursts& bursts);

  /// Changes `ends`, which is by id, and returns the pairs that have bumped. They hold until the
  /// next call. Those who overlap already are left to the avoider.
  std::span<const Pair> keep_apart(std::span<Place> ends);

 private:
  void gather();
  void find_bumps();
  void find_clashes_of(AgentId id);
  bool clash(AgentId one, AgentId other) const;
  void push(AgentId one, AgentId other);
  void stop(AgentId one, AgentId other);
  float mobility(AgentId id) const;
  Vec2 stride_of(AgentId id) const;

  const Simulation& simulation_;
  const Agents& agents_;
  const Attention& attention_;
  const Bursts& bursts_;
  std::span<Place> ends_;  // during a call
  Discs discs_;
  std::vector<std::vector<Pair>> found_;  // by worker
  std::vector<Pair> bumps_;
  std::vector<Pair> clashes_;
  std::vector<AgentId> changed_;
};

}  // namespace chase::agents
