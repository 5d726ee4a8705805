#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "cpd/harness/parameters.h"

// An option is declared once, bound to the field that holds its value. The command line, suites,
// Python, completion and the help all work from that declaration.
namespace chase::options {

/// One value, as its caller has it. A command line has only text.
using Value = std::variant<bool, std::int64_t, double, std::string>;

/// As a user would type it.
std::string spelling(const Value& value);

/// A fault in the value of one option, which a suite can trace to its line.
class OptionError : public std::invalid_argument {
 public:
  OptionError(std::string_view option, std::string_view cause);

  std::string_view option() const { return std::string_view(what()).substr(2, option_size_); }
  std::string cause() const {
    return std::string(std::string_view(what()).substr(option_size_ + 4));
  }

 private:
  std::size_t option_size_;
};

/// A name that an option may take, with the parameters that may follow it.
struct Suggestion {
  std::string name;
  std::string summary{};
  std::vector<Parameter> parameters{};
};

struct Option {
  enum class Kind : std::uint8_t {
    flag,
    whole,
    number,
    text,
    cell,
    algorithm,
    file,
    output,
    folder
  };
  enum class Count : std::uint8_t {
    one,
    list,     ///< Text holds its items between commas.
    repeated  ///< A command line gives it once for each item.
  };

  std::string name;         ///< "max-rounds"
  std::string placeholder;  ///< How the help shows its value.
  std::string help;
  Kind kind = Kind::text;
  Count count = Count::one;
  std::function<std::vector<Suggestion>()> suggest{};

  // The field. Each throws std::invalid_argument, with the cause alone, for a bad value.
  std::function<void()> clear{};
  std::function<void(const Value&)> add{};
  std::function<std::vector<std::string>()> items{};  ///< Spelt; none if it has no value.
  std::function<void(const Value&)> check{};
  bool may_be_empty = false;

  char letter = 0;  ///< Of its short form.
  bool is_required = false;
  bool is_recorded = false;  ///< It is a column of the results, which tells settings apart.
  bool is_distinct = false;  ///< It needs one item or more, all different.
  std::string needed{};
  std::vector<std::string> excluded{};
  std::string refusal{};  ///< If this caller cannot take it, why not.
  bool given = false;

  /// Its name in suites, in Python and in results: "max_rounds".
  std::string key() const;

  /// Its items, between commas.
  std::string text() const;

  Option&& required() && { return with(is_required, true); }
  Option&& recorded() && { return with(is_recorded, true); }
  Option&& distinct() && { return with(is_distinct, true); }
  Option&& repeated() && { return with(count, Count::repeated); }
  Option&& of_kind(Kind other) && { return with(kind, other); }
  Option&& needs(std::string other) && { return with(needed, std::move(other)); }
  Option&& excludes(std::vector<std::string> others) && {
    return with(excluded, std::move(others));
  }
  Option&& suggesting(decltype(suggest) names) && { return with(suggest, std::move(names)); }

  template <class Member>
  Option&& with(Member& member, Member value) {
    member = std::move(value);
    return std::move(*this);
  }
};

/// The options of one call. The fields that they are bound to must outlive it.
class Table {
 public:
  Table(std::initializer_list<Option> options = {}) : options_(options) {}

  friend Table operator+(Table first, const Table& second);

  auto begin() const { return options_.begin(); }
  auto end() const { return options_.end(); }

  /// Null if there is none of that name.
  const Option* find(std::string_view name) const;

  /// Whether it was given, or holds a value that it may lack.
  bool has(std::string_view name) const;

  /// Replaces what the option holds. Throws OptionError.
  void give(std::string_view name, const std::vector<Value>& values);

  /// Throws OptionError for a value out of range, or for options that do not go together.
  void check() const;

 private:
  std::vector<Option> options_;
};

}  // namespace chase::options
