#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "cpd/support/text.h"

namespace chase {

/// How far down a table's header is sought.
inline constexpr std::size_t kMostTitleLines = 50;

/// The lines of a text file: UTF-8, or UTF-16 with its byte-order mark, and with LF, CRLF or CR.
/// Every reader of users' text goes through here.
class LineReader {
 public:
  /// It holds one line at a time. Reading throws InputError for what is not text, and past the
  /// format's limits.
  LineReader(Input input, const FileFormat& format);

  /// The next line that is not blank, without the blanks at its end. It lives until the next call.
  std::optional<std::string_view> next();

  /// The next line as it stands, even if it is blank.
  std::optional<std::string_view> next_verbatim();

  /// All that is left, with LF for every line end, for a library's parser.
  std::string rest();

  /// Whether a large file is too small for what its header promises. A small one is better read to
  /// its end, where the error can say what is missing.
  bool cannot_hold(std::uint64_t bytes) const;

  /// How far into the file it has come, to within a block, and the file's size if it has one.
  std::uint64_t bytes_read() const { return bytes_read_; }
  std::optional<std::uint64_t> size() const { return input_.size(); }

  /// The line that was last given.
  Location location() const { return {input_.name(), line_}; }
  std::size_t line() const { return line_; }

  [[noreturn]] void fail(const std::string& cause) const { throw InputError(location(), cause); }

  /// A field of the current line as a number; `what` names it in the error.
  template <class Number>
  Number number(std::string_view field, std::string_view what) const {
    if (const auto value = parse_number<Number>(field)) return *value;
    if (std::is_integral_v<Number> && field.find_first_not_of("0123456789") == field.npos) {
      fail(concat(what, " is too large: ", quote(field)));
    }
    fail(concat(what, " must be a ", std::is_integral_v<Number> ? "whole " : "", "number, not ",
                quote(field)));
  }

 private:
  void append_utf16(std::string_view block);
  bool decode_block();
  void make_room();
  void check_length(std::size_t length) const;
  [[noreturn]] void refuse(std::string_view found) const;

  Input input_;
  FileFormat format_;
  std::uint64_t bytes_read_ = 0;
  std::u16string undecoded_;  // UTF-16 that waits for the rest of its character
  std::string text_;          // UTF-8, of which the part before `offset_` is done with
  std::size_t offset_ = 0;
  std::size_t lines_passed_ = 0;
  std::size_t line_ = 0;
};

}  // namespace chase
