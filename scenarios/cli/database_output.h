#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "cpd/database/database_file.h"
#include "scenarios/cli/output_files.h"

namespace chase::cli {

/// The end of every sub-command that writes a database. Made before the work, so that a bad option
/// or an unwritable path costs none.
class DatabaseOutput {
 public:
  /// `options`, then --output, --form, --distances, --threads and --json. Without a default
  /// `form`, the user must give one.
  static std::vector<Option> with_options(std::vector<Option> options,
                                          const std::string& form = "compact");

  /// Refuses to overwrite any of `inputs`.
  DatabaseOutput(const CommandLine& line, const std::vector<std::string>& inputs);

  const std::string& path() const { return path_; }
  double seconds() const;

  /// Writes the database, and prints its figures.
  void deliver(AnyDatabase database) const;

 private:
  const CommandLine& line_;
  std::string path_;
  FileForm form_;
  unsigned threads_;
  OutputClaim claim_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace chase::cli
