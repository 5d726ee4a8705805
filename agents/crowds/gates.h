#pragma once

#include <cstdint>
#include <vector>

#include "agents/simulation/agents.h"

namespace chase::agents {

struct Segment {
  Vec2 from;
  Vec2 to;
};

/// 1 if a stride passes a segment from its right to its left, -1 for the other way, else 0. The
/// segment moves from `before` to `after` meanwhile.
int passage(const Segment& before, const Segment& after, const Segment& stride);

/// Counts each agent's passages through some gates. One who is jostled to and fro in a gate has
/// passed it once, or not at all; one who gets clear of it and comes back has passed it twice.
class GateCount {
 public:
  explicit GateCount(std::size_t agents) : agents_(agents) {}

  /// An agent, now at `at`, has crossed `line`, which is a gate or a part of one.
  void add(AgentId id, std::size_t gate, int way, const Segment& line, Vec2 at);

  /// For an agent that has been added. The passages of one that had its id stay in the sums.
  void renew(AgentId id);

  /// Call it after each step. It makes final the passages of those who are clear, or have left.
  void settle(const Agents& agents);

  std::size_t passages() const;
  std::size_t agents_through() const;

 private:
  struct Record {
    std::uint32_t passages = 0;
    int way = 0;  // of the last passage; 0 once that is final
    std::size_t gate = 0;
    Vec2 at{};
    Vec2 along{};
  };

  std::vector<Record> agents_;
  std::size_t past_passages_ = 0;
  std::size_t past_through_ = 0;
};

}  // namespace chase::agents
