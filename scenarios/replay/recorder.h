#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cpd/harness/trace.h"
#include "scenarios/experiments/race.h"

// From chases on a grid to traces.
namespace chase::replay {

/// Records one chase, as its Rules::spectator. The map must outlive it.
class ChaseRecorder {
 public:
  ChaseRecorder(const Map& map, const mts::Senses& senses) : map_(map), senses_(senses) {}

  void observe(const mts::Snapshot& now);

  /// `start` stands in for a chase that ended before it was seen.
  Trace::Take finish(std::string name, const Limit& limit, const mts::Start& start,
                     const mts::ChaseResult& result) &&;

 private:
  void move_agents(const mts::Snapshot& now, Trace::Frame& frame) const;
  void note_thought(const Effort& effort, Trace::Frame& frame);
  void note_cells(const SearchGrid& grid, Trace::Frame& frame);

  const Map& map_;
  mts::Senses senses_;
  std::vector<Trace::Frame> frames_;
  std::vector<CellState> cells_;
  std::size_t hunters_ = 0;
  std::uint64_t decisions_ = 0;  // these four are totals, as of the last frame
  std::uint64_t think_ns_ = 0;
  std::uint64_t expansions_ = 0;
  std::uint64_t overruns_ = 0;
};

/// Records the first instances of RaceRunner::run(): a heat for each instance and limit, with a
/// take for each hunter. The map and the race must outlive it.
class RaceRecorder {
 public:
  RaceRecorder(const Map& map, std::string title, const experiments::Race& race,
               std::size_t instances);

  /// Call it before the run, and add() with each heat that the run reports.
  void watch(experiments::RaceRunner& runner);
  void add(const experiments::Heat& heat);

  Trace finish() &&;

 private:
  void open_heat();
  std::size_t place() const { return heats_ % race_.instances.size(); }

  const Map& map_;
  const experiments::Race& race_;
  Trace trace_;
  std::vector<std::vector<Trace::Take>> takes_;  // by the instance's place
  std::vector<ChaseRecorder> chases_;            // by hunter; none if this heat is not recorded
  std::size_t heats_ = 0;
};

}  // namespace chase::replay
