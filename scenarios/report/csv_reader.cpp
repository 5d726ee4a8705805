#include "scenarios/report/csv_reader.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "cpd/support/format_version.h"
#include "scenarios/results/csv.h"

namespace chase::report {
namespace {

constexpr FileFormat kCsvFormat{"a CSV file of runs"};
constexpr std::size_t kMostColumns = 100'000;
constexpr std::size_t kRowsBetweenProgress = 4096;

char separator_of(std::string_view header) {
  return std::ranges::max({',', ';', '\t', '|'}, {},
                          [&](char mark) { return std::ranges::count(header, mark); });
}

std::string_view unguarded(std::string_view text) {
  const bool guarded = text.starts_with('\'') && text.find_first_of("=+-@\t\n", 1) == 1;
  return text.substr(guarded ? 1 : 0);
}

}  // namespace

std::string CsvReader::key_of(std::string_view name) {
  std::string key = lower_case(trim(name));
  std::ranges::replace(key, ' ', '_');
  return key;
}

CsvReader::CsvReader(Input input, Progress progress)
    : lines_(std::move(input), kCsvFormat), progress_(std::move(progress)) {
  read_header();
  version_ = find(experiments::kVersionColumn);
}

// Both kinds of results have an outcome, which tells their header from any title above it.
void CsvReader::read_header() {
  for (auto line = lines_.next_verbatim(); line && lines_.line() <= kMostTitleLines;
       line = lines_.next_verbatim()) {
    if (lower_case(*line).find("outcome") == std::string::npos) continue;
    header_location_ = lines_.location();
    separator_ = separator_of(*line);
    parse_row(*line);
    if (ends_.size() > kMostColumns) fail(concat("the header has over ", kMostColumns, " columns"));
    header_.clear();
    columns_.clear();
    for (std::size_t i = 0; i < ends_.size(); ++i) {
      columns_.emplace(key_of(header_.emplace_back(trim(unguarded(field(i))))), i);
    }
    if (!find("outcome")) continue;
    follow_header();
    return;
  }
  throw InputError({lines_.location().file},
                   concat("expected ", kCsvFormat.name, ", but no line names an 'outcome' ",
                          "column; 'chase sweep', 'run --csv' and 'simulate --csv' write one"));
}

bool CsvReader::is_header() const {
  constexpr std::string_view kOutcome = "outcome";
  bool has_outcome = false;
  for (std::size_t i = 0; i < ends_.size() && !has_outcome; ++i) {
    has_outcome = field(i).size() == kOutcome.size() && lower_case(field(i)) == kOutcome;
  }
  if (!has_outcome) return false;
  // A player may be named so too, but a row names hardly any other column.
  std::set<std::string> names;
  for (std::size_t i = 0; i < ends_.size(); ++i) {
    if (!field(i).empty() && columns_.contains(key_of(field(i)))) names.insert(key_of(field(i)));
  }
  return names.size() > 2;
}

// Callers have chosen their columns by the first header, so a later one cannot add any.
void CsvReader::follow_header() {
  places_.assign(header_.size(), std::nullopt);
  width_ = ends_.size();
  for (std::size_t i = 0; i < width_; ++i) {
    const std::string_view name = unguarded(field(i));
    const auto [first, end] = columns_.equal_range(key_of(name));
    if (first == end) {
      fail(concat(
          "this second header has the column ", quote(name),
          ", which the first lacks; join the files with the one that has all the columns first"));
    }
    const auto unplaced =
        std::find_if(first, end, [&](const auto& column) { return !places_[column.second]; });
    if (unplaced == end) fail("two columns are named " + quote(name));
    places_[unplaced->second] = i;
  }
}

CsvReader::Column CsvReader::find(std::string_view name) const {
  const auto [first, end] = columns_.equal_range(key_of(name));
  if (first == end) return std::nullopt;
  if (std::next(first) != end) {
    throw InputError(header_location_, "two columns are named " + quote(name));
  }
  return first->second;
}

std::size_t CsvReader::need(std::string_view name) const {
  if (const Column found = find(name)) return *found;
  throw InputError(header_location_, "the header has no column " + quote(name));
}

void CsvReader::check_version() const {
  if (!version_) return;
  const double version = count(version_);
  if (version > experiments::kCsvVersion) fail(newer_version(version, experiments::kCsvVersion));
}

// From after a field's opening quote to its end, which may be on a later line. Gives what is left
// of that line. A quote that is neither doubled nor last in the field stands for itself.
std::string_view CsvReader::parse_quoted(std::string_view line) {
  for (;;) {
    const std::size_t mark = line.find('"');
    fields_ += line.substr(0, mark);
    if (mark == std::string_view::npos) {
      const auto more = lines_.next_verbatim();
      if (!more || fields_.size() + ends_.size() > kCsvFormat.longest_line) {
        fail("a quote in this row is never closed");
      }
      fields_ += '\n';
      line = *more;
      continue;
    }
    line.remove_prefix(mark + 1);
    const std::string_view after = line.substr(
        std::min(line.find_first_not_of(separator_ == '\t' ? " " : " \t"), line.size()));
    if (after.empty() || after.front() == separator_) return after;
    fields_ += '"';
    if (line.front() == '"') line.remove_prefix(1);
  }
}

// RFC 4180, but for the blanks round a field, which are dropped.
void CsvReader::parse_row(std::string_view line) {
  row_line_ = lines_.line();
  fields_.clear();
  ends_.clear();
  for (;; line.remove_prefix(1)) {
    const std::string_view bare = line.substr(0, line.find(separator_));
    if (const std::string_view text = trim(bare); text.starts_with('"')) {
      line = parse_quoted(line.substr(line.find('"') + 1));
    } else {
      fields_ += text;
      line.remove_prefix(bare.size());
    }
    ends_.push_back(fields_.size());
    if (line.empty()) return;
  }
}

bool CsvReader::next() {
  while (const auto line = lines_.next_verbatim()) {
    if (trim(*line).empty()) continue;
    parse_row(*line);
    if (fields_.empty()) continue;
    if (is_header()) {  // of a file that was joined on with cat
      follow_header();
      continue;
    }
    if (ends_.size() < width_ || ends_[width_ - 1] < fields_.size()) {
      fail(
          concat("this row has ", counted(ends_.size(), "field"), ", but the header has ", width_));
    }
    check_version();
    if (progress_ && ++rows_ % kRowsBetweenProgress == 0) {
      progress_(lines_.bytes_read(), lines_.size().value_or(0));
    }
    return true;
  }
  return false;
}

std::string_view CsvReader::field(std::size_t index) const {
  const std::size_t start = index == 0 ? 0 : ends_[index - 1];
  return std::string_view(fields_).substr(start, ends_[index] - start);
}

std::string_view CsvReader::text(Column column) const {
  return column && places_[*column] ? unguarded(field(*places_[*column])) : std::string_view();
}

bool CsvReader::blank(Column column) const {
  constexpr std::array<std::string_view, 11> kBlanks{"",     "NA",  "NaN",  "nan",  "NAN", "N/A",
                                                     "#N/A", "n/a", "<NA>", "NULL", "null"};
  return std::ranges::find(kBlanks, text(column)) != kBlanks.end();
}

std::string CsvReader::label(Column column) const {
  const std::string_view spelt = text(column);
  // Digits are kept as they are, since a double cannot hold every seed.
  if (std::ranges::all_of(spelt, [](char c) { return c >= '0' && c <= '9'; })) {
    return std::string(spelt);
  }
  if (const auto value = number(column)) return fmt::format("{}", *value);
  return blank(column) ? "" : std::string(spelt);
}

std::optional<double> CsvReader::number(Column column) const {
  std::string_view spelt = trim(text(column));
  if (spelt.starts_with('+')) spelt.remove_prefix(1);
  if (const auto value = parse_number<double>(spelt); value || separator_ != ';') return value;
  std::string with_point(spelt);
  std::ranges::replace(with_point, ',', '.');
  return parse_number<double>(with_point);
}

double CsvReader::count(Column column) const {
  constexpr double kMost = 0x1p63;
  const auto value = number(column);
  if (value && *value >= 0 && *value < kMost && *value == std::floor(*value)) return *value;
  if (blank(column)) return 0;
  fail(concat(header_[*column], " must be a whole number from 0 up, not ", quote(text(column))));
}

}  // namespace chase::report
