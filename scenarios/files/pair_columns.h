#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cpd/support/error.h"
#include "cpd/support/line_reader.h"

namespace chase::experiments {

/// Finds a pair's fields in the lines of a list, by the list's header if it has one.
class PairColumns {
 public:
  /// `form` is "SX SY GX GY" or "S T". It and the reader must outlive this.
  PairColumns(const LineReader& reader, std::string_view form);

  /// Those of the reader's line, in the order of the form; none for a title, a header or a comment.
  /// Throws InputError.
  std::vector<std::string_view> fields(std::string_view line);

  /// Throws InputError if a line was taken for a title, and no header has followed.
  void check_titles() const;

 private:
  struct Layout {
    char separator = ' ';
    std::size_t width = 0;
    std::vector<std::size_t> places{};  // of the form's fields
    std::string fault{};                // why the line is no header
  };

  Layout layout_of(std::string_view header) const;
  Layout layout_of(std::string_view header, char separator) const;
  static std::vector<std::string_view> pick(const Layout& layout, std::string_view line);

  const LineReader& reader_;
  std::string_view form_;
  std::string expected_;
  Layout layout_;
  std::optional<Layout> commented_;  // NumPy writes its header as a comment
  std::optional<InputError> unless_a_title_;
  bool past_header_ = false;
};

}  // namespace chase::experiments
