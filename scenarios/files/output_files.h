#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cpd/support/descriptor.h"
#include "scenarios/options/option.h"

// What is done for a command's files before its work, and after it.
namespace chase::experiments {

/// Keeps every other chase on this machine from setting out to write a file, for as long as it
/// lives.
class OutputClaim {
 public:
  OutputClaim() = default;

  /// Throws IoError if the file cannot be written, or is claimed.
  explicit OutputClaim(const std::filesystem::path& file);

 private:
  Descriptor folder_;
};

/// Claims each file that an option writes. They must differ from one another, from the files that
/// the options read, and from `inputs`.
std::vector<OutputClaim> claim_outputs(const options::Table& table,
                                       std::vector<std::filesystem::path> inputs);

/// Runs every step, so that one output that fails costs no other. Then throws the first error.
void deliver_all(const std::vector<std::function<void()>>& steps);

}  // namespace chase::experiments
