#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "mts/loop/environment.h"
#include "mts/stepped_chase.h"

// Chases in which the caller plays one side; see docs/reference/environments.md.
namespace chase::mts {

/// One of the caller's side, as the last step left it.
struct Learner {
  Cell cell{};             ///< For a prey that is caught, where that happened.
  Move move = Move::none;  ///< What it tries in the next step. If that is illegal, it stays.
  double reward = 0;       ///< 1 to every hunter for each capture, and -1 to the prey.
  bool terminated = false;
  bool truncated = false;
};

/// What a learner heads for or flees.
struct Target {
  Cell cell;
  bool visible;
};

/// The first move and the cost of a shortest path.
struct Advice {
  Move move = Move::none;
  std::optional<double> distance{};
};

/// Plays one chase after another, with the same teams. The world must outlive it.
class Episode {
 public:
  /// The caller plays the hunters.
  Episode(const World& world, std::size_t hunter_count, Team<Prey> prey, Rules rules);

  /// The caller plays the prey.
  Episode(const World& world, Team<Hunter> hunters, std::size_t prey_count, Pace pace, Rules rules);

  Episode(const Episode&) = delete;  // its chase points into it
  Episode& operator=(const Episode&) = delete;
  ~Episode();

  /// Both throw what run_chase() throws, and std::runtime_error if a hunter fails. The episode is
  /// then not started().
  void start(const Start& start, std::uint64_t max_rounds);
  void step();

  bool started() const { return chase_ != nullptr; }

  /// A chase that is over before the learners' first turn ends with their first step all the same.
  bool ended() const { return ended_; }

  Side side() const { return side_; }
  std::span<Learner> learners() { return learners_; }
  std::span<const Learner> learners() const { return learners_; }

  // The rest is only for one that has started.

  const ChaseState& state() const { return *state_; }
  std::size_t prey_caught() const { return prey_.size() - state_->prey.size(); }

  /// The map as the learners know it.
  const SearchGrid& grid() const;

  /// A hunter's prey, or where to look for it, if it has one. For a prey, the hunter that would be
  /// nearest without walls.
  std::optional<Target> target_of(std::size_t member) const {
    if (side_ == Side::prey) return Target{nearest_hunter(learners_[member].cell), true};
    const std::optional<std::size_t>& id = state_->target_ids[member];
    const std::optional<std::size_t> place = id ? place_of_prey(*id) : std::nullopt;
    if (!place) return std::nullopt;
    const Environment& environment = *state_->environment;
    return Target{environment.guesses(state_->prey)[*place], environment.sees(*place)};
  }

  /// The way on grid() to a hunter's target, or from a prey to the hunter with the shortest way to
  /// it. Unless grid() is changeable, it reads the world's indexed database.
  Advice advise(std::size_t member);

 private:
  void take_stock(std::unique_ptr<SteppedChase> chase);
  Cell nearest_hunter(Cell cell) const;
  Advice route(Cell from, Cell to);

  std::optional<std::size_t> place_of_prey(std::size_t id) const {
    const auto found = std::ranges::lower_bound(state_->prey_ids, id);
    if (found == state_->prey_ids.end() || *found != id) return std::nullopt;
    return found - state_->prey_ids.begin();
  }

  const World& world_;
  Side side_;
  Rules rules_;
  std::vector<Learner> learners_;
  Team<Hunter> hunters_;
  Team<Prey> prey_;
  std::unique_ptr<SteppedChase> chase_;
  const ChaseState* state_ = nullptr;  // the chase's
  bool ended_ = false;
  std::size_t captures_rewarded_ = 0;
  const Database* database_ = nullptr;
  std::unique_ptr<KnownOracle> oracle_;  // not the hunters', whose repairs count as their thinking
  std::size_t changes_noticed_ = 0;
};

}  // namespace chase::mts
