#include "scenarios/options/kinds.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace chase::options {
namespace {

[[noreturn]] void expected(const std::string& what, const Value& value) {
  throw std::invalid_argument(concat("expected ", what, ", but found ", quote(spelling(value))));
}

bool read_flag(const Value& value) {
  if (value != Value(true) && value != Value(false) && value != Value("true"))
    expected("true or false", value);
  return value != Value(false);
}

Cell read_cell(const Value& value) {
  const std::string text = spelling(value);
  const auto parts = split(text, ',');
  const auto x = parse_number<std::int32_t>(trim(parts.front()));
  const auto y = parse_number<std::int32_t>(trim(parts.back()));
  if (parts.size() != 2 || !x || !y) expected("a cell as X,Y", value);
  return {*x, *y};
}

Limit read_duration(const Value& value) try {
  Limit limit = parse_limit(spelling(value));
  if (limit.unit == Limit::Unit::expansions) throw std::invalid_argument("it is no time");
  return limit;
} catch (const std::invalid_argument&) {
  expected("a time such as 300s or 0.5ms", value);
}

}  // namespace

std::uint64_t detail::read_whole(const Value& value, std::uint64_t least, std::uint64_t most) {
  const auto* const typed = std::get_if<std::int64_t>(&value);
  const auto whole =
      typed != nullptr && *typed >= 0 ? *typed : parse_number<std::uint64_t>(spelling(value));
  if (whole && *whole >= least && *whole <= most) return *whole;
  const bool capped = most != std::numeric_limits<std::uint64_t>::max();
  expected(concat("a whole number from ", least, capped ? concat(" to ", most) : " up"), value);
}

double detail::read_number(const Value& value, double least, double most) {
  const auto* const typed = std::get_if<double>(&value);
  const auto number = typed != nullptr ? *typed : parse_number<double>(spelling(value));
  if (number && *number >= least && *number <= most) return *number;
  expected(concat("a number from ", least, " to ", most), value);
}

std::size_t detail::read_choice(const Value& value, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, spelling(value));
  if (found != names.end()) return found - names.begin();
  throw std::invalid_argument(unknown_name("value", spelling(value), names));
}

Option detail::choice_option(std::string name, std::string help,
                             const std::vector<std::string>& names) {
  return Option{std::move(name), fmt::to_string(fmt::join(names, "|")), std::move(help)}.suggesting(
      [names] {
        std::vector<Suggestion> suggestions;
        suggestions.reserve(names.size());
        for (const std::string& each : names) suggestions.push_back({each});
        return suggestions;
      });
}

Option flag(std::string name, bool& field, std::string help) {
  return bound({std::move(name), "", std::move(help), Option::Kind::flag}, field, read_flag,
               [](bool on) { return std::string(on ? "true" : ""); });
}

Option cell(std::string name, std::optional<Cell>& field, std::string help) {
  return bound({std::move(name), "X,Y", std::move(help), Option::Kind::cell}, field, read_cell,
               [](Cell cell) { return concat(cell); });
}

Option duration(std::string name, Limit& field, std::string help) {
  return bound({std::move(name), "TIME", std::move(help)}, field, read_duration,
               [](const Limit& limit) { return limit.name; });
}

}  // namespace chase::options
