#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cpd/harness/effort.h"
#include "mts/agents.h"
#include "mts/conditions.h"
#include "mts/world.h"

// The rules of a chase; see docs/reference/chases.md.
namespace chase::mts {

/// The agents of one side. One against one is a team of one on each.
template <class Agent>
using Team = std::vector<std::unique_ptr<Agent>>;

/// Where a chase begins: a cell for each member of each team.
struct Start {
  std::vector<Cell> hunters{};
  std::vector<Cell> prey{};
  std::uint64_t seed = 0;  ///< Of the prey's choices, and of the map's changes.
};

/// A chase as it stands at its start, or after a round.
struct Snapshot {
  std::uint64_t round;  ///< 0 at the start.
  std::span<const Cell> hunters;
  std::span<const Cell> prey;             ///< Those still free.
  std::span<const std::size_t> prey_ids;  ///< Their places in their team.
  const SearchGrid& grid;                 ///< The map as it truly is.
  const Effort& effort;                   ///< Of all the hunters, so far.
  const SearchGrid* known = nullptr;  ///< The map as the hunters know it, if they must sense it.
  std::span<const Cell> guesses{};    ///< Where they take `prey` to be.
};

/// Who chooses among the moves that start a shortest path to a hunter's target.
enum class Ties : std::uint8_t {
  own,
  /// The chase is played twice. The first is as with `own`, and gives the Effort and the rounds
  /// that each decision forfeits. In the second the seed chooses; it gives the rest of the result,
  /// and is the one that a spectator sees, with no effort.
  random,
};

struct Rules {
  Limit limit{};  ///< On each decision of each hunter.
  Overrun overrun = Overrun::count;
  std::uint64_t max_rounds = 1'000'000;  ///< Not counting forfeited rounds.
  bool timed = true;                     ///< Without it, only a time limit reads the clock.
  Conditions conditions{};
  std::function<void(const Snapshot&)> spectator{};  ///< Called outside the timed code.
  Ties ties = Ties::own;
};

enum class Outcome : std::uint8_t {
  captured,       ///< Every prey was.
  unreachable,    ///< Some prey has no hunter in its component, and no wall can open.
  round_cap,      ///< Rules::max_rounds passed.
  hunter_failed,  ///< A hunter threw, or chose an illegal move.
  walled_in,      ///< Closed cells part some prey from every hunter, for good or at the round cap.
};

/// The enumerator's name.
std::string_view name_of(Outcome outcome);

struct ChaseResult {
  Outcome outcome = Outcome::captured;
  std::string failure{};  ///< The cause, if a hunter failed.
  std::size_t prey_caught = 0;
  PathLength walked{};   ///< By all the hunters.
  double surcharge = 0;  ///< What the cells' costs added to the cost of `walked`.
  std::uint64_t rounds = 0;
  std::uint64_t forfeited_rounds = 0;  ///< Those of `rounds` that every hunter sat out.
  Effort effort{};                     ///< Of all the hunters.
};

/// Plays one chase. Throws std::invalid_argument unless `start` has a passable cell for each agent,
/// for conditions that are out of range or do not fit the map, or if a hunter refuses the chase in
/// Hunter::foresee(); and std::logic_error if a prey chooses an illegal move.
ChaseResult run_chase(const World& world, const Team<Hunter>& hunters, const Team<Prey>& prey,
                      const Start& start, const Rules& rules = {});

}  // namespace chase::mts
