#pragma once

#include "agents/simulation/sketch.h"

namespace chase::agents {

/// Walks a group from node to node, by weights that the walkers leave on the roadmap's links.
class Trails {
 public:
  struct Options {
    float wear = 1;      ///< What a link's weight, at first 1, gains when it is taken.
    float spill = 1;     ///< The share of that which the other links into its end gain.
    float bias = 2;      ///< A link is chosen in proportion to exp(-bias * weight).
    float dead_end = 0;  ///< What it gains when it turns out to be part of a loop.
  };

  /// `wear`, `spill` and `bias`.
  static std::vector<Parameter> parameters(std::vector<Parameter> others);

  Trails(const Simulation& simulation, GroupId group, const Options& options);

  /// For a changed world. The links that are left keep their weights, and good ways stay marked as
  /// far as they still lead to the goal.
  void carry_over(const Simulation& simulation);

  /// For a walker that has joined the group.
  void renew(std::uint32_t rank) { renew_entries(rank, walkers_); }

  /// The velocity that a deciding walker wants. At a node it picks its next link.
  Vec2 walk(const Simulation& simulation, Turn& turn);

  /// Enters this step's picks in the weights.
  void after_step();

  /// Lowers the weights of the way by which a walker came to `goal`, without its loops, and of the
  /// links that join it: far below all others, and the more the less way is left.
  void mark_good(const Simulation& simulation, AgentId id, Place goal);

  /// Whether a walker is on a way that is marked good.
  bool led(std::uint32_t rank) const { return walkers_[rank].led; }

  float weight(ArcId arc) const { return weights_[arc]; }
  void draw(Sketch& sketch) const;

 private:
  struct Walker {
    NodeId node = kNoNode;  // that it is heading for
    NodeId before = kNoNode;
    bool picked = false;  // in this step
    bool led = false;
    std::vector<NodeId> trail{};
  };

  void mark_way(std::vector<NodeId> way, Place goal);
  void mark(NodeId node);
  void add_weight(ArcId arc, float gain);
  NodeId pick(const Roadmap& roadmap, const Walker& walker, Random& random) const;
  void add_weight(const Roadmap& roadmap, NodeId one, NodeId other, float gain);
  void extend_trail(const Roadmap& roadmap, Walker& walker);

  GroupId group_;
  Options options_;
  float radius_;
  const Roadmap* roadmap_;  // which the ids below are of
  std::vector<Walker> walkers_;
  std::vector<float> weights_;
  std::vector<NodeId> good_;  // each once, and after a node by which it leads to the goal
  NodeId end_ = kNoNode;      // of all good ways, from which the goal is in a straight line
  Place goal_;
  mutable std::vector<float> drawn_;  // so that a frame holds only changes
};

}  // namespace chase::agents
