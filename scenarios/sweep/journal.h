#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cpd/build/shards.h"
#include "cpd/support/descriptor.h"
#include "cpd/support/shared_array.h"

// The rows of an unfinished sweep: a folder with a file for each shard, named after the sweep's
// fingerprint. A record is one write with a checksum, so a kill loses at most the one in hand.
namespace chase::sweep {

/// Throws the IoError for a folder of results that another sweep has locked.
[[noreturn]] void refuse_busy_folder(const std::filesystem::path& results);

/// The fingerprints of the sweeps that have files in the folder.
std::vector<std::string> journal_fingerprints(const std::filesystem::path& folder);

/// Removes the files, and the folder if it is then empty. Throws IoError if a sweep is writing one.
void remove_journal(const std::filesystem::path& folder);

/// One shard's file. Forked processes may write to it at once. Every failure is an IoError.
class JournalWriter {
 public:
  /// `machine` describes where the rows that follow are made.
  JournalWriter(const std::filesystem::path& folder, const std::string& fingerprint, Shard shard,
                std::string_view machine);

  void add(std::size_t job, std::string_view row) const;

 private:
  void write(std::string_view label, std::string_view text) const;

  std::filesystem::path path_;
  Descriptor file_;
};

/// The sound records of all the shards. Where two have the same job, the first stands.
class JournalContents {
 public:
  /// With a fingerprint, the files of any other sweep are passed over.
  JournalContents(const std::filesystem::path& folder, std::size_t job_count,
                  std::string_view fingerprint = {});

  bool has(std::size_t job) const { return !rows_[job].empty(); }
  std::size_t row_count() const { return row_count_; }
  std::string row(std::size_t job) const;

  /// Those that made rows, each once.
  const std::vector<std::string>& machines() const { return machines_; }

 private:
  void read(std::string_view bytes);

  std::vector<SharedArray<char>> files_;
  std::vector<std::string_view> rows_;  // into `files_`
  std::size_t row_count_ = 0;
  std::vector<std::string> machines_;
};

}  // namespace chase::sweep
