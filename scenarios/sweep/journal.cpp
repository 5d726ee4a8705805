#include "scenarios/sweep/journal.h"

#include <algorithm>

#include <fmt/format.h>

#include "cpd/support/atomic_file.h"
#include "cpd/support/crc32.h"
#include "cpd/support/error.h"
#include "cpd/support/mapped_file.h"
#include "cpd/support/message.h"
#include "cpd/support/text.h"
#include "scenarios/files/cache_folder.h"

namespace chase::sweep {
namespace {

namespace fs = std::filesystem;

// A record is the line "CHECKSUM LABEL TEXT". Its label is a job's number, or one of these.
constexpr std::string_view kPlanLabel = "plan";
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

// The first line break ends whatever a killed writer left half written.
std::string record_line(std::string_view label, std::string_view text) {
  const std::string record = fmt::format("{} {}", label, escape(text));
  return fmt::format("\n{}{}\n", checksum(record), record);
}

bool is_of(const fs::path& file, std::string_view series) {
  return file.filename().string().starts_with(concat(series, '-'));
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

std::string Series::name() const { return concat(fingerprint, '-', generation); }

std::vector<Series> current_series(const fs::path& folder) {
  std::vector<Series> all;
  std::size_t last = 0;
  for (const fs::path& file : journal_files(folder)) {
    const std::string name = file.filename();
    const std::vector<std::string_view> parts = split(name, '-');
    const auto generation = parts.size() > 1 ? parse_number<std::size_t>(parts[1]) : std::nullopt;
    const Series series{std::string(parts.front()), generation.value_or(0)};
    if (std::ranges::count(all, series) == 0) all.push_back(series);
    last = std::max(last, series.generation);
  }
  std::erase_if(all, [&](const Series& series) { return series.generation < last; });
  return all;
}

// In the order of their names, so a kill half-way spares the seed, whose rows cannot be made again.
void remove_journal(const fs::path& folder, const std::string& spared) {
  std::vector<fs::path> files = journal_files(folder);
  if (!spared.empty()) std::erase_if(files, [&](const auto& file) { return is_of(file, spared); });
  for (const fs::path& file : files) open_alone(file);
  for (const fs::path& file : files) fs::remove(file);
  std::error_code not_empty;
  fs::remove(folder, not_empty);
}

void seed_journal(const fs::path& folder, const std::string& series, std::string_view plan,
                  const std::map<std::size_t, std::string>& entries) {
  for (const fs::path& file : journal_files(folder)) open_alone(file);
  experiments::make_folder(folder);
  std::string text = record_line(kPlanLabel, plan);
  for (const auto& [job, entry] : entries) text += record_line(std::to_string(job), entry);
  write_file(folder / concat(series, "-kept", kExtension), text);
}

std::string journal_entry(const experiments::Row& row) {
  const auto outcome = std::ranges::find(row, "outcome", &experiments::Field::column);
  const bool failed = outcome != row.end() && outcome->value.ends_with("failed");
  return concat(failed ? kFailedEntry : kSoundEntry, experiments::csv_line(row));
}

JournalWriter::JournalWriter(const fs::path& folder, const std::string& series, Shard shard,
                             std::string_view machine)
    : path_(folder / concat(series, '-', shard.number, "of", shard.count, kExtension)) {
  experiments::make_folder(folder);
  file_ = open_alone(path_);
  write(kMachineLabel, machine);
}

void JournalWriter::add_plan(std::string_view plan) const { write(kPlanLabel, plan); }

void JournalWriter::add(std::size_t job, std::string_view row) const {
  write(std::to_string(job), row);
}

void JournalWriter::write(std::string_view label, std::string_view text) const {
  if (!file_.write(record_line(label, text))) {
    fail_with_errno(path_.string() + ": cannot write");
  }
}

JournalContents::JournalContents(const fs::path& folder, std::size_t job_count,
                                 std::string_view series)
    : rows_(job_count) {
  for (const fs::path& file : journal_files(folder)) {
    if (!series.empty() && !is_of(file, series)) continue;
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
    if (label == kPlanLabel) plan_ = unescape(text);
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
