#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "mts/chase.h"

namespace chase::mts {

class Environment;

enum class Side : std::uint8_t { hunters, prey };

/// A chase between two steps. It lasts until the next one.
struct ChaseState {
  bool over = false;
  bool at_round_cap = false;  ///< That is what ended it.
  std::uint64_t rounds = 0;   ///< Those in which the hunters have had their turn.
  std::span<const Cell> hunters{};
  std::span<const Cell> prey{};                              ///< Those still free.
  std::span<const std::size_t> prey_ids{};                   ///< Their places in their team.
  std::span<const std::optional<std::size_t>> target_ids{};  ///< Of each hunter.
  const Environment* environment = nullptr;
  const ChaseResult* result = nullptr;  ///< So far, and without the effort.
};

/// The chase of run_chase(), which waits whenever one side is about to decide.
class SteppedChase {
 public:
  virtual ~SteppedChase() = default;

  /// Asks each member of that side for one move, and plays on to its next turn or to the end. The
  /// chase must not be over, and must not be stepped again after an exception.
  virtual void step() = 0;

  const ChaseState& state() const { return state_; }

 protected:
  ChaseState state_;
};

/// Plays a chase up to the first turn of `side`, or to its end if that comes sooner. All but
/// `start` must outlive it. If it waits for the prey, they must all have one pace. Ties::random
/// gives the second play alone, in which no round is forfeited. Throws as run_chase() does.
std::unique_ptr<SteppedChase> start_chase(const World& world, const Team<Hunter>& hunters,
                                          const Team<Prey>& prey, const Start& start,
                                          const Rules& rules, Side side);

}  // namespace chase::mts
