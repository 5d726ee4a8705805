#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "scenarios/sweep/experiment.h"
#include "scenarios/sweep/journal.h"

namespace chase::sweep {

/// A sweep's folder: the journal while it runs, then runs.csv and manifest.json.
class ResultsFolder {
 public:
  /// The fingerprint tells this sweep from any with other settings or inputs.
  ResultsFolder(std::filesystem::path path, std::string fingerprint);

  std::filesystem::path journal() const { return path_ / "journal"; }

  /// Makes the folder, and keeps other sweeps out while this object lives; shards may share it.
  /// Throws IoError.
  void occupy(Descriptor::Lock lock);

  /// Throws the IoError that finish() would meet at once.
  void check_writable() const;

  /// The manifest of this sweep, if it has finished here. Throws InputError if the folder holds
  /// another's rows.
  std::optional<Json> finished_manifest() const;

  void write_manifest(const Json& manifest) const;

  /// Writes the results from a complete journal, and removes that. Returns the failures.
  std::size_t finish(const experiments::Row& columns, const JournalContents& rows,
                     const Json& manifest) const;

 private:
  [[noreturn]] void refuse(const std::string& what) const;

  std::filesystem::path path_;
  std::string fingerprint_;
  Descriptor lock_;
};

/// A row as the journal keeps it.
std::string journal_entry(const experiments::Row& row);

}  // namespace chase::sweep
