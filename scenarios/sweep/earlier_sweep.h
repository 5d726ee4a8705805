#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "cpd/support/input_file.h"
#include "scenarios/sweep/experiment.h"

namespace chase::sweep {

/// What the user vouches for, by the suite's names.
struct Keep {
  std::vector<std::string> hunters{};
  std::vector<std::string> prey{};
};

/// The rows that a sweep takes over from an earlier one.
struct KeptRows {
  std::map<std::size_t, std::string> entries{};  ///< For the journal, by their new jobs.
  /// The manifest's field: the hunters of each command that made rows, or is about to.
  std::vector<std::vector<std::string>> batches{};
  std::vector<std::string> changed_prey{};  ///< Their rows were left behind.
};

/// What a folder holds when a sweep comes to it.
struct EarlierSweep {
  std::filesystem::path folder;
  bool finished;
  Json record;  ///< Its manifest or its journal's plan; an empty object if it has neither.
  std::function<Input()> rows;  ///< As a CSV file.

  /// Throws the InputError that says how it differs from `recipe`, and what to type.
  [[noreturn]] void refuse(const Json& recipe) const;

  /// Throws InputError if its rows cannot stand beside those of `recipe`, whoever vouches for them.
  void check_keepable(const Json& recipe) const;

  /// Throws InputError rather than lose a row of a kept hunter to a change of the suite, or all of
  /// them to a change of the prey.
  KeptRows keep_rows(Experiment& experiment, const Json& recipe, const Keep& keep) const;
};

/// Throws std::invalid_argument for a name that the recipe lacks.
void check_names(const Keep& keep, const Json& recipe);

}  // namespace chase::sweep
