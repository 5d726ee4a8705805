#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/report/chase_runs.h"
#include "scenarios/report/scope.h"

namespace chase::report {

/// How far maps are pooled. Settings, limits and hunters never are.
enum class Level : std::uint8_t { overall, domain, map };
inline constexpr std::array kLevels{Level::overall, Level::domain, Level::map};

/// "domain" or "map".
inline std::string_view facet_of(Level level) { return level == Level::map ? "map" : "domain"; }

/// Whether the page offers a level. It leaves out one that pools just as another does.
bool is_offered(const ChaseRuns& runs, Level level);

/// Empty at the overall level.
std::string place_name(const ChaseRuns& runs, Level level, std::size_t place);

/// Of what is pooled as far as the level, and so is hidden while a narrower place is chosen.
Scope pooled_to(Level level);

/// Of what speaks of just this place, and is shown while it is the chosen one.
Scope place_scope(const ChaseRuns& runs, Level level, std::size_t place);

/// The chases of one hunter under one limit, in one setting and place.
struct Group {
  std::size_t setting;
  std::size_t place;  ///< A domain or a map, by the level.
  std::size_t limit;
  std::size_t hunter;
  Tally tally{};
  std::vector<const Batch*> batches{};  ///< One for each map.
  std::vector<experiments::ScorePair> pairs{};
  Estimate capture_rate{};
  double overrun_percent = kNone;
  experiments::Matchup matchup{};
};

/// The groups of each level, in the order of setting, place, limit and hunter.
struct GroupedRuns {
  /// `hunter` is the baseline. The runs must outlive it.
  GroupedRuns(const ChaseRuns& all, std::size_t hunter);

  const std::vector<Group>& at(Level level) const {
    return level == Level::overall ? overall : level == Level::domain ? by_domain : by_map;
  }
  bool is_baseline(const Group& group) const { return runs.hunters[group.hunter] == baseline; }

  const ChaseRuns& runs;
  std::string baseline;
  bool moves_are_rounds;  ///< In every chase, so that the page need not show both.
  std::vector<Group> overall, by_domain, by_map;
};

}  // namespace chase::report
