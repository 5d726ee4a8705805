#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenarios/chases/race.h"
#include "scenarios/chases/race_runner.h"
#include "scenarios/results/csv.h"

namespace chase::experiments {

/// A field of the results of chases.
struct ChaseField : Field {
  enum class Role : std::uint8_t {
    label,     ///< What is compared, and where.
    setting,   ///< Chases that differ in it are never pooled or paired.
    instance,  ///< Chases that agree in all of these are a pair.
    outcome,   ///< What happened, as far as it is known even after a crash.
    measure    ///< What a crash takes with it.
  };

  Role role;
  std::string_view help;   ///< For `chase list`. Empty for the column of a recorded option.
  bool is_choice = false;  ///< Its values are Chase's words, so their letter case says nothing.
};

/// The settings that a race does not hold, and that a rerun needs.
struct RaceSource {
  RaceSource(RaceOptions options, const Race& race, Moves world_moves);

  std::string map;
  std::string scenario;
  std::string passable;
  Moves moves;
  std::vector<ChaseField> recorded;  ///< The options that are columns.
};

Row chase_row(const RaceSource& source, const Race& race, const InstanceChases& chases,
              std::size_t hunter);

/// The fields of every such row, with the default of each setting.
const std::vector<ChaseField>& chase_fields();
inline Row chase_columns() { return {chase_fields().begin(), chase_fields().end()}; }

/// "LEAST*COUNT" for each bucket.
std::string histogram_text(const Histogram& histogram);

}  // namespace chase::experiments
