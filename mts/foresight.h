#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mts/agents.h"
#include "mts/world.h"

namespace chase::mts {

/// Whether the map will change, and the prey's secrets for the hunters that give bounds. It lives
/// as long as Hunter::foresee().
class Foresight {
 public:
  struct Secret {
    Prey* prey;
    Cell start;
    std::uint64_t seed;
  };

  /// A hunter that is on `cell` after its move of `round` catches the prey in that round.
  struct Meeting {
    std::uint64_t round;
    Cell cell;
  };

  /// The prey must be started after the last call of meetings(), which rehearses them.
  Foresight(const World& world, std::span<const Secret> secrets, bool map_changes)
      : world_(world), secrets_(secrets), map_changes_(map_changes) {}

  bool map_changes() const { return map_changes_; }
  std::size_t prey_count() const { return secrets_.size(); }
  Pace pace(std::size_t prey_id) const { return secrets_[prey_id].prey->pace(); }

  /// All those of the first `rounds`, in order. Throws std::invalid_argument if the prey reacts to
  /// the hunters, or the map changes.
  std::vector<Meeting> meetings(std::size_t prey_id, std::uint64_t rounds) const;

 private:
  const World& world_;
  std::span<const Secret> secrets_;
  bool map_changes_;
};

}  // namespace chase::mts
