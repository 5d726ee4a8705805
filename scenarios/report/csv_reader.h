#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cpd/support/line_reader.h"
#include "cpd/support/progress.h"

namespace chase::report {

/// The rows of a file of results, one at a time, as Chase, pandas, R or a spreadsheet saved it.
/// Every failure is an InputError.
class CsvReader {
 public:
  /// A column that the file may lack. Its fields are then blank.
  using Column = std::optional<std::size_t>;

  /// Every few thousand rows, `progress` is told the bytes read, and the file's size or else 0.
  explicit CsvReader(Input input, Progress progress = {});
  explicit CsvReader(const std::filesystem::path& path, Progress progress = {})
      : CsvReader(Input::open(path), std::move(progress)) {}

  /// The one spelling of a column's name.
  static std::string key_of(std::string_view name);

  const std::vector<std::string>& header() const { return header_; }
  Column find(std::string_view name) const;
  std::size_t need(std::string_view name) const;

  /// Moves to the next row, if there is one.
  bool next();

  /// Without the apostrophe that kept it from being a formula.
  std::string_view text(Column column) const;

  /// Text that may be a number, in one spelling: "4.0" is "4".
  std::string label(Column column) const;

  /// Whether the field is empty, or some program's way to say so.
  bool blank(Column column) const;

  /// Nothing if the field is blank or no number.
  std::optional<double> number(Column column) const;

  /// A whole number from 0 up; 0 if the field is blank.
  double count(Column column) const;

  /// Where the current row starts.
  std::size_t line() const { return row_line_; }
  Location location() const { return {lines_.location().file, row_line_}; }

  [[noreturn]] void fail(const std::string& cause) const { throw InputError(location(), cause); }

 private:
  void read_header();
  bool is_header() const;
  void follow_header();
  void check_version() const;
  void parse_row(std::string_view line);
  std::string_view parse_quoted(std::string_view line);
  std::string_view field(std::size_t index) const;

  LineReader lines_;
  Progress progress_;
  std::size_t rows_ = 0;
  std::size_t row_line_ = 0;
  char separator_ = ',';
  std::string fields_;  // end to end
  std::vector<std::size_t> ends_;
  std::vector<std::string> header_;
  std::multimap<std::string, std::size_t> columns_;  // by their names in one spelling
  std::vector<Column> places_;                       // of the columns, under the latest header
  std::size_t width_ = 0;                            // of that header
  Location header_location_;
  Column version_;
};

}  // namespace chase::report
