#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "cpd/grid/pair_source.h"
#include "mts/learning/observations.h"
#include "scenarios/chases/race.h"
#include "scenarios/chases/race_runner.h"
#include "scenarios/options/option.h"

// Chases as environments; see docs/reference/environments.md.
namespace chase::experiments {

struct BatchOptions {
  RaceOptions race{.hunters = {"mtscopa"}, .limits = {"none"}};
  mts::Side side = mts::Side::hunters;  ///< The one that the caller plays.
  std::size_t count = 1;
  std::int32_t radius = 5;
  bool oracle = false;
  std::string rest{};  ///< These two are the pace of the caller's prey.
  std::string speed{};
};

/// The options of `run`, of which it refuses those that mean nothing here, and its own. `side` must
/// be set first.
options::Table batch_table(BatchOptions& batch);

/// The caller's arrays for how the last step went, with a row for each learner.
struct Transitions {
  static constexpr std::int8_t kGoesOn = -1;

  double* reward;
  bool* terminated;
  bool* truncated;
  std::int64_t* seed;
  std::int64_t* instance;
  std::int64_t* rounds;
  std::int64_t* prey_caught;
  double* path_cost;
  std::int8_t* outcome;  ///< An mts::Outcome, or kGoesOn.
};

/// Chases on one map that are stepped together. Each is the chase that `run` plays for one seed and
/// one instance, with the caller in the place of one side.
class ChaseBatch {
 public:
  /// `map` and `database` are as in RacePlay. `entropy` gives the seeds of chases that get none.
  ChaseBatch(const BatchOptions& options, const Map* map, const Database* database,
             std::uint64_t entropy, Observer observer);
  ChaseBatch(const ChaseBatch&) = delete;
  ChaseBatch& operator=(const ChaseBatch&) = delete;

  const Map& map() const { return map_; }
  const mts::Viewer& viewer() const { return viewer_; }
  std::size_t count() const { return slots_.size(); }
  std::size_t team_size() const { return team_size_; }
  std::size_t rows() const { return count() * team_size_; }

  /// Starts one chase anew. Without a seed it takes one that follows from its last, and without an
  /// instance the seed chooses. Only the lowest 63 bits of a seed count.
  void reset(std::size_t chase, std::optional<std::uint64_t> seed = {},
             std::optional<std::size_t> instance = {});

  // Each of the rest throws std::runtime_error unless every chase has been reset.

  /// Takes an action for each row. A chase that has ended is reset instead, or without `autoreset`
  /// refused. If anything is refused, no chase moves.
  void step(std::span<const std::int64_t> actions, bool autoreset);

  void observe(const mts::Observations& observations, const Transitions& transitions);

  /// Fills Viewer::survey()'s planes for each chase.
  void survey(std::int8_t* planes) const;

 private:
  struct Slot {
    template <class... Parts>
    explicit Slot(std::uint64_t first_seed, Parts&&... parts)
        : episode(std::forward<Parts>(parts)...), next_seed(first_seed) {}

    mts::Episode episode;
    std::uint64_t next_seed;
    std::uint64_t seed = 0;
    std::size_t instance = 0;
  };

  void check_started() const;
  Instance instance_for(std::uint64_t seed, std::optional<std::size_t> index) const;
  double start_distance(const Instance& instance);

  Observer observer_;  // the world tells it of a build
  Map map_;
  Race race_;
  mts::World world_;
  mts::Viewer viewer_;
  std::size_t team_size_;
  std::optional<PairSource> pairs_;  // unless the options list the instances
  AStar search_;
  PlannedPath path_;
  std::deque<Slot> slots_;
};

}  // namespace chase::experiments
