#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cpd/support/descriptor.h"
#include "scenarios/cli/command_line.h"

// What is done for a command's files before its work, and after it.
namespace chase::cli {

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

/// --output, or -o, for a command that cannot do without it.
Option required_output(std::string value, std::string help);

/// If the option is given, checks that its file is none of `inputs`, and claims it.
OutputClaim check_output(const CommandLine& line, const std::string& option,
                         const std::vector<std::string>& inputs);

/// The same for several options, which must also name different files.
std::vector<OutputClaim> check_outputs(const CommandLine& line,
                                       const std::vector<std::string>& options,
                                       const std::vector<std::string>& inputs);

/// Runs every step, so that one output that fails costs no other. Then throws the first error.
void deliver_all(const std::vector<std::function<void()>>& steps);

}  // namespace chase::cli
