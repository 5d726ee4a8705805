#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cpd/build/shards.h"
#include "cpd/support/descriptor.h"
#include "cpd/support/shared_array.h"
#include "scenarios/results/csv.h"

// The rows of an unfinished sweep: a folder with a file for each shard, named after its series. A
// record is one write with a checksum, so a kill loses at most the one in hand.
namespace chase::sweep {

/// The files of one sweep. One that takes over rows from another has the next generation, so the
/// moment that its first file appears, the files of the other no longer count.
struct Series {
  std::string fingerprint;
  std::size_t generation = 0;

  std::string name() const;
  bool operator==(const Series&) const = default;
};

/// Those of the last generation: none, or one unless sweeps on several machines began at once.
std::vector<Series> current_series(const std::filesystem::path& folder);

/// Throws the IoError for a folder of results that another sweep has locked.
[[noreturn]] void refuse_busy_folder(const std::filesystem::path& results);

/// Removes the files but those of the series `spared`, and the folder if it is then empty. Throws
/// IoError if a sweep is writing one.
void remove_journal(const std::filesystem::path& folder, const std::string& spared = "");

/// Starts a series with entries for some jobs, whole or not at all. Throws IoError if a sweep is
/// writing to the folder.
void seed_journal(const std::filesystem::path& folder, const std::string& series,
                  std::string_view plan, const std::map<std::size_t, std::string>& entries);

/// A row as the journal keeps it: one of these letters, then its line of CSV.
std::string journal_entry(const experiments::Row& row);
inline constexpr char kSoundEntry = '+';
inline constexpr char kFailedEntry = '-';

/// One shard's file. Forked processes may write to it at once. Every failure is an IoError.
class JournalWriter {
 public:
  /// `machine` describes where the rows that follow are made.
  JournalWriter(const std::filesystem::path& folder, const std::string& series, Shard shard,
                std::string_view machine);

  /// What a later sweep must know of this one to take over its rows.
  void add_plan(std::string_view plan) const;

  void add(std::size_t job, std::string_view row) const;

 private:
  void write(std::string_view label, std::string_view text) const;

  std::filesystem::path path_;
  Descriptor file_;
};

/// The sound records of all the shards. Where two have the same job, the first stands.
class JournalContents {
 public:
  /// With a series, the files of any other are passed over.
  JournalContents(const std::filesystem::path& folder, std::size_t job_count,
                  std::string_view series = {});

  bool has(std::size_t job) const { return !rows_[job].empty(); }
  std::size_t row_count() const { return row_count_; }
  std::string row(std::size_t job) const;

  /// Empty if no file has one.
  const std::string& plan() const { return plan_; }

  /// Those that made rows, each once.
  const std::vector<std::string>& machines() const { return machines_; }

 private:
  void read(std::string_view bytes);

  std::vector<SharedArray<char>> files_;
  std::vector<std::string_view> rows_;  // into `files_`
  std::size_t row_count_ = 0;
  std::string plan_;
  std::vector<std::string> machines_;
};

}  // namespace chase::sweep
