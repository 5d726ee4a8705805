#pragma once

#include <charconv>
#include <cmath>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

// Small string tools. None depends on the locale.
namespace chase {

/// The parts, each as a stream would write it.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

/// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

/// A user's text for a message: in quotes, cut short, and with control characters escaped.
std::string quote(std::string_view text);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The pieces between runs of spaces and tabs.
std::vector<std::string_view> words(std::string_view text);

/// The finite number that the whole text spells, if it fits the type.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end || !std::isfinite(static_cast<double>(value))) {
    return std::nullopt;
  }
  return value;
}

/// The known name that the fewest edits turn `name` into. `known` must not be empty.
std::string nearest_name(std::string_view name, const std::vector<std::string>& known);

/// "unknown KIND 'NAME'; did you mean 'NEAREST'? (choose from A, B)". It asks only if one is alike.
std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& known);

}  // namespace chase
