#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mts/agents.h"
#include "mts/world.h"

namespace chase::mts {

/// Whether the map will change, and the prey's routes for the hunters that give bounds. It lives
/// as long as Hunter::foresee().
class Foresight {
 public:
  struct PreyStart {
    Prey* prey;
    Cell start;
    std::uint64_t seed;
  };

  /// A hunter that is on `cell` after its move of `round` catches the prey in that round.
  struct Interception {
    std::uint64_t round;
    Cell cell;
  };

  /// The prey must be started after the last call of interceptions(), which rehearses them.
  Foresight(const World& world, std::span<const PreyStart> prey_starts, bool map_changes)
      : world_(world), prey_starts_(prey_starts), map_changes_(map_changes) {}

  bool map_changes() const { return map_changes_; }
  std::size_t prey_count() const { return prey_starts_.size(); }
  Pace pace(std::size_t prey_id) const { return prey_starts_[prey_id].prey->pace(); }

  /// All those of the first `rounds`, in order. Throws std::invalid_argument if the prey reacts to
  /// the hunters, or the map changes.
  std::vector<Interception> interceptions(std::size_t prey_id, std::uint64_t rounds) const;

 private:
  const World& world_;
  std::span<const PreyStart> prey_starts_;
  bool map_changes_;
};

}  // namespace chase::mts
