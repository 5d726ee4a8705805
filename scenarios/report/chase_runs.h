#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cpd/harness/limit.h"
#include "scenarios/chases/chase_row.h"
#include "scenarios/report/csv_reader.h"
#include "scenarios/report/manifest.h"
#include "scenarios/report/trials.h"
#include "scenarios/results/comparison.h"

namespace chase::report {

using experiments::Tally;

struct ChaseTrial {
  std::size_t key, line;
  experiments::Score score;
};

/// One hunter under one limit, on one map and in one setting. The numbers index ChaseRuns' lists.
struct Batch {
  std::size_t setting, map, limit, hunter;
  Tally tally{};
  std::vector<ChaseTrial> trials{};
  std::vector<std::pair<std::string, std::size_t>> failures{};  ///< Causes and lines.
};

struct MapName {
  std::string name;
  std::size_t domain;
};

/// A file of chases, reduced to what a report needs.
struct ChaseRuns {
  /// A setting is the prey, the rules, the teams and the changes to the map. Each is named by what
  /// sets it apart, so the name is empty if there is only one.
  std::vector<std::string> settings;
  std::string shared_settings;
  std::vector<std::string> domains;
  std::vector<MapName> maps;
  std::vector<Limit> limits;  ///< Ascending.
  std::vector<std::string> hunters;
  std::vector<std::string> metrics;  ///< The further columns that are compared.
  std::vector<Batch> batches;
  std::size_t rows = 0;
  std::size_t unmeasured = 0;  ///< Failures whose times were lost with their process.

  // A column that the file lacks sums to 0, which must not pass for a result.
  bool has_rounds = false;
  bool has_expansions = false;
  bool has_overruns = false;
  bool has_interruptions = false;

  bool interrupted = false;  ///< Whether any move was.
};

std::vector<experiments::ChaseField> columns_for(experiments::ChaseField::Role role);

/// A metric that the file lacks is a std::invalid_argument.
ChaseRuns read_chase_runs(CsvReader& csv, const Manifest& manifest,
                          const std::vector<std::string>& metrics);

}  // namespace chase::report
