#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scenarios/chases/race.h"
#include "scenarios/chases/race_runner.h"
#include "scenarios/results/csv.h"

namespace chase::experiments {

/// The settings that a race does not hold, and that a rerun needs.
struct RaceSource {
  RaceSource(RaceOptions options, const Race& race, Moves world_moves);

  std::string map;
  std::string scenario;
  std::string passable;
  Moves moves;
  std::vector<std::string> recorded;  ///< The value of each option that is a column.
};

/// One chase, as its row sees it.
struct RowedChase {
  const RaceSource& source;
  const Race& race;
  const InstanceChases& chases;
  std::size_t hunter;
  const mts::ChaseResult& result;
};

/// A column of the results of chases; docs/reference/chases.md describes each.
struct ChaseColumn {
  enum class Role : std::uint8_t {
    label,     ///< What is compared, and where.
    setting,   ///< Chases that differ in it are never pooled or paired.
    instance,  ///< Chases that agree in all of these are a pair.
    outcome,   ///< What happened, as far as it is known even after a crash.
    measure    ///< What a crash takes with it.
  };

  std::string name;
  Field::Type type;
  Role role;
  std::function<std::string(const RowedChase&)> value;
  bool is_choice = false;  ///< Its values are Chase's words, so their letter case says nothing.
  std::string plain{};     ///< The value of a setting that goes without saying.
};

const std::vector<ChaseColumn>& chase_column_table();

Row chase_row(const RaceSource& source, const Race& race, const InstanceChases& chases,
              std::size_t hunter);

/// The columns of every such row, with the default of each setting.
Row chase_columns();

/// "LEAST*COUNT" for each bucket.
std::string histogram_text(const Histogram& histogram);

}  // namespace chase::experiments
