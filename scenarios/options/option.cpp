#include "scenarios/options/option.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cpd/support/text.h"

namespace chase::options {
namespace {

template <class Work>
void blaming(const Option& option, Work work) {
  try {
    work();
  } catch (const std::invalid_argument& error) {
    throw OptionError(option.name, error.what());
  }
}

void add_items(Option& option, const Value& value) {
  const auto* const list = std::get_if<std::string>(&value);
  if (list == nullptr || option.count != Option::Count::list) {
    if (list != nullptr && list->empty()) throw std::invalid_argument("its value is missing");
    return option.add(value);
  }
  for (const std::string_view item : split(*list, ',')) {
    if (trim(item).empty())
      throw std::invalid_argument("the list has an empty item: " + quote(*list));
    option.add(std::string(trim(item)));
  }
}

void check_items(const Option& option) {
  std::set<std::string> seen;
  for (const std::string& item : option.items()) {
    option.check(item);
    if (option.is_distinct && !seen.insert(item).second) {
      throw std::invalid_argument(concat("it has ", quote(item), " twice"));
    }
  }
  if (seen.empty() && option.is_distinct) throw std::invalid_argument("the list is empty");
}

}  // namespace

std::string spelling(const Value& value) {
  if (const auto* const whole = std::get_if<std::int64_t>(&value)) return fmt::to_string(*whole);
  if (const auto* const number = std::get_if<double>(&value)) return fmt::to_string(*number);
  if (const auto* const flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
  return std::get<std::string>(value);
}

OptionError::OptionError(std::string_view option, std::string_view cause)
    : std::invalid_argument(concat("--", option, ": ", cause)), option_size_(option.size()) {}

std::string Option::key() const {
  std::string key = name;
  std::ranges::replace(key, '-', '_');
  return key;
}

std::string Option::text() const { return fmt::to_string(fmt::join(items(), ",")); }

Table operator+(Table first, const Table& second) {
  first.options_.insert(first.options_.end(), second.begin(), second.end());
  return first;
}

const Option* Table::find(std::string_view name) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  return found == options_.end() ? nullptr : &*found;
}

bool Table::has(std::string_view name) const {
  const Option* const option = find(name);
  return option != nullptr && (option->given || (option->may_be_empty && !option->items().empty()));
}

void Table::give(std::string_view name, const std::vector<Value>& values) {
  Option& option = options_.at(std::ranges::find(options_, name, &Option::name) - options_.begin());
  if (!option.refusal.empty()) throw OptionError(name, option.refusal);
  if (values.size() > 1 && option.count == Option::Count::one)
    throw OptionError(name, "it takes one value, but is given twice or more");
  option.clear();
  option.given = !values.empty();
  for (const Value& value : values) blaming(option, [&] { add_items(option, value); });
}

void Table::check() const {
  for (const Option& option : options_) {
    blaming(option, [&] { check_items(option); });
    if (!has(option.name)) {
      if (option.is_required) throw OptionError(option.name, "it is missing");
      continue;
    }
    for (const std::string& other : option.excluded) {
      if (has(other)) throw OptionError(option.name, "it cannot be combined with --" + other);
    }
    if (!option.needed.empty() && !has(option.needed))
      throw OptionError(option.name, "it needs --" + option.needed);
  }
}

}  // namespace chase::options
