#include "scenarios/sweep/results_folder.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "cpd/support/text.h"
#include "scenarios/experiments/cache_folder.h"

namespace chase::sweep {
namespace {

namespace fs = std::filesystem;

constexpr int kManifestVersion = 1;

// An entry is one of these, then the row's line of CSV.
constexpr char kSound = '+';
constexpr char kFailed = '-';

std::size_t write_rows(AtomicFile& file, const experiments::Row& columns,
                       const JournalContents& rows) {
  constexpr std::size_t kBufferBytes = 1 << 20;
  std::string buffer = experiments::csv_header(columns);
  std::size_t failures = 0;
  for (std::size_t job = 0; job < rows.row_count(); ++job) {
    const std::string entry = rows.row(job);
    failures += entry.front() == kFailed ? 1 : 0;
    buffer.append(entry, 1);
    if (buffer.size() > kBufferBytes) file.write(std::exchange(buffer, {}));
  }
  file.write(buffer);
  return failures;
}

std::string manifest_text(const Json& manifest) {
  return manifest.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string journal_entry(const experiments::Row& row) {
  const auto outcome = std::ranges::find(row, "outcome", &experiments::Field::column);
  const bool failed = outcome != row.end() && outcome->value.ends_with("failed");
  return concat(failed ? kFailed : kSound, experiments::csv_line(row));
}

ResultsFolder::ResultsFolder(fs::path path, std::string fingerprint)
    : path_(std::move(path)), fingerprint_(std::move(fingerprint)) {}

void ResultsFolder::occupy(Descriptor::Lock lock) {
  experiments::make_folder(path_);
  lock_ = Descriptor::of_folder(path_);
  if (!lock_.try_lock(lock)) refuse_busy_folder(path_);
}

void ResultsFolder::check_writable() const {
  for (const char* name : {"runs.csv", "manifest.json"}) chase::check_writable(path_ / name);
}

void ResultsFolder::refuse(const std::string& what) const {
  throw InputError({path_.string()},
                   concat("this folder holds ", what,
                          " with other settings, inputs or another version of Chase; choose "
                          "another folder, or give --restart to replace it"));
}

std::optional<Json> ResultsFolder::finished_manifest() const {
  const std::vector<std::string> unfinished = journal_fingerprints(journal());
  for (const std::string& fingerprint : unfinished) {
    if (fingerprint != fingerprint_) refuse("an unfinished sweep");
  }
  std::error_code absent;
  if (!unfinished.empty() || !fs::exists(path_ / "runs.csv", absent)) return std::nullopt;
  if (!fs::exists(path_ / "manifest.json", absent)) refuse("a runs.csv made");
  Json manifest = Json::parse(read_file(path_ / "manifest.json"), nullptr, false);
  if (!manifest.is_object() || manifest["fingerprint"] != fingerprint_ ||
      !manifest["failures"].is_number_unsigned()) {
    refuse("the results of a sweep");
  }
  return manifest;
}

void ResultsFolder::write_manifest(const Json& manifest) const {
  write_file(path_ / "manifest.json", manifest_text(manifest));
}

std::size_t ResultsFolder::finish(const experiments::Row& columns, const JournalContents& rows,
                                  const Json& manifest) const {
  AtomicFile rows_file(path_ / "runs.csv");
  const std::size_t failures = write_rows(rows_file, columns, rows);
  Json whole{{"format", "chase-manifest"},  {"version", kManifestVersion},
             {"fingerprint", fingerprint_}, {"complete", true},
             {"rows", rows.row_count()},    {"failures", failures}};
  Json machines = Json::array();
  for (const std::string& machine : rows.machines()) machines.push_back(Json::parse(machine));
  if (!machines.empty()) whole.update(machines.front());
  if (machines.size() > 1) whole["machines"] = machines;
  whole.update(manifest);
  // Both are written before either replaces the old, so a full disk leaves a pair that agrees.
  AtomicFile manifest_file(path_ / "manifest.json");
  manifest_file.write(manifest_text(whole));
  rows_file.commit();
  manifest_file.commit();
  remove_journal(journal());
  return failures;
}

}  // namespace chase::sweep
