#pragma once

#include <vector>

#include "agents/pursuit/sides.h"

namespace chase::agents {

/// Judges the captures of one evading group, and keeps its statistics. It goes by where the agents
/// really are, whatever they believe.
class Referee {
 public:
  Referee(const GroupContext& context, const Arguments& arguments, Side hunters);

  void add(AgentId id);

  /// Its past stays in the statistics. An agent that was never added is passed over.
  void remove(AgentId id);

  void judge(Simulation& simulation);
  float capture_distance() const { return distance_; }
  bool all_caught() const { return caught_ == records_.size(); }
  void report(Report& report) const;

 private:
  struct Record {
    AgentId id;
    std::uint32_t steps_free = 0;
    std::uint32_t steps_hidden = 0;
    AgentId captor = kNoAgent;
    bool caught = false;
  };

  struct Totals {
    double all = 0;
    double caught = 0;
    double steps_to_capture = 0;
    double steps_free = 0;
    double steps_hidden = 0;
    std::uint32_t least_hidden = ~std::uint32_t{0};
    std::uint32_t most_hidden = 0;

    void add(const Record& record);
  };

  void watch(const Simulation& simulation, Record& record) const;

  Side hunters_;
  float distance_;
  std::uint32_t captors_;
  bool joins_;
  float longest_sight_ = 0;
  std::vector<Record> records_;  // in order of id
  std::size_t caught_ = 0;       // of those
  Totals removed_;
};

}  // namespace chase::agents
