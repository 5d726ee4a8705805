#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Every table of results is written through here, as RFC 4180 text.
namespace chase::experiments {

struct Field {
  enum class Type : std::uint8_t { text, whole, number };

  std::string column;
  Type type;
  std::string value;  ///< Empty where there is none.
};

using Row = std::vector<Field>;

/// Each ends its line. Text is quoted as needed, and is never a formula to a spreadsheet.
std::string csv_header(const Row& row, std::string_view end = "\r\n");
std::string csv_line(const Row& row, std::string_view end = "\r\n");

}  // namespace chase::experiments
