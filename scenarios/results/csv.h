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

/// Rows of chases and of scenes carry it. It rises when a column changes its meaning.
inline constexpr int kCsvVersion = 1;
inline constexpr std::string_view kVersionColumn = "format_version";

inline Field version_field() {
  return {std::string(kVersionColumn), Field::Type::whole, std::to_string(kCsvVersion)};
}

/// Each ends its line. Text is quoted as needed, and is never a formula to a spreadsheet.
std::string csv_header(const Row& row, std::string_view end = "\r\n");
std::string csv_line(const Row& row, std::string_view end = "\r\n");

}  // namespace chase::experiments
