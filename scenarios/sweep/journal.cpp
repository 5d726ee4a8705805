#include "scenarios/sweep/journal.h"

#include <algorithm>

#include <fmt/core.h>

#include "cpd/support/crc32.h"
#include "cpd/support/error.h"
#include "cpd/support/mapped_file.h"
#include "cpd/support/message.h"
#include "cpd/support/text.h"
#include "scenarios/experiments/cache_folder.h"

namespace chase::sweep {
namespace {

namespace fs = std::filesystem;

// A record is the line "CHECKSUM LABEL TEXT". Its label is a job's number, or this.
constexpr std::string_view kMachineLabel = "machine";
constexpr std::string_view kExtension = ".rows";

std::string checksum(std::string_view record) { return fmt::format("{:08x} ", crc32(record)); }

std::string escape(std::string_view text) {
  std::string line;
  for (const char letter : text) {
    if (letter == '\\' || letter == '\n') line += '\\';
    line += letter == '\n' ? 'n' : letter;
  }
  return line;
}

std::string unescape(std::string_view line) {
  std::string text;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool escaped = line[i] == '\\' && i + 1 < line.size();
    if (escaped) ++i;
    text += escaped && line[i] == 'n' ? '\n' : line[i];
  }
  return text;
}

std::vector<fs::path> journal_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().extension() == kExtension) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Descriptor open_alone(const fs::path& path) {
  Descriptor file = Descriptor::append_to(path);
  if (!file.try_lock()) refuse_busy_folder(path.parent_path().parent_path());
  return file;
}

}  // namespace

void refuse_busy_folder(const fs::path& results) {
  throw IoError(at({results.string()}, "another sweep is writing to this folder"));
}

std::vector<std::string> journal_fingerprints(const fs::path& folder) {
  std::vector<std::string> fingerprints;
  for (const fs::path& file : journal_files(folder)) {
    const std::string name = file.filename();
    fingerprints.push_back(name.substr(0, name.find('-')));
  }
  return fingerprints;
}

void remove_journal(const fs::path& folder) {
  const std::vector<fs::path> files = journal_files(folder);
  for (const fs::path& file : files) open_alone(file);
  for (const fs::path& file : files) fs::remove(file);
  std::error_code not_empty;
  fs::remove(folder, not_empty);
}

JournalWriter::JournalWriter(const fs::path& folder, const std::string& fingerprint, Shard shard,
                             std::string_view machine)
    : path_(folder / concat(fingerprint, '-', shard.number, "of", shard.count, kExtension)) {
  experiments::make_folder(folder);
  file_ = open_alone(path_);
  write(kMachineLabel, machine);
}

void JournalWriter::add(std::size_t job, std::string_view row) const {
  write(std::to_string(job), row);
}

void JournalWriter::write(std::string_view label, std::string_view text) const {
  const std::string record = fmt::format("{} {}", label, escape(text));
  // The first line break ends whatever a killed writer left half written.
  if (!file_.write(fmt::format("\n{}{}\n", checksum(record), record))) {
    fail_with_errno(path_.string() + ": cannot write");
  }
}

JournalContents::JournalContents(const fs::path& folder, std::size_t job_count,
                                 std::string_view fingerprint)
    : rows_(job_count) {
  for (const fs::path& file : journal_files(folder)) {
    if (!file.filename().string().starts_with(fingerprint)) continue;
    const SharedArray<char>& bytes = files_.emplace_back(map_file(file));
    read({bytes.data(), bytes.size()});
  }
}

void JournalContents::read(std::string_view bytes) {
  std::string machine;
  for (const std::string_view line : split(bytes, '\n')) {
    const std::string_view record = line.substr(line.find(' ') + 1);
    if (line.empty() || !line.starts_with(checksum(record))) continue;
    const std::string_view label = record.substr(0, record.find(' '));
    const std::string_view text = record.substr(record.find(' ') + 1);
    if (label == kMachineLabel) machine = unescape(text);
    const auto job = parse_number<std::size_t>(label);
    if (!job || *job >= rows_.size() || has(*job) || text.empty()) continue;
    rows_[*job] = text;
    ++row_count_;
    if (!machine.empty() && std::ranges::count(machines_, machine) == 0) {
      machines_.push_back(machine);
    }
  }
}

std::string JournalContents::row(std::size_t job) const { return unescape(rows_[job]); }

}  // namespace chase::sweep
